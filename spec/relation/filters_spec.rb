# frozen_string_literal: true

RSpec.describe "Any mix of where, among:, at_most, limit and offset", :repetitive do
  include Library

  let(:random) { Random.new(15) }
  let(:genres) { (1..700).index_with { [nil, *"a".."f"].fetch((random.rand**2 * 7).floor) } }
  let(:fitted) { Recommendable::Dataset.new(Rating.pluck(:user_id, :book_id, :stars)).fit }

  def maybe(share = 0.5) = (yield if random.rand < share)

  def draw
    {
      among: maybe { (1..700).to_a.sample([3, 60, 500].sample(random:), random:) },
      above: maybe { [50, 400, 690].sample(random:) },
      genre: maybe(0.3) { %w[a f].sample(random:) },
      per_genre: maybe { random.rand(1..30) },
      per_digit: maybe(0.3) { random.rand(1..20) },
      limit: [1, 10, 130, 5000].sample(random:),
      offset: [0, 0, 7, 150].sample(random:)
    }
  end

  def in_database(list, mix)
    list = list.at_most(mix[:per_genre], per: :genre) if mix[:per_genre]
    list = list.where(id: mix[:above]..) if mix[:above]
    list = list.at_most(mix[:per_digit], per: Arel.sql("books.id % 10")) if mix[:per_digit]
    list = list.where(genre: mix[:genre]) if mix[:genre]
    list.limit(mix[:limit]).offset(mix[:offset].nonzero?)
  end

  # Returns every id that passes, before the limit and the offset.
  def by_hand(ids, mix)
    ids.each_with_object([]) do |id, kept|
      next if mix[:among]&.exclude?(id) || id < mix[:above].to_i || (mix[:genre] && genres[id] != mix[:genre])
      next if genres[id] && mix[:per_genre] == kept.count { genres[_1] == genres[id] }
      next if mix[:per_digit] == kept.count { _1 % 10 == id % 10 }

      kept << id
    end
  end

  def agree(ids, rounds: 25)
    rounds.times do
      mix = draw
      list = in_database(yield(mix[:among]), mix)
      all = by_hand(ids, mix)
      page = all.drop(mix[:offset]).first(mix[:limit])
      found = [list.ids, list.except(:limit, :offset).count(:all), list.exists?, list.map(&:id)]
      expect(found).to eq([page, all.size, page.any?, page]), "#{found} for #{mix}, not #{page} of #{all.size}"
    end
  end

  on_databases do
    before do
      library(min_overlap: nil, timestamp: false)
      rate((1..60).index_with { (1..700).to_a.sample(80, random:).index_with { random.rand(1..5) } })
      rate 61 => genres.keys.index_with(4), 62 => { 5 => 5, 6 => 1 }
      genres.keys.group_by(&genres).each { |genre, ids| Book.where(id: ids).update_all(genre:) }
      Recommendable.recompute
    end

    it "filters the full ranking of recommendations" do
      [1, 62].each do |id|
        agree(fitted.recommend(id, limit: 700).map(&:first)) { |among| user(id).recommended_books(among:) }
      end
    end

    it "filters similar books and their filler" do
      neighbors = Recommendable::Dataset.new(Rating.pluck(:user_id, :book_id, :stars)).similar_items[5].map(&:first)
      filler = fitted.recommend_for([], limit: 700).map(&:first) - [5]
      agree(neighbors, rounds: 10) { |among| book(5).similar_books(among:) }
      agree(neighbors | filler) { |among| book(5).similar_books(among:, fallback: true) }
    end

    it "filters a sorted scope" do
      ids = fitted.recommend(1, limit: 700, include_seen: true).map(&:first) | genres.keys
      agree(ids) { |among| Book.where(among && { id: among }).ranked_for(user(1)) }
    end

    it "cuts a varied list into the pages of the whole" do
      15.times do |seed|
        mix = draw
        list = in_database(user(1).recommended_books(among: mix[:among]).varied(seed:), mix)
        expect(list.ids).to eq(list.except(:limit, :offset).ids.drop(mix[:offset]).first(mix[:limit]))
      end
    end
  end
end
