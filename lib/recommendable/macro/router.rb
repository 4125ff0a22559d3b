# frozen_string_literal: true

module Recommendable
  module Macro
    # Finds the recommender that a method's call is meant for, where several share its name.
    module Router
      # One recommender's read, for one name on one class.
      Offer = Struct.new(:definition, :operation, :owner)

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

        private

        def declared(offers)
          definitions = Definition::Registry.loaded
          offers.select { |offer| definitions.include?(offer.definition) }
        end

        def choose(offers, name, by)
          fitting = by ? offers.select { |offer| offer.definition.called?(by) } : offers
          fitting = fitting.reject { |offer| offer.definition.settings.as }.presence || fitting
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
