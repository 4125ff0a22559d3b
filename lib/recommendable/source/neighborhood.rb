# frozen_string_literal: true

module Recommendable
  class Source
    # One record's neighbors from the rows as they are now: the core's own search, on just the ratings that bear on it.
    class Neighborhood
      UNCUT = { min_score: -Float::INFINITY, item_neighbors: 2**32, user_neighbors: 2**32 }.freeze
      # With no build to say how scores are read, the ratings of so many users do.
      SAMPLED_USERS = 2000

      def initialize(source, side, scale: nil)
        @scale = scale
        @source = source
        @recommender = source.recommender
        @side = side
        @raters = [@recommender.users, @recommender.items].compact.find { !_1.equal?(side) }
        @reader = Reader.new(source)
      end

      # Returns [[key, score], ...]
      def neighbors(key) = search(key, ratings_around(key), @recommender.settings)

      # Zero for a pair that would be in no list however long.
      def similarity(key, other)
        settings = @recommender.settings.merge(UNCUT)
        search(key, ratings_of(@side, [key, other]), settings).assoc(other)&.last || 0.0
      end

      # A user's own, highest first, as [[key, score], ...]
      def ratings(user) = ratings_of(@side, [user]).to_lists(-Float::INFINITY)[user]

      private

      def search(key, dataset, settings)
        dataset = Corpus.new(@source).blend(dataset, settings, only: key) if @side.name == :items
        raters = @raters && @source.records(@raters).distinct.count(@raters.key)
        eligible = @source.eligible(@side.list, @side)
        lists = Fitter.new(dataset, settings.merge(prototypes: nil), scale:).neighbors(@side.name, only: key, raters:, eligible:)
        lists[key]
      ensure
        [dataset, eligible, lists].compact.each(&:release)
      end

      # A record's neighborhood is no fair sample of the scores.
      def scale
        settings = @recommender.settings
        return @scale || { kind: :picks } if @scale || !settings[:by_weight] || @recommender.content_alone?

        users = @recommender.users.keys_of(@source.queries.flat_map { |query| query.some_users(SAMPLED_USERS) })
        sample = ratings_of(@recommender.users, users.compact.uniq)
        Fitter.new(sample, settings).scale
      ensure
        sample&.release
      end

      # All ratings of each record that shares a rater with this one. Most of a table is quicker to read whole.
      def ratings_around(key)
        return ratings_of(@side, []) unless @raters && @source.joinable?

        met = ids(ratings_of(@raters, ids(ratings_of(@side, [key]), @raters)), @side)
        met.size * 2 > @source.records(@side).count ? @reader.all : ratings_of(@side, met)
      end

      def ids(dataset, side) = dataset.ids(side.name).tap { dataset.release }

      def ratings_of(side, keys)
        return @reader.all unless @source.joinable?

        @reader.fill do |builder|
          @source.queries.each do |query|
            batches = Batches.new(query.fields) { rows(query, side, _1) }
            batches.each_for(keys) { |packed, rows| builder.add_batch(packed, rows, query.scored?, false) }
          end
        end
      end

      def rows(query, side, keys)
        rows = side.name == :users ? query.of_users(keys) : query.of_items(keys)
        sides = { query.user => @recommender.users, query.item => @recommender.items }
        sides.inject(rows) { |left, (field, own)| left.where(field.among(own, @source.records(own))) }
      end
    end
  end
end
