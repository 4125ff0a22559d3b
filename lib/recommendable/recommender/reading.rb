# frozen_string_literal: true

module Recommendable
  class Recommender
    # What every read shares.
    module Reading
      def read(operation, receiver, *arguments, **keywords)
        ActiveSupport::Notifications.instrument("read.recommendable", recommender: name, operation:) do
          send(operation, receiver, *arguments, **keywords)
        end
      end

      private

      def require_part(part)
        return if parts.include?(part)

        explaining { raise OptionError, "build: leaves out #{part.inspect}. Add it, and recompute" }
      end

      def serve(part, tenant, &block)
        require_part(part)
        served = from_store(part, items, tenant) { |store| store.models.serve(part, &block) }
        return served unless served.nil?

        # Friends are counted from the rows, and need a build only for the filler.
        yield(Native::Ranker.empty) if friends_of_friends? && part == :recommendations
      end

      def fetch(part, side, keys, tenant)
        from_store(part, side, tenant, keys.first) { |store| store.lists.fetch(part, keys).presence }.to_h
      end

      # Yields the recommender's store, and if that has no build, the one that served it before its macro was edited.
      # The block returns nil where it finds nothing.
      def from_store(part, side, tenant, key = nil)
        store = store(tenant)
        found = yield store
        return found unless found.nil?

        build = store.builds.active
        earlier = Predecessor.new(self, store).for(side) unless build
        log_absence(store, build, part, key)
        yield earlier if earlier
      end

      def history(user, tenant, build)
        steady = options[:tenant].nil? && signals.all?(&:steady?)
        statements = steady ? (@history ||= Source.new(self, nil).history) : Source.new(self, tenant).history
        statements.of(users.key_of(user), as_likes: !build.nil? && !fingerprint.same_scores?(build))
      end

      # The records of a side that may appear in a list for the subject.
      def visible(side, list, subject, tenant, base = side.model.default_scoped)
        Candidates.narrow(tenancy.narrow(base, tenant), side, self, list, subject)
      end

      # An empty list looks the same whatever its cause, so the log tells the causes apart.
      def log_absence(store, build, part, key)
        logger = ActiveRecord::Base.logger or return
        if !build&.parts&.include?(part)
          logger.warn { "#{store} has never been built. Run bin/rails recommendable:recompute" }
        elsif build.empty?
          logger.info { "#{store} had no ratings when it was built" }
        elsif key
          logger.debug { "#{store}: #{key.inspect} had nothing in common with any other when #{part} was built" }
        end
      end
    end
  end
end
