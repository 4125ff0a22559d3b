# frozen_string_literal: true

RSpec.describe Recommendable::Source::History do
  include Library

  let(:noon) { Time.utc(2025, 1, 1, 12) }

  # Books 1 and 2 go together. User 9 has both liked and disliked book 1, and each row was changed at some time.
  def liked?(type, like:, dislike:)
    library
    connection.add_column :ratings, :changed_at, type
    Rating.reset_column_information
    recommend(timestamp: :changed_at)
    rate((1..4).index_with { { 1 => 5, 2 => 5 } }.merge(5 => { 3 => 1, 4 => 5 }))
    Recommendable.recompute
    add User, [9]
    { 5 => like, 1 => dislike }.each { |stars, changed_at| Rating.create!(user_id: 9, book_id: 1, stars:, changed_at:) }

    alone = user(9).recommended_books(fallback: false).to_a
    expect(User.recommended_items_for([user(9)], fallback: false).values).to eq([alone])
    alone.any?
  end

  on_databases do
    it "goes by the row that was changed last, to the microsecond" do
      expect(liked?(:datetime, like: noon + Rational(1, 1_000_000), dislike: noon)).to be(true)
    end

    it "goes by the higher key where rows were changed at once" do
      expect(liked?(:datetime, like: noon, dislike: noon)).to be(false)
    end

    it "takes a row with no time for the oldest" do
      expect(liked?(:datetime, like: noon, dislike: nil)).to be(true)
    end

    it "tells apart numbers that would be the same float" do
      expect(liked?(:bigint, like: (2**60) + 1, dislike: 2**60)).to be(true)
    end

    it "goes by times that are held as text" do
      expect(liked?(:string, like: "Jan 2, 2025", dislike: "Jan 1, 2025")).to be(true)
    end
  end
end
