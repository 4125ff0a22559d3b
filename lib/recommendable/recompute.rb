# frozen_string_literal: true

module Recommendable
  # Makes one build: source → dataset → lists → store.
  class Recompute
    # Lists are written this many bytes at a time, each time in a short transaction.
    WRITE_BYTES = 1_000_000

    # One failure does not hold up the others. The first is raised at the end.
    def self.all(recommenders, tenant:, reporter:)
      errors = []
      builds = Target.each(recommenders, tenant, on_error: ->(*failure) { errors << reporter.failed(*failure) }).map do |target|
        new(target, reporter).run
      rescue StandardError => e
        errors << reporter.failed(target, e)
      end
      errors.empty? ? builds : raise(errors.first)
    end

    def initialize(target, reporter)
      @target = target
      @recommender = target.recommender
      @store = target.store
      @reporter = reporter
      @timings = Hash.new(0)
      @lists = {}
    end

    def run
      ActiveSupport::Notifications.instrument("build.recommendable", recommender: @store.name, tenant: @target.tenant) do |payload|
        @reporter.started(@target)
        Store::Lease.hold(@store) { |lease| build(lease) }
        @store.builds.prune
        payload[:build] = @store.write { @store.builds.active }.tap { @reporter.finished(@target, _1) }
      end
    end

    private

    def build(lease)
      @lease = lease
      @store.builds.prune { lease.report }
      dataset = phase(:read) { |progress| Source.new(@recommender, @target.tenant).dataset(&progress) }
      @recommender.parts.each { |part| compute(dataset, part) }
      lease.publish(options: @recommender.settings.merge(search: :exact).compact.transform_values(&:to_s), counts: dataset.counts, lists: @lists, timings: @timings)
    ensure
      dataset&.release
    end

    def compute(dataset, part)
      result = phase(part) do |progress|
        case part
        in :similar_items then dataset.neighbors(:items, settings, &progress)
        in :similar_users then dataset.neighbors(:users, settings, &progress)
        in :recommendations | :predictions then Store::Models::CLASSES.fetch(part).fit(dataset, settings, &progress)
        end
      end
      @lists[part] = result.is_a?(Native::Lists) ? write(part, result) : write_model(part, result)
    ensure
      result&.release
    end

    # Returns the number of lists, or nil for a model that has none.
    def write_model(part, model)
      phase(:write) { Store::Models.chunks(model).each { @lease.add_lists(part, [_1]) } }
      model.try(:shelves)&.each_with_index&.map { |lists, number| write(Store::Models.shelf(number), lists) }&.first
    end

    def write(kind, lists)
      total = lists.size
      written = 0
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

    def settings = Options.native(@recommender.settings)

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
