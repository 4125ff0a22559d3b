# frozen_string_literal: true

require "monitor"

module Recommendable
  # Every recommender that has been declared.
  module Registry
    @recommenders = {}.freeze
    @lock = Monitor.new

    class << self
      attr_writer :discovery

      def add(recommender)
        @lock.synchronize { @recommenders = @recommenders.merge(recommender.name => recommender).freeze }
        recommender
      end

      def clear
        @recommenders = {}.freeze
        @discovered = false
      end

      # Those whose models happen to be loaded.
      def loaded = @recommenders.values

      def all
        # Loading a file twice is harmless, where a lock held across autoloading could deadlock.
        unless @discovered || Thread.current[:recommendable_discovering] || !@discovery
          discover
          @discovered = true
        end
        loaded
      end

      # Naming the model loads it, and with it any macro that has not run yet.
      def declared?(name)
        name.rpartition(".").first.safe_constantize
        all.any? { |recommender| recommender.name == name }
      end

      def select(model, name)
        Check.one(:model, model, { "a model's class" => [Class, nil] })
        found = all.select { (model.nil? || model <= _1.model) && (name.nil? || _1.called?(name)) }
        return found if found.any? || (model.nil? && name.nil?)

        wanted = [model&.name, name].compact.join(".")
        raise OptionError, "there is no recommender #{wanted}.#{Check.hint(wanted, all.map(&:name))}"
      end

      def one(model, name)
        found = select(model, name)
        return found.first if found.one?

        raise OptionError, "name one recommender, by its model and association. There are: #{found.map(&:name).inspect}"
      end

      private

      def discover
        Thread.current[:recommendable_discovering] = true
        @discovery.call
      ensure
        Thread.current[:recommendable_discovering] = false
      end
    end
  end
end
