# frozen_string_literal: true

module Recommendable
  # What a definition means for this app's tables. Each part is worked out on first use.
  class Schema
    KNOWN = Concurrent::Map.new

    class << self
      def of(definition)
        known = KNOWN[definition.name]
        known&.definition.equal?(definition) ? known : KNOWN[definition.name] = new(definition)
      end

      # For when the app's classes have been reloaded.
      def forget = KNOWN.clear
    end

    # +cache+ holds whatever else is worked out from the schema, and goes when it does.
    attr_reader :definition, :cache

    delegate :explaining, to: :definition, private: true

    def initialize(definition)
      @definition = definition
      @cache = Concurrent::Map.new
    end

    # A Chain for each signal.
    def chains
      @chains ||= explaining do
        chains = definition.signals.map { |signal| Chain.new(definition.model, signal, item_model) }
        check_ends(chains)
        chains
      end
    end

    # A Chain for each association that says "not interested".
    def dismissals
      @dismissals ||= explaining do
        own = definition.dismissals.map { |signal| Chain.new(definition.model, signal, item_model) }
        check_ends(chains + own)
        own
      end
    end

    # A recommender of content alone has no users, and then this is nil.
    def users = chains.first&.users

    def items
      @items ||= chains.first&.items || explaining { Entity.new(:items, item_model, item_model.primary_key) }
    end

    def entity(side) = side == :users ? users : items

    # A user's own key where users are also the items, since nobody is suggested to themselves.
    def as_items(user) = user.is_a?(items.model) ? [items.key_of(user)] : []

    def entities = [users, items].compact

    # Unlike +items+, this can be worked out without a database.
    def item_model
      return definition.model if definition.content_alone?

      @item_model ||= explaining do
        signal = definition.signals.reject(&:item).first
        next Associations.named_model(definition.model, definition.association) unless signal

        Associations.target_model(Associations.through(definition.model, signal))
      end
    end

    def tenancy
      @tenancy ||= explaining do
        column = definition.settings.tenant.presence&.to_s
        Tenancy.new(definition.name, column, column ? models : [])
      end
    end

    def candidates
      @candidates ||= Candidates.new(definition.settings.candidates, [definition.model, item_model])
    end

    # The association that a field of content is read through, if any.
    def reflection_of(field)
      name = field.from
      name ||= field.name if field.kind == :tags && item_model.reflect_on_association(field.name)
      return unless name

      if Associations.find(item_model, name.to_sym).polymorphic?
        raise OptionError, "#{name} is polymorphic, so content cannot be read through it"
      end

      Internals.reflection(item_model, name.to_sym)
    end

    # Each step of every association that is read.
    def steps
      reflections = definition.content.filter_map { |field| reflection_of(field) }
      chains.flat_map(&:steps) + reflections.flat_map(&:chain)
    end

    def models = [definition.model, item_model, *steps.reverse.map(&:klass)]

    # Whether one statement can reach the users, the items and the ratings.
    def joinable? = models.map(&:connection_pool).uniq.one?

    def require_joinable(option)
      return if joinable?

      raise OptionError, "#{option} needs the users, the items and the ratings in one database"
    end

    private

    def check_ends(chains)
      ends = chains.map { |chain| "#{chain.users} to #{chain.items}" }.uniq
      raise OptionError, "all signals must lead to the same items, not #{ends.join(" and ")}" if ends.many?

      model = definition.model
      return unless definition.settings.friends_of_friends?
      return if chains.first.items.model.base_class == model.base_class

      raise OptionError, "algorithm: :friends_of_friends needs an association from #{model} to #{model}"
    end
  end
end
