# frozen_string_literal: true

module Recommendable
  # Makes one build in this process: from a source, through lists and models, to the store.
  class Recompute
    def initialize(target, reporter: SilentReporter.new, force: false)
      @target = target
      @reporter = reporter
      @guard = Guard.new(target, force:)
    end

    def run(job: nil)
      @reporter.started(@target)
      build = Announcement.around(@target) do
        Store::Lease.hold(@target.store, job:) { |lease| make(lease) }
      end
      @reporter.finished(@target, build)
      build
    end

    private

    def make(lease)
      output = Output.new(lease, reporter: @reporter, guard: @guard)
      if @target.settings.in_database?
        InDatabase.new(@target.source, output).make_all
      else
        InMemory.reading(@target.source, output, &:make_all)
      end
      lease.publish(output.details.merge(@target.fingerprint.to_h))
    end
  end
end
