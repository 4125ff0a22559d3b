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
        store = store(tenant)
        served = store.models.serve(part, &block)
        return served unless served.nil?
        # Friends are counted from the rows, and need a build only for the filler.
        return yield(Native::Ranker.empty) if friends_of_friends? && part == :recommendations

        log_absence(store, part)
        nil
      end

      def fetch(store, part, keys)
        store.lists.fetch(part, keys).tap { log_absence(store, part, keys.first) if _1.empty? }
      end

      def history(user, tenant)
        steady = options[:tenant].nil? && signals.all?(&:steady?)
        statements = steady ? (@history ||= Source.new(self, nil).history) : Source.new(self, tenant).history
        statements.of(users.key_of(user))
      end

      # The records of a side that may appear in a list for the subject.
      def visible(side, list, subject, tenant, base = side.model.default_scoped)
        Candidates.narrow(tenancy.narrow(base, tenant), side, self, list, subject)
      end

      # An empty list looks the same whatever its cause, so the log tells the causes apart.
      def log_absence(store, part, key = nil)
        logger = ActiveRecord::Base.logger or return
        build = store.builds.active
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
