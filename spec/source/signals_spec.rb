# frozen_string_literal: true

RSpec.describe "Signals in the macro's block" do
  include Library

  def shop(**options, &block)
    table :users
    table :books, title: :string
    model(:Book)
    model(:User)
    %i[purchases views picks].each do |name|
      table name, user_id: :bigint, book_id: :bigint, amount: :integer, list_id: :integer, created_at: :datetime
      model(name.to_s.classify) { belongs_to :book }
      User.has_many name
      User.has_many :"#{name.to_s.singularize}_books", through: name, source: :book
    end
    table :duels, user_id: :bigint, winner_id: :bigint, loser_id: :bigint
    model(:Duel) { %i[winner loser].each { belongs_to _1, class_name: "Book" } }
    User.has_many :duels
    [User, Book].each { add _1, 1..9 }
    User.acts_as_recommendable(:books, min_overlap: 1, metric: :euclidean, missing: :ignore, **options, &block)
  end

  def rows(model, *rows)
    rows.each do |row|
      model.insert(%i[user_id book_id amount created_at list_id].zip(row).to_h.reverse_merge(created_at: nil))
    end
  end

  # The score that user 1 gave each book, read off its distance from book 9, which they gave a known one.
  def expect_scores(scores, beside:)
    Recommendable.recompute
    expected = scores.map { |id, score| [id, 1 / (1 + (score - beside).abs.to_f)] }.sort
    [false, true].each { expect(scored(book(9).similar_books(live: _1)).sort).to list(expected) }
  end

  on_databases do
    it "adds up weighted signals, with repeats summed in the database" do
      shop do
        signal :purchase_books, score: :amount, weight: 5
        signal :pick_books, score: :amount, scale: :log
        signal :view_books, scale: :log, weight: 0.5
      end
      rows Purchase, [1, 1, 2], [1, 1, 1], [1, 2, 1], [1, 9, 4], [1, 1, nil]
      rows Pick, [1, 5, nil]
      rows View, *[[1, 2]] * 30, [1, 3], [nil, 3], [1, 77]
      Recommendable.config.batch_size = 7
      expect_scores({ 1 => 15, 2 => 5 + Math.log(31) / 2, 3 => Math.log(2) / 2 }, beside: 20)
      expect(Recommendable.status.first.counts).to include(rows: 8, ratings: 4, null_key: 1, orphaned: 1, no_score: 1)
    end

    it "keeps its batches small when users have many events" do
      shop { signal :view_books }
      View.insert_all([*1..9].product([*1..9]).map { { user_id: _1, book_id: _2 } })
      Recommendable.config.batch_size = 9
      statements = queries { Recommendable.recompute }.join
      expect(statements.scan(/views.\..user_id. <= (\d+)/).flatten.uniq.size).to eq(9)
      expect(statements.scan(/GROUP BY/).size).to be >= 9
    end

    it "halves an event with each half-life" do
      shop { signal :view_books, weight: 8, half_life: 30.days }
      rows View, [1, 1, nil, 30.days.ago], [1, 1, nil, 90.days.ago], [1, 2, nil, 1.day.from_now], [1, 3],
           [1, 4, nil, 50.years.ago], [1, 9, nil, 60.days.ago]
      expect_scores({ 1 => 5, 2 => 8, 3 => 8, 4 => 0 }, beside: 2)
    end

    it "recommends from every signal as it is now, and counts each as seen" do
      shop do
        signal :purchase_books, weight: 5
        signal :view_books, half_life: 1.week
      end
      rows Purchase, [1, 1], [1, 2], [2, 3], [2, 4], [3, 1], [3, 5]
      Recommendable.recompute
      rows View, [4, 3], [4, 5]
      rows Purchase, [4, 1]
      expect(user(4).recommended_books(fallback: false).ids).to contain_exactly(2, 4)
      expect(user(4).explain_recommendation(4).keys).to eq([book(3)])
    end

    it "takes a like as 1 and a dislike as -1" do
      shop do
        likes :purchase_books
        dislikes :view_books
      end
      rows Purchase, [1, 1], [1, 1], [1, 3], [1, 9]
      rows View, [1, 2], [1, 3]
      expect_scores({ 1 => 1, 2 => -1, 3 => 0 }, beside: 1)
    end

    it "recommends away from dislikes" do
      shop do
        likes :purchase_books
        dislikes :view_books
      end
      rows Purchase, *[1, 2, 3].product([1, 2]), *[4, 5, 6, 7].product([3, 4]), [8, 1]
      rows View, [8, 3], [1, 4]
      Recommendable.recompute
      expect(user(8).recommended_books.ids).to eq([2, 4])
      expect(user(8).recommended_books(fallback: false).ids).to eq([2])
    end

    it "takes comparisons as wins less losses, over their number" do
      shop { comparisons :duels }
      Duel.insert_all([[9, 1], [1, 2], [1, 3], [3, 2]].map { { user_id: 1, winner_id: _1, loser_id: _2 } })
      expect_scores({ 1 => 1 / 3r, 2 => -1, 3 => 0 }, beside: 1)
    end

    it "takes an ordered list from 1 down toward a half, each list by itself" do
      shop { rankings :pick_books, position: :amount, list: :list_id }
      rows Pick, *{ 9 => 10, 1 => 20, 2 => 30, 3 => 40, 6 => nil }.map { [1, _1, _2, nil, 1] },
           [1, 4, 1, nil, 2], [1, 3, 2, nil, 2], [2, 5, 1, nil, 1]
      expect_scores({ 1 => 0.875, 2 => 0.75, 3 => (0.625 + 0.75) / 2, 4 => 1 }, beside: 1)
      expect(user(1).recommended_books.ids).to eq([5])
    end

    it "splits by the time of each event" do
      shop { signal :view_books }
      rows View, *[*1..6].product([1, 2, 3]).map { |id, nth| [id, nth + id % 2 * 3, nil, 9.days.ago] }
      rows View, [6, 3, nil, 1.day.ago], [7, 1, nil, 9.days.ago], [7, 2, nil, 9.days.ago], [7, 3, nil, 1.day.ago]
      expect(Recommendable.evaluate(User, split: :time, holdout: 0.09)).to have_attributes(users: 1, recall: 1)
    end
  end

  on_databases(:sqlite) do
    {
      /unknown option :wieght. Did you mean :weight/ => proc { signal :view_books, wieght: 2 },
      /half_life: must be a duration/ => proc { signal :view_books, half_life: 0.days },
      /the block has no singal.*Did you mean :signal/ => proc { singal :view_books },
      /no association :veiw_books. Did you mean :view_books/ => proc { signal :veiw_books },
      /half_life: needs a timestamp/ => proc { signal :view_books, half_life: 1.day, timestamp: false },
      /take weight: only beside a signal/ => proc { likes :view_books, weight: 2 },
      /no association :winner/ => proc { comparisons :views },
      /picks has no column "position"/ => proc { rankings :pick_books }
    }.each do |message, block|
      it "says #{message.source}" do
        expect { shop(&block) && Recommendable.recompute }.to raise_error(Recommendable::OptionError, message)
      end
    end

    it "refuses options that would be ignored" do
      views = proc { signal :view_books }
      expect { shop(score: :amount, &views) }.to raise_error(/score: :amount does not go with this block/)
      expect { User.acts_as_recommendable(:books, engine: :sql, &views) }.to raise_error(/engine: :sql does not go/)
    end

    it "refuses signals about different things" do
      shop { %i[view_books view_users].each { signal _1 } }
      View.belongs_to :user
      User.has_many :view_users, through: :views, source: :user
      expect { Recommendable.recompute }.to raise_error(/must lead to the same items/)
    end
  end
end
