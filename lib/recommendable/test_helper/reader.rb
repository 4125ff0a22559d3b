# frozen_string_literal: true

module Recommendable
  module TestHelper
    # Answers one read from the stubs. Each public method gives nil where nothing is stubbed.
    class Reader < Reads::ListReader
      # The block makes the real read.
      def answer(receiver, arguments, keywords)
        @keywords = keywords
        stubbed = public_send(@operation, receiver, *arguments, **keywords.except(:tenant, :live))
        return yield if stubbed.nil?

        stubbed.is_a?(Answer) ? stubbed.value : stubbed
      end

      %i[similar_items similar_users recommended_items repeat_items].each do |operation|
        define_method(operation) { |record, **options| stubbed_list(stub(record), record, options) }
      end

      %i[popular_items trending_items].each do |operation|
        define_method(operation) do |model, **options|
          stubbed_list(stub(model), nil, options, base: model.all)
        end
      end

      def recommended_for(model, cart, **options)
        scores = stub(model, keys: items.keys_of(cart)) || stub(model)
        stubbed_list(scores, cart, options, base: model.all)
      end

      def ranked_for(model, user, **options)
        scores = stub(user, :recommended_items)
        sorted(Target.new(definition, nil), model.all, user, options) { ranking(items, scores) } if scores
      end

      def similar_items_for(model, given, **options) = each_list(:similar_items, given, model.all, **options)

      def recommended_items_for(_model, given, **options)
        each_list(:recommended_items, given, items.model.default_scoped, **options)
      end

      def explain_recommendation(user, item)
        stub(user, :explain_recommendation, keys: items.keys_of([item]))
      end

      def explain_recommendations(user, given)
        return unless given.any? { |item| explain_recommendation(user, item) }

        given.to_a.index_with { |item| single(:explain_recommendation, user, item) }
      end

      def trend_share(user, item) = stub(user, keys: items.keys_of([item]))

      def predicted_rating(user, item)
        ratings = stub(user, :predicted_ratings)
        Answer.new(by_key(ratings)[items.keys_of([item]).first]) if ratings
      end

      def predicted_ratings(user, given)
        Array.wrap(given).index_with { |item| predicted_rating(user, item).value } if stub(user)
      end

      def likely_to_like?(user, item)
        liked = stub(user)
        items.keys_of(liked).include?(items.keys_of([item]).first) if liked
      end

      def item_similarity(item, other) = stub(item, keys: items.keys_of([other]))

      def user_similarity(user, other) = stub(user, keys: users.keys_of([other]))

      def taste_vector(record)
        vectors = stub(record.class, :taste_vectors)
        Answer.new(vectors[record]) if vectors
      end

      def taste_vectors(model)
        vectors = stub(model)
        return unless vectors

        vectors.map { |record, vector| [entity(model).key_of(record), vector] }.each
      end

      def taste_cluster(record)
        clusters = stub(record.class, :taste_clusters)
        return unless clusters

        number = clusters.index { |members| members.include?(record) }
        Answer.new(number && taste_clusters(record.class)[number])
      end

      def taste_clusters(model)
        table = Relation::ScoreTable.new(entity(model), :similar_score)
        clusters = stub(model, :taste_clusters)
        clusters&.each_with_index&.map do |members, number|
          plan = Relation::Plan.new(table, model.all) { ranking(table.entity, members.index_with(1.0)) }
          Cluster.new(number, plan.relation)
        end
      end

      private

      # For a stub whose value may be nil.
      Answer = Struct.new(:value)

      def stub(subject, operation = @operation, keys: []) = Stubs.find(definition, operation, subject, keys)

      def entity(subject) = schema.entity(Stubs.side(definition, @operation, subject))

      def by_key(values) = values.transform_keys { |item| items.key_of(item) }

      def ranking(entity, scores) = Relation::Ranking.new(entity.keys_of(scores.keys), scores.values)

      def stubbed_list(scores, subject, options, base: entity(subject).model.default_scoped)
        return unless scores

        entity = entity(subject)
        request = Reads::Request.new(entity, options)
        score_name = @operation.start_with?("similar") ? :similar_score : :recommendation_score
        table = Relation::ScoreTable.new(entity, score_name)
        list(Target.new(definition, nil), table, request.narrow(base), subject) do
          ranking(entity, scores).without(request.excluded)
        end
      end

      def each_list(operation, subjects, base, limit: settings.limit, **options)
        return unless subjects.any? { |subject| stub(subject, operation) }

        subjects.to_a.index_with do |subject|
          single(operation, subject, **options).merge(base).limit(limit).to_a
        end
      end

      def single(operation, *arguments, **options)
        Reads.call(definition, operation, *arguments, **options, **@keywords.slice(:tenant))
      end
    end
  end
end
