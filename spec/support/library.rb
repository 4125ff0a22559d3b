# frozen_string_literal: true

# Users who give books stars: the schema of most examples.
module Library
  # The known answers of the original acts_as_recommendable plugin rest on these.
  CLASSIC = { 1 => { 1 => 5, 2 => 3, 3 => 4 }, 2 => { 1 => 4, 2 => 2, 4 => 5 }, 3 => { 1 => 5, 3 => 5, 5 => 2 },
              4 => { 5 => 4, 6 => 5 } }.freeze

  def self.rows(ratings) = ratings.flat_map { |user, books| books.map { |book, stars| [user, book, stars] } }

  def library(stars: :integer, **options)
    table :users, name: :string, type: :string
    table :books, title: :string, genre: :string, type: :string
    table :ratings, user_id: :bigint, book_id: :bigint, stars:, hidden: :boolean, updated_at: :datetime
    model(:Book) { has_many :ratings }
    model(:Rating) { %i[user book].each { belongs_to _1 } }
    model :User do
      has_many :ratings
      has_many :books, through: :ratings
    end
    recommend(**options)
  end

  # Most examples have a handful of ratings, so one rater in common is enough. Pass nil for the gem's default.
  def recommend(**options)
    User.acts_as_recommendable(:books, through: :ratings, score: :stars, min_overlap: 1, **options)
  end

  # Takes { user => { book => stars } }, and adds the users and books that are missing.
  def rate(ratings)
    rows = Library.rows(ratings)
    add(User, ratings.keys)
    add(Book, rows.map { _1[1] })
    Rating.insert_all(rows.map { |user_id, book_id, stars| { user_id:, book_id:, stars: } }) if rows.any?
  end

  def add(model, ids)
    missing = ids.to_a.uniq - model.unscoped.ids
    model.unscoped.insert_all(missing.map { { id: _1 } }) if missing.any?
  end

  # Book 1's neighbors by cosine are 2, 3, 4 and so on, each rated by one user fewer than the last.
  def ladder(books)
    rate((1..books).to_h { |user| [user, (1..user).index_with(5)] })
  end

  def definition = Recommendable::Definition::Registry.all.first

  def store = Recommendable::Target.new(definition, nil).store

  def status = Recommendable::Operations::StatusReport.all.join("\n")

  def book(id) = Book.unscoped.find(id)

  def user(id) = User.unscoped.find(id)

  def scored(relation, score = :similar_score) = relation.map { [_1.id, _1.public_send(score)] }
end
