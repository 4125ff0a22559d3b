# frozen_string_literal: true

module Recommendable
  class Source
    # One record's neighbors from the rows as they are now: the core's own search, on just the ratings that
    # bear on it.
    class Neighborhood
      UNCUT = { min_score: -Float::INFINITY, neighbors: 2**32 }.freeze
      # With no build to say how scores are read, the ratings of so many users do.
      SAMPLED_USERS = 2000

      def initialize(source, entity, scale: nil)
        @source = source
        @schema = source.schema
        @entity = entity
        @raters = entity.side == :users ? @schema.items : @schema.users
        @scale = scale
        @reader = Reader.new(source)
      end

      # Returns [[key, score], ...]
      def neighbors(key) = search(key, ratings_around(key), @source.settings)

      # It is zero for a pair that would be in no list, however long.
      def similarity(key, other)
        list = search(key, @reader.of(@entity, [key, other]), @source.settings.with(**UNCUT))
        list.to_h.fetch(other, 0.0)
      end

      private

      def search(key, dataset, settings)
        dataset = Corpus.new(@source).blend(dataset, settings, only: key) if @entity.side == :items
        raters = count_raters if @raters
        eligible = @source.eligible(@entity.similar_part, @entity)

        Fitting::Fitter.open(dataset, settings, scale:) do |fitter|
          fitter.neighbors_of(key, @entity.side, raters:, eligible:)
        end
      ensure
        [dataset, eligible].compact.each(&:release)
      end

      def count_raters
        count = @source.records(@raters.model).distinct.count(@raters.key)
        @raters.side == :users && @source.guests.any? ? count + @reader.count_guests : count
      end

      # A record's neighborhood is no fair sample of the scores.
      def scale
        return @scale if @scale || !@source.settings.by_weight? || @schema.users.nil?

        users = @source.signals.flat_map { |rows| rows.some_users(SAMPLED_USERS) }
        sample = @reader.of(@schema.users, users.uniq)
        Fitting::Fitter.open(sample, @source.settings, &:scale)
      ensure
        sample&.release
      end

      # All ratings of each record that shares a rater with this one. Most of a table is quicker read whole.
      def ratings_around(key)
        return @reader.of(@entity, []) unless @raters && @schema.joinable?

        raters = partners(@entity, [key], @raters)
        met = partners(@raters, raters, @entity)
        met.size * 2 > @source.records(@entity.model).count ? @reader.all : @reader.of(@entity, met)
      end

      # The keys of the +others+ in the ratings of some records.
      def partners(entity, keys, others)
        dataset = @reader.of(entity, keys)
        dataset.ids(others.side)
      ensure
        dataset&.release
      end
    end
  end
end
