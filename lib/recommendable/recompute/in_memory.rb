# frozen_string_literal: true

module Recommendable
  class Recompute
    # The native engine: makes the parts of a build from a dataset.
    class InMemory
      MOST_SHARES = 32

      class << self
        # Reads the source, and yields an engine for its ratings.
        def reading(source, output)
          timed = source.definition.parts.include?(:recommendations)
          dataset = output.phase(:read) { |progress| source.dataset(timed:, &progress) }
          with(dataset, source, output) do |engine|
            engine.describe_ratings
            yield engine
          end
        end

        # Yields an engine, and then frees the dataset.
        def with(dataset, source, output)
          engine = new(dataset, source, output)
          yield engine
        ensure
          engine&.release
        end
      end

      def initialize(dataset, source, output)
        @dataset = dataset
        @source = source
        @settings = source.settings
        @fitter = Fitting::Fitter.new(dataset, @settings)
        @output = output
        @eligible = {}
      end

      def describe_ratings
        datasets = { users: @fitter.members, items: @dataset }
        @output.counted(counts)
        health = datasets.to_h { |side, dataset| [side, dataset.spread(side)] }
        too_few = datasets.to_h { |side, dataset| [side, dataset.too_few(side, @settings.min_overlap)] }
        @output.note(scale: @fitter.scale, health:, too_few:)
      end

      # The predictor comes late and has no slower way, so a build that has no room for it ends at once.
      def make_all
        parts = @source.definition.parts
        @fitter.afford_predictor if parts.include?(:predictions) && !@settings.prototypes
        parts.each { |part| make(part) }
      end

      def make(part)
        choose_prototypes if @settings.prototypes && part != :similar_users

        case part
        in :similar_items | :similar_users then make_neighbors(part, partition: partition(part))
        in :recommendations then make_ranker
        in :predictions then make_predictor
        in :item_vectors | :user_vectors then make_vectors(part)
        in :item_clusters | :user_clusters then make_clusters(part)
        end
      end

      # Decides how a part is searched. Nil stands for an exact search.
      def partition(part)
        partition = @output.phase(part) { |progress| @fitter.partition(Options::Parts.side(part), &progress) }
        search = { search: partition ? "partitioned" : "exact", recall: partition&.recall || 1.0 }
        @output.note(searches: { part => search })
        partition
      end

      # Lists that do not fit in memory at once are found and written half at a time.
      def make_neighbors(part, partition:, share: nil)
        lists = neighbors(part, partition, share)
        return halves(share).each { |half| make_neighbors(part, partition:, share: half) } unless lists

        if part == :similar_items && @settings.min_overlap == 1
          @output.note(health: { one_rater: @fitter.resting_on_one_rater(lists) })
        end
        @output.add_lists(part, lists)
      end

      def snapshot = @output.phase(:write) { |progress| @dataset.dump(@settings.to_native, &progress) }

      # It is nil where the ratings have no order.
      def timeline
        @output.phase(:write) do |progress|
          @dataset.dump_timeline(@settings.to_native, &progress)
        end
      end

      def release = [@dataset, @fitter, @embedding, *@eligible.values].compact.each(&:release)

      private

      # Returns nil if they do not fit, but smaller shares might. Content is not searched in shares.
      def neighbors(part, partition, share)
        side = Options::Parts.side(part)
        @output.phase(part) do |progress|
          @fitter.neighbors(side, partition:, share:, eligible: eligible(part, side), &progress)
        end
      rescue LimitError
        raise if side == :items && @source.definition.content.any?
        raise if share && share.last >= MOST_SHARES
      end

      def halves(share)
        number, count = share || [0, 1]
        [[2 * number, 2 * count], [(2 * number) + 1, 2 * count]]
      end

      def counts
        counts = @dataset.counts
        return counts unless @settings.guest_prefix

        users = @fitter.members.counts.fetch(:users)
        counts.merge(users:, guests: counts.fetch(:users) - users)
      end

      def choose_prototypes = @output.phase(:prototypes) { |progress| @fitter.teaching_ratings(&progress) }

      # Who to follow is counted when it is asked for, so only the filler is built.
      def make_ranker
        algorithm = @settings.friends_of_friends? ? :popular : @settings.algorithm
        ranker = @output.phase(:recommendations) do |progress|
          @fitter.ranker(algorithm:, eligible: eligible(:recommended_items, :items), &progress)
        end
        @output.note(time: ranker.time)
        @output.add_model(:recommendations, ranker)
      end

      def make_predictor
        predictor = @output.phase(:predictions) { |progress| @fitter.predictor(&progress) }
        @output.add_model(:predictions, predictor)
      end

      def make_vectors(part) = @output.add_lists(part, embedding.lists(Options::Parts.side(part)))

      def make_clusters(part)
        vectors = embedding
        assignments, members = @output.phase(part) do |progress|
          vectors.clusters(Options::Parts.side(part), @settings.to_native, &progress)
        end
        @output.add_lists(part, assignments)
        @output.add_members(part, members)
      end

      def embedding = @embedding ||= @output.phase(:vectors) { |progress| @fitter.embedding(&progress) }

      def eligible(list, side)
        schema = @source.schema
        return unless schema.candidates.any?

        @eligible[list] ||= @source.for_everyone { @source.eligible(list, schema.entity(side)) }
      end
    end
  end
end
