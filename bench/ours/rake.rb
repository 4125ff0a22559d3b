# frozen_string_literal: true

require "rake"
require_relative "../lib/measure"

# The whole of the default recompute as a user runs it, with the booting of Rails. Takes a memory_limit, if any.
refusal = nil
seconds = Measure.seconds do
  require_relative "../lib/rails_app"
  Recommendable.config.memory_limit = Integer(ARGV.first) if ARGV.any?
  Rails.application.load_tasks
  Rake::Task[:environment].clear.enhance { Rails.application.initialize! }
  Rake::Task["recommendable:recompute"].invoke
rescue SystemExit
  refusal = Recommendable::Target.named(User, nil, tenant: nil).store.builds.all.find(&:failed?)&.error
  raise unless refusal&.start_with?("Recommendable::LimitError")
end
build = Recommendable.status.first unless refusal
details = build ? { ratings: build.ratings, **build.details.slice(:timings, :lists) } : { refusal: }
Measure.report(seconds:, megabytes: Measure.megabytes("VmHWM"), **details)
