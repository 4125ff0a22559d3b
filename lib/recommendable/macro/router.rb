# frozen_string_literal: true

module Recommendable
  module Macro
    # Finds the recommender that a method's call is meant for, where several share its name.
    module Router
      # The part of a build without which a read has nothing to give, or little.
      PARTS = {
        /similar_items|item_similarity/ => %i[similar_items],
        /similar_users|user_similarity/ => %i[similar_users],
        /predicted|likely/ => %i[predictions],
        /taste_vector/ => Options::Parts::VECTORS,
        /taste_cluster/ => Options::Parts::CLUSTERS,
        // => %i[recommendations]
      }.freeze

      # One recommender's read, for one name on one class.
      Offer = Struct.new(:definition, :operation, :owner) do
        def built?
          _pattern, parts = PARTS.find { |pattern, _parts| operation.match?(pattern) }
          definition.parts.intersect?(parts)
        end

        def unnamed? = definition.settings.as.nil?
      end

      @offers = {}.freeze
      @lock = Mutex.new

      class << self
        # +owner+ is a model, or its singleton class. An earlier offer goes first.
        def offer(definition, owner, operations)
          @lock.synchronize do
            offers = operations.transform_values { |operation| [Offer.new(definition, operation, owner)] }
            @offers = @offers.merge(offers) { |_name, earlier, added| declared(earlier) + added }.freeze
          end
        end

        def call(receiver, name, *arguments, by: nil, **keywords)
          offers = declared(@offers.fetch(name)).select { |offer| receiver.is_a?(offer.owner) }
          offer = choose(offers.uniq(&:definition), name, by)
          Reads.call(offer.definition, offer.operation, receiver, *arguments, **keywords)
        end

        # What a receiver is offered of some operations, under any name.
        def offers_to(receiver, operations, by:)
          offers = declared(@offers.values.flatten).select { |offer| receiver.is_a?(offer.owner) }
          called(offers.select { |offer| operations.include?(offer.operation) }.uniq, by)
        end

        private

        def declared(offers)
          definitions = Definition::Registry.loaded
          offers.select { |offer| definitions.include?(offer.definition) }
        end

        def called(offers, by) = by ? offers.select { |offer| offer.definition.called?(by) } : offers

        def choose(offers, name, by)
          fitting = called(offers, by)
          return fitting.first if fitting.one?

          fitting = fitting.select(&:built?).presence || fitting
          fitting = fitting.select(&:unnamed?).presence || fitting
          return fitting.first if fitting.one?
          raise OptionError, "#{name} has no recommender any more" if offers.empty?

          choices = offers.map { |offer| "by: #{offer.definition.name.inspect}" }.join(" or ")
          problem = fitting.empty? ? "has no recommender #{by.inspect}" : "could mean several recommenders"
          raise OptionError, "#{name} #{problem}. Pass #{choices}"
        end
      end
    end
  end
end
