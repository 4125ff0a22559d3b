# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

User.acts_as_recommendable :books, score: :stars
source = Recommendable::Target.named(User, :books, tenant: nil).source

read = lambda do |timed|
  size, figures = Measure.best(patience: 2) { source.dataset(timed:).counts.fetch(:ratings) }
  size == Rating.count ? figures : abort("read #{size} of #{Rating.count} ratings")
end
timed, untimed = [true, false].map(&read)
Recommendable::Database::PostgreSQL.prepend(Module.new { def binary_rows? = false })
Measure.report(timed:, untimed:, as_text: read.call(false))
