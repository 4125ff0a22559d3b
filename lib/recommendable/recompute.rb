# frozen_string_literal: true

%w[cleanup dispatch guard in_database in_memory output task].each { require_relative "recompute/#{_1}" }

module Recommendable
  # Makes one build in this process: source → lists and models → store.
  class Recompute
    class << self
      # One failure does not hold up the others. The first is raised at the end. A block takes each target over.
      def all(model, name, tenant:, reporter:, force: false, clean: true)
        recommenders = Registry.select(model, name)
        errors = []
        on_error = ->(subject, error) { errors << reporter.failed(subject, error) }
        builds = Target.each(recommenders, tenant, on_error:).map do |target|
          block_given? ? yield(target) : new(target, reporter).run(force:)
        rescue StandardError => e
          on_error.call(target, e)
        end
        raise errors.first if errors.any?

        clean_up(recommenders, everything: model.nil? && name.nil?, force:) if clean && tenant == Tenancy::ALL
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

      # A renamed recommender is served by its leftovers until it has builds of its own.
      def clean_up(recommenders, everything:, force:)
        cleanup = Cleanup.new(force:)
        Target.each_shard(recommenders) { |recommender, _| cleanup.vanished_tenants(recommender) }
        cleanup.leftovers if everything && Target.each(recommenders, Tenancy::ALL).all? { _1.store.builds.active_token }
      end
    end

    def initialize(target, reporter = Reporters::Quiet.new)
      @target = target
      @reporter = reporter
    end

    def run(job: nil, force: false)
      @reporter.started(@target)
      build = Recompute.announce(@target) { Store::Lease.hold(@target.store, job:) { build(_1, force) } }
      build.tap { @reporter.finished(@target, _1) }
    end

    private

    def build(lease, force)
      recommender, output = @target.recommender, Output.new(lease, @reporter, (Guard.new(@target) unless force))
      if recommender.in_database?
        InDatabase.new(@target.source, output).make
      else
        InMemory.reading(@target.source, output) { |engine| recommender.parts.each { engine.make(_1) } }
      end
      lease.publish(output.details.merge(recommender.fingerprint.to_h))
    end
  end
end
