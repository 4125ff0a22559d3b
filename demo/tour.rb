# frozen_string_literal: true

popular = Movie.joins(:ratings).group(:id).order(Arel.sql("COUNT(*) DESC"), :id)
movies = [Movie.find_by("title LIKE 'Matrix, The%'"), *popular.limit(2)].compact.uniq

movies.each do |movie|
  puts "\nSimilar to #{movie.title}"
  movie.similar_movies.limit(5).each do |similar|
    puts format("  %<score>.3f  %<title>s", score: similar.similar_score, title: similar.title)
  end
end

# This user is newer than the build, and gets personal results all the same.
user = User.create!
movies.first(2).each { |movie| user.ratings.create!(movie:, stars: 5) }
puts "\nRecommended for a new user who gives five stars to #{user.movies.map(&:title).to_sentence}"
user.recommended_movies.limit(5).each do |movie|
  reason, share = user.explain_recommendation(movie).first
  puts format("  %<score>.3f  %<title>s, likely %<stars>.1f stars",
              score: movie.recommendation_score, title: movie.title, stars: user.predicted_rating(movie))
  puts format("         %<share>.3f of that because of %<title>s", share:, title: reason.title) if reason
end

def show(heading, movies)
  puts "\n#{heading}"
  movies.each do |movie|
    puts format("  %<score>.3f  %<title>s", score: movie.recommendation_score, title: movie.title)
  end
end

# Two films that have little to do with each other, so that it shows which one a list follows.
first = popular.first
other = popular.where.not(id: [first.id, *first.similar_movies.limit(15).ids]).first
[[first, other], [other, first]].each do |visit|
  show "For a visitor who opens #{visit.map(&:title).join(", and then ")}",
       Movie.recommended_for(visit).limit(3)
end

show "Trending", Movie.trending_items.limit(5)
