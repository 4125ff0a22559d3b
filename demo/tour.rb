# frozen_string_literal: true

popular = Movie.joins(:ratings).group(:id).order(Arel.sql("COUNT(*) DESC"), :id)
movies = [Movie.find_by("title LIKE 'Matrix, The%'"), *popular.limit(2)].compact.uniq

movies.each do |movie|
  puts "\nSimilar to #{movie.title}"
  movie.similar_movies.limit(5).each { puts format("  %<score>.3f  %<title>s", score: _1.similar_score, title: _1.title) }
end
