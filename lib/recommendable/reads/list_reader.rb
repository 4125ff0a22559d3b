# frozen_string_literal: true

module Recommendable
  module Reads
    # What the readers of lists share: making a lazy relation, and loading the lists of many subjects.
    class ListReader < Reader
      # A list in another order is made of so many of the best.
      DEPTH = 500
      SUBJECTS_AT_A_TIME = 1000

      private

      # A lazy relation of +scope+. The block gives its ranker.
      def list(target, table, scope, subject, **terms, &ranker)
        terms = { limit: settings.limit, depth:, about: about(target, subject), **terms }
        Relation::Plan.new(table, scope, **terms, &ranker).relation
      end

      # A list of all the +given+ items. The block takes the request, and gives the ranker that sorts them.
      def sorted(target, given, user, options)
        request = Request.new(items, options, include_seen: true)
        # A limit or a list decides its rows by its own order, which is about to be replaced.
        ordered = given.limit_value || given.offset_value || given.is_a?(Relation::List)
        scope = ordered ? given.only(:includes, :preload, :eager_load, :select) : given

        list(target, recommendation_table, request.narrow(scope), user, limit: nil, depth: Float::INFINITY) do
          members = items.keys_in(given) if ordered
          Sorted.new(yield(request), excluded: request.excluded, members:)
        end
      end

      def recommendation_table = Relation::ScoreTable.new(items, :recommendation_score)

      def depth = [DEPTH, settings.limit].max

      def about(target, subject)
        { recommender: definition.name, operation: @operation, subject:, tenant: target.tenant }
      end

      # Yields each tenant's target with a batch of its subjects. The block returns their lists, and this
      # returns them all, as { subject => [records] }.
      def each_batch(entity, given)
        subjects = given.to_a.uniq
        rule = { "#{entity.model} records" => entity.model }
        subjects.each { |subject| Options::Rule.check(entity.side, subject, rule) }

        lists = subjects.index_with(nil)
        subjects.group_by { |subject| tenancy.of(subject, @tenant) }.each do |tenant, own|
          target = Target.new(definition, tenant)
          own.each_slice(SUBJECTS_AT_A_TIME) { |batch| lists.merge!(yield(target, batch)) }
        end
        lists
      end

      # The block gives a subject's scope, which is one for all unless candidates: asks who they are.
      def scopes_by_subject(subjects, &scope)
        schema.candidates.personal? ? subjects.index_with(&scope) : subjects.index_with(yield(subjects.first))
      end

      # Takes { subject => scope }. The block is the ranker of Relation::ManyLists.
      def many_lists(target, scopes, score_name, limit, &rank)
        lists = Relation::ManyLists.new(Relation::ScoreTable.new(items, score_name), limit, &rank)
        lists.load(scopes) { |subject| about(target, subject) }
      end
    end
  end
end
