# frozen_string_literal: true

%w[dispatch in_database in_memory output task].each { require_relative "recompute/#{_1}" }

module Recommendable
  # Makes one build in this process: source → lists and models → store.
  class Recompute
    class << self
      # One failure does not hold up the others. The first is raised at the end. A block takes each target over.
      def all(recommenders, tenant:, reporter:)
        errors = []
        on_error = ->(subject, error) { errors << reporter.failed(subject, error) }
        builds = Target.each(recommenders, tenant, on_error:).map do |target|
          block_given? ? yield(target) : new(target, reporter).run
        rescue StandardError => e
          on_error.call(target, e)
        end
        raise errors.first if errors.any?

        Target.each_shard(recommenders) { |recommender, _| forget_vanished(recommender) } if tenant == Tenancy::ALL
        builds
      end

      # Announces the build that the block publishes, once those that it replaces are deleted.
      def announce(target)
        payload = { recommender: target.recommender.name, tenant: target.tenant }
        ActiveSupport::Notifications.instrument("build.recommendable", payload) do
          payload[:build] = yield.tap { target.store.builds.prune }
        end
      end

      private

      # Deletes the builds of tenants that have no records any more.
      def forget_vanished(recommender)
        stored = recommender.store(nil).siblings
        current = recommender.tenancy.select(Tenancy::ALL).map { recommender.tenancy.label(_1) }
        stored.reject { current.include?(_1.tenant) }.each { _1.builds.clear }
      end
    end

    def initialize(target, reporter = Reporters::Quiet.new)
      @target = target
      @reporter = reporter
    end

    def run(job: nil)
      @reporter.started(@target)
      build = Recompute.announce(@target) { Store::Lease.hold(@target.store, job:) { build(_1) } }
      build.tap { @reporter.finished(@target, _1) }
    end

    private

    def build(lease)
      recommender, output = @target.recommender, Output.new(lease, @reporter)
      if recommender.in_database?
        InDatabase.new(@target.source, output).make
      else
        InMemory.reading(@target.source, output) { |engine| recommender.parts.each { engine.make(_1) } }
      end
      lease.publish(output.details.merge(options: recommender.fingerprint))
    end
  end
end
