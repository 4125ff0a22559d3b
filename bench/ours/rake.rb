# frozen_string_literal: true

require "rake"
require_relative "../lib/measure"

# The whole of the default recompute as a user runs it, with the booting of Rails.
seconds = Measure.seconds do
  require_relative "../lib/rails_app"
  Rails.application.load_tasks
  Rake::Task[:environment].clear.enhance { Rails.application.initialize! }
  Rake::Task["recommendable:recompute"].invoke
end
Measure.report(seconds:, megabytes: Measure.megabytes("VmHWM"),
               **Recommendable.status.first.details.slice(:timings, :lists))
