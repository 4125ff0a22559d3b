# frozen_string_literal: true

module Recommendable
  module Reads
    # What every kind of read shares. A reader serves one call.
    class Reader
      # +tenant+ is the one that the caller passed, if any.
      def initialize(definition, operation, tenant)
        @definition = definition
        @operation = operation
        @schema = Schema.of(definition)
        @tenant = tenant
      end

      private

      attr_reader :definition, :schema

      delegate :settings, :explaining, to: :definition, private: true
      delegate :users, :items, :tenancy, to: :schema, private: true

      def target_of(subject) = Target.new(definition, tenancy.of(subject, @tenant))

      def require_part(part)
        return if definition.parts.include?(part)

        explaining { raise OptionError, "build: leaves out #{part.inspect}. Add it, and recompute" }
      end

      # Yields a model with its build and its lists. Returns nil if there is none.
      def serve(target, part, &block)
        require_part(part)
        from_store(target, part) { |store| store.models.serve(part, &block) }
      end

      # Yields the Scoring of the build that is serving. Returns nil if there is none.
      def with_scoring(target)
        found = serve(target, :recommendations) { |served| yield Scoring.new(target, served) }
        return found if found || !settings.friends_of_friends?

        # Friends are counted from the rows, and need a build only for the filler.
        yield Scoring.new(target, Store::Models::Served.new(model: Native::Ranker.empty))
      end

      # Yields the target's store, and if that has no build, the one that served before the macro was edited.
      # The block returns nil where it finds nothing.
      def from_store(target, part, key: nil)
        found = yield target.store
        return found unless found.nil?

        build = target.store.builds.active
        log_absence(target.store, build, part, key)
        earlier = target.predecessor.store_for(schema.entity(Options::Parts.side(part))) unless build
        yield earlier if earlier
      end

      # The records that may appear in a list for the subject.
      def visible(target, entity, list, subject, base: entity.model.default_scoped)
        schema.candidates.narrow(tenancy.narrow(base, target.tenant), entity, list, subject)
      end

      # An empty list looks the same whatever its cause, so the log tells the causes apart.
      def log_absence(store, build, part, key)
        logger = ActiveRecord::Base.logger
        if !build&.parts&.include?(part)
          logger&.warn { "#{store} has never been built. Run bin/rails recommendable:recompute" }
        elsif build.empty?
          logger&.info { "#{store} had no ratings when it was built" }
        elsif key
          logger&.debug { "#{store}: #{key.inspect} had nothing in common with another in #{part}" }
        end
      end
    end
  end
end
