# frozen_string_literal: true

module Recommendable
  # Makes one build: source → dataset → lists and models → store.
  class Recompute
    # Lists are written this many bytes at a time, each time in a short transaction.
    WRITE_BYTES = 1_000_000

    # One failure does not hold up the others. The first is raised at the end.
    def self.all(recommenders, tenant:, reporter:)
      errors = []
      on_error = ->(subject, error) { errors << reporter.failed(subject, error) }
      builds = Target.each(recommenders, tenant, on_error:).map do |target|
        new(target, reporter).run
      rescue StandardError => e
        on_error.call(target, e)
      end
      raise errors.first if errors.any?

      Target.each_shard(recommenders) { |recommender, _| forget_vanished(recommender) } if tenant == Tenancy::ALL
      builds
    end

    # Deletes the builds of tenants that have no records any more.
    def self.forget_vanished(recommender)
      stored = recommender.store(nil).siblings
      current = recommender.tenancy.select(Tenancy::ALL).map { recommender.tenancy.label(_1) }
      stored.reject { current.include?(_1.tenant) }.each { _1.builds.clear }
    end
    private_class_method :forget_vanished

    def initialize(target, reporter)
      @target = target
      @recommender = target.recommender
      @store = target.store
      @reporter = reporter
      @timings = Hash.new(0)
    end

    def run
      payload = { recommender: @recommender.name, tenant: @target.tenant }
      ActiveSupport::Notifications.instrument("build.recommendable", payload) do
        @reporter.started(@target)
        payload[:build] = Store::Lease.hold(@store) { |lease| build(lease) }
        @store.builds.prune
        payload[:build].tap { @reporter.finished(@target, _1) }
      end
    end

    private

    def build(lease)
      @lease = lease
      @store.builds.prune { lease.report }
      dataset = phase(:read) { |progress| Source.new(@recommender, @target.tenant).dataset(&progress) }
      lists = @recommender.parts.index_with { make(_1, dataset) }
      options = @recommender.settings.merge(search: :exact).compact.transform_values(&:to_s)
      lease.publish({ options:, counts: dataset.counts, lists:, timings: @timings })
    ensure
      dataset&.release
    end

    # Returns the number of lists, or nil for a model that has none.
    def make(part, dataset)
      result = phase(part) { |progress| compute(part, dataset, &progress) }
      result.is_a?(Native::Lists) ? write_lists(part, result) : write_model(part, result)
    ensure
      result&.release
    end

    def compute(part, dataset, &progress)
      settings = Options.native(@recommender.settings)
      case part
      in :similar_items then dataset.neighbors(:items, settings, &progress)
      in :similar_users then dataset.neighbors(:users, settings, &progress)
      in :recommendations then Native::Ranker.fit(dataset, settings, &progress)
      in :predictions then Native::Predictor.fit(dataset, settings, &progress)
      end
    end

    def write_model(part, model)
      phase(:write) { Store::Models.chunks(model).each { @lease.add_lists(part, [_1]) } }
      shelves = model.try(:shelves).to_a
      shelves.each_with_index.map { |lists, number| write_lists(Store::Models.shelf(number), lists) }.first
    end

    def write_lists(kind, lists)
      total, written = lists.size, 0
      phase(:write) do |progress|
        lists.each_packed(WRITE_BYTES) do |rows|
          @lease.add_lists(kind, rows)
          progress.call((written += rows.size).fdiv(total))
        end
      end
      total
    ensure
      lists.release
    end

    # Times the block, and gives it a lambda for the fraction done.
    def phase(name)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      progress = lambda do |fraction|
        @lease.report(phase: name, fraction:)
        @reporter.progress(name, fraction)
      end
      progress.call(0.0)
      yield(progress).tap { @timings[name] += Process.clock_gettime(Process::CLOCK_MONOTONIC) - started }
    end
  end
end
