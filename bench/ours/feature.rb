# frozen_string_literal: true

require "active_job"
require_relative "../lib/app"
require_relative "../lib/measure"

# One feature's recompute and read, with the ratings table standing in for each kind of event.
Rating.belongs_to :rival, class_name: "Book", foreign_key: :stars
Rating.belongs_to :followee, class_name: "User", foreign_key: :book_id
User.has_many :followees, through: :ratings
{ liked: 4.., disliked: ..2 }.each do |name, stars|
  User.has_many name, -> { where(stars:) }, class_name: "Rating"
  User.has_many :"#{name}_books", through: name, source: :book
end
ActiveJob::Base.logger = Logger.new(nil)
ActiveJob::Base.queue_adapter = :inline

def declare(**options, &block)
  User.acts_as_recommendable(:books, build: %i[similar_items recommendations], **options, &block)
end

def median(key) = Rating.group(key).count.sort_by(&:reverse).then { _1[_1.size / 2].first }

user, book, other = User.find(median(:user_id)), Book.find(median(:book_id)), Book.first
recommended, similar = -> { user.recommended_books.to_a }, -> { book.similar_books.to_a }

declaration, read = {
  "stars" => [-> { declare(score: :stars) }, recommended],
  "signal" => [-> { declare { signal :books, score: :stars, scale: :log, half_life: 1.year } }, recommended],
  "likes" => [-> { declare { likes(:liked_books).then { dislikes :disliked_books } } }, recommended],
  "comparisons" => [-> { declare { comparisons :liked, winner: :book, loser: :rival } }, recommended],
  "rankings" => [-> { declare { rankings :books, position: :stars } }, recommended],
  "content blend" => [-> { declare(score: :stars) { text :title } }, recommended],
  "svd" => [-> { declare(score: :stars, algorithm: :svd) }, recommended],
  "prototypes" => [-> { declare(score: :stars, prototypes: 1000, selection: :clusters) }, recommended],
  "vectors" => [-> { declare(score: :stars, build: %i[item_vectors user_vectors]) }, -> { book.taste_vector }],
  "clusters" => [-> { declare(score: :stars, build: :user_clusters) }, -> { user.taste_cluster.prototype }],
  "4 shards in turn" => [-> { declare(score: :stars, shards: 4) }, similar],
  "live" => [-> { declare(score: :stars, build: :similar_items) }, -> { book.similar_books(live: true).to_a }],
  "similarity_to" => [-> { declare(score: :stars, build: :similar_items) }, -> { book.similarity_to(other) }]
}.merge(%w[100 5000].to_h do |count|
  follower = lambda do
    User.lease_connection.begin_transaction(joinable: false)
    user = User.create!(id: User.maximum(:id) + 1)
    followees = User.ids.sample(Integer(count), random: Random.new(1))
    Rating.insert_all(followees.map { { user_id: user.id, book_id: _1 } })
    User.acts_as_recommendable :followees, algorithm: :friends_of_friends, build: :recommendations
  end
  ["friends of #{count}", [follower, -> { user.recommended_followees.to_a }]]
end).fetch(ARGV.first)

declaration.call
_, build = Measure.best(patience: 0) { Recommendable::RecomputeJob.perform_later } unless ARGV.first.match?(/live|_to/)
abort "#{ARGV.first} read nothing" if read.call.blank?
Measure.report(build:, read: Measure.best(patience: 0.3, collect: false) { read.call }.last[:seconds])
