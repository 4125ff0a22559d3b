# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

rows = 0
seconds = Measure.seconds do
  (1..Rating.maximum(:id)).step(100_000) do |first|
    rows += Rating.where(id: first...(first + 100_000)).pluck(:user_id, :book_id, :stars).size
  end
end
Measure.report(seconds:, ratings: rows)
