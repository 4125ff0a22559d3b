# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

# Pearson's best 100 for each book, as one plain statement that PostgreSQL may run on every core.
n = User.count
sql = <<~SQL
  WITH books AS (SELECT book_id, SUM(stars::float8) / #{n} AS mean,
                        SQRT(SUM(stars::float8 * stars) / #{n} - POWER(SUM(stars::float8) / #{n}, 2)) AS deviation
                 FROM ratings GROUP BY book_id),
    pairs AS (SELECT a.book_id AS one, b.book_id AS other, SUM(a.stars::float8 * b.stars) AS products
              FROM ratings a JOIN ratings b ON a.user_id = b.user_id AND a.book_id <> b.book_id GROUP BY 1, 2),
    scored AS (SELECT one, other, (products / #{n} - x.mean * y.mean) / (x.deviation * y.deviation) AS score
               FROM pairs JOIN books x ON x.book_id = one JOIN books y ON y.book_id = other)
  SELECT one, score FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY one ORDER BY score DESC) AS place FROM scored) ranked
  WHERE place <= 100
SQL
rows, figures = Measure.best(patience: 0) { Rating.lease_connection.select_rows(sql) }
first = Book.first.id
Measure.report(scores: rows.select { _1.first == first }.map(&:last).max(10), **figures)
