# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

# Serial ids are cut into ranges by arithmetic, which is the quickest that pluck gets.
def batches
  return Rating.in_batches(of: 100_000) unless Rating.first.id.is_a?(Integer)

  (1..Rating.maximum(:id)).step(100_000).map { Rating.where(id: _1...(_1 + 100_000)) }
end

ratings, figures = Measure.best(patience: 2) { batches.sum { _1.pluck(:user_id, :book_id, :stars).size } }
Measure.report(ratings:, **figures)
