# frozen_string_literal: true

module Recommendable
  class Recompute
    # The native engine: makes the parts of a build from a dataset.
    class InMemory
      class << self
        def reading(source, output)
          with(output.phase(:read) { source.dataset(&_1) }, source, output) do |engine|
            engine.describe
            yield engine
          end
        end

        # Yields an engine, and then frees the dataset.
        def with(dataset, source, output)
          yield engine = new(dataset, source, output)
        ensure
          engine&.release
        end
      end

      def initialize(dataset, source, output)
        @dataset = dataset
        @source = source
        @settings = Options.native(source.recommender.settings)
        @fitter = Fitter.new(dataset, @settings)
        @output = output
      end

      def describe
        @output.counted(@dataset.counts)
        @output.note(scale: @fitter.scale, health: %i[users items].index_with { @dataset.spread(_1) })
        @output.note(too_few: %i[users items].index_with { @dataset.too_few(_1, @settings[:min_overlap]) })
      end

      def make(part)
        @output.phase(:prototypes) { @fitter.teachers(&_1) } if @settings[:prototypes] && part != :similar_users
        case part
        in :similar_items | :similar_users then neighbors(part, partition: partition(part))
        in :recommendations then @output.model(part, ranker)
        in :predictions then @output.model(part, @output.phase(part) { @fitter.predictor(&_1) })
        in :item_vectors | :user_vectors then @output.lists(part, embedding.lists(Parts.side(part)))
        in :item_clusters | :user_clusters then clusters(part)
        end
      end

      # Decides how a part is searched. Nil stands for an exact search.
      def partition(part)
        partition = @output.phase(part) { @fitter.partition(Parts.side(part), &_1) }
        search = { search: partition ? "partitioned" : "exact", recall: partition&.recall || 1.0 }
        partition.tap { @output.note(searches: { part => search }) }
      end

      def neighbors(part, **scope)
        lists = @output.phase(part) do |progress|
          @fitter.neighbors(Parts.side(part), eligible: eligible(part, part), **scope, &progress)
        end
        if part == :similar_items && @settings[:min_overlap] == 1
          @output.note(health: { one_rater: @fitter.teachers.resting_on_one_rater(lists, @settings) })
        end
        @output.lists(part, lists)
      end

      def snapshot = @output.phase(:write) { @dataset.dump(@settings, &_1) }

      def release = [@dataset, @fitter, @embedding].compact.each(&:release)

      private

      # Who to follow is counted when it is asked for, so only the filler is built.
      def ranker
        algorithm = @settings[:algorithm] == :friends_of_friends ? :popular : @settings[:algorithm]
        @output.phase(:recommendations) do |progress|
          @fitter.ranker(algorithm:, eligible: eligible(:recommended_items, :similar_items), &progress)
        end
      end

      def eligible(list, part)
        return unless @source.recommender.options[:candidates]

        @source.for_everyone { @source.eligible(list, @source.recommender.side(part)) }
      end

      def clusters(part)
        vectors = embedding
        assignments, members = @output.phase(part) { vectors.clusters(Parts.side(part), @settings, &_1) }
        @output.lists(part, assignments)
        @output.write_lists(Store::Lists.members(part), members)
      end

      def embedding = @embedding ||= @output.phase(:vectors) { @fitter.embedding(&_1) }
    end
  end
end
