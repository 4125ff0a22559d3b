# frozen_string_literal: true

module Recommendable
  class Recompute
    # The native engine: makes the parts of a build from a dataset.
    class InMemory
      class << self
        def reading(source, output, &use)
          dataset = output.phase(:read) { source.dataset(&_1) }
          output.note(counts: dataset.counts, health: %i[users items].index_with { dataset.spread(_1) })
          with(dataset, source.recommender, output, &use)
        end

        # Yields an engine, and then frees the dataset.
        def with(dataset, recommender, output)
          yield engine = new(dataset, recommender, output)
        ensure
          engine&.release
        end
      end

      def initialize(dataset, recommender, output)
        @dataset = dataset
        @settings = Options.native(recommender.settings)
        @output = output
      end

      def make(part)
        case part
        in :similar_items | :similar_users then neighbors(part, partition: partition(part))
        in :recommendations then fit(part, Native::Ranker)
        in :predictions then fit(part, Native::Predictor)
        in :item_vectors | :user_vectors then @output.lists(part, embedding.lists(Parts.side(part)))
        in :item_clusters | :user_clusters then clusters(part)
        end
      end

      # Decides how a part is searched. Nil stands for an exact search.
      def partition(part)
        dataset = dataset_for(part)
        partition = @output.phase(part) { dataset.partition(Parts.side(part), @settings, &_1) }
        search = { search: partition ? "partitioned" : "exact", recall: partition&.recall || 1.0 }
        partition.tap { @output.note(searches: { part => search }) }
      end

      def neighbors(part, **scope)
        dataset = dataset_for(part)
        lists = @output.phase(part) { dataset.neighbors(Parts.side(part), @settings.merge(scope), &_1) }
        @output.note(health: { one_rater: dataset.resting_on_one_rater(lists, @settings) }) if part == :similar_items
        @output.lists(part, lists)
      end

      def snapshot = @output.phase(:write) { @dataset.dump(@settings, &_1) }

      def release = [@dataset, @prototypes, @embedding].compact.each(&:release)

      private

      # Who to follow is counted when it is asked for, so only the filler is built.
      def fit(part, model)
        settings = @settings[:algorithm] == :friends_of_friends ? @settings.merge(algorithm: :popular) : @settings
        dataset = dataset_for(part)
        @output.model(part, @output.phase(part) { model.fit(dataset, settings.merge(whole: @dataset), &_1) })
      end

      def clusters(part)
        vectors = embedding
        assignments, members = @output.phase(part) { vectors.clusters(Parts.side(part), @settings, &_1) }
        @output.lists(part, assignments)
        @output.write_lists(Store::Lists.members(part), members)
      end

      def embedding = @embedding ||= @output.phase(:vectors) { Native::Embedding.fit(@dataset, @settings, &_1) }

      # Every user needs a list of their own, so similar users cannot do with prototypes.
      def dataset_for(part) = @settings[:prototypes] && part != :similar_users ? prototypes : @dataset

      def prototypes = @prototypes ||= @output.phase(:prototypes) { @dataset.prototypes(@settings, &_1) }
    end
  end
end
