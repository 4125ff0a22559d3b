# frozen_string_literal: true

require "active_job"

RSpec.describe "Keeping a good build" do
  include Agreement
  include Library

  def deploy(**options)
    Recommendable::Definition::Registry.remove
    recommend(**options)
  end

  def task(name, **env)
    out = StringIO.new
    Recommendable::Operations::Tasks.new(env.stringify_keys, out).run(name)
    out.string
  end

  def stored_names = connection.select_values("SELECT DISTINCT recommender FROM recommendable_builds").sort

  def shops(count)
    [User, Book].each { connection.add_column _1.table_name, :shop_id, :integer }
    [User, Book].each(&:reset_column_information)
    [User, Book].each { _1.update_all("shop_id = id % #{count}") }
  end

  on_databases do
    before do
      library
      rate grouped_ratings(groups: 4, users: 120, books: 80)
    end

    {
      "is emptied" => -> { Rating.delete_all },
      "loses its scores" => -> { Rating.update_all(stars: nil) },
      "keeps a hundredth" => -> { Rating.where("id % 100 > 0").delete_all },
      "loses its items" => -> { Book.where(id: 10..).delete_all }
    }.each do |damage, gut|
      it "keeps serving when the table #{damage}, unless forced" do
        builds = Recommendable.recompute
        gut.call
        %i[native sql].each do |engine|
          recommend(engine:)
          expect { Recommendable.recompute }.to raise_error(Recommendable::LossError, /from 1,\d+ ratings.*FORCE=1/)
        end
        expect([Recommendable.status, status]).to match([builds, /the last recompute failed.*would go from/])
        task(:recompute, FORCE: "1")
        expect(Recommendable.status.first.ratings).to be < 200
      end
    end

    it "guards a sharded build too, and takes force: through the queue" do
      recommend(shards: 2)
      builds = Recommendable.recompute
      Rating.delete_all
      ActiveJob::Base.logger = Logger.new(nil)
      %w[Recompute Build Shard].each { Recommendable.const_get("#{_1}Job").queue_adapter = :inline }
      expect { Recommendable::RecomputeJob.perform_later }.to raise_error(Recommendable::LossError)
      expect(Recommendable.status).to eq(builds)
      Recommendable::RecomputeJob.perform_later(force: true)
      expect(Recommendable.status.first.ratings).to eq(0)
    end

    it "lets under half go, and any number from a small table" do
      Recommendable.recompute
      sizes = [66, 2].map { Rating.where(user_id: _1..).delete_all && Recommendable.recompute.first.ratings }
      expect(sizes).to match([be_between(700, 999), be < 20])
    end

    context "with tenants" do
      before do
        shops 4
        recommend(tenant: :shop_id)
      end

      it "keeps their builds when most of them vanish" do
        Recommendable.recompute
        User.delete_all
        expect { Recommendable.recompute }.to raise_error(Recommendable::LossError, /lose 4 of its 4 tenants/)
        expect(stored_names).to eq(["User.books"])
        Recommendable.recompute(force: true)
        expect(stored_names).to be_empty
      end

      it "lets one small tenant shrink, but not all at once" do
        Recommendable.recompute
        Rating.where("user_id % 4 = 0").delete_all
        builds = Recommendable.recompute
        expect(builds.map { _1.ratings.zero? }).to eq([true, false, false, false])
        Rating.delete_all
        expect { Recommendable.recompute }.to raise_error(Recommendable::LossError)
        expect(Recommendable.status.drop(1)).to eq(builds.drop(1))
      end
    end

    context "when a deploy edits the macro" do
      before { Recommendable.recompute }

      def personal = user(1).recommended_books(fallback: false).ids

      it "takes rows for likes once score: is removed or changed" do
        likes = Book.recommended_for(user(1).book_ids, fallback: false).ids
        [nil, Arel.sql("stars / 10.0")].each do |score|
          deploy(score:)
          expect(personal).to eq(likes).and have_attributes(size: 10)
        end
        expect(status).to match(/options changed since this build: .*score/)
      end

      it "serves the build of its old name, until it has its own" do
        expected = [book(1).similar_books.ids, personal]
        deploy(as: :lookalikes)
        expect([book(1).lookalikes.ids, personal]).to eq(expected)
        expect(status).to include("options changed since the build of User.books")
        Rating.delete_all
        expect { Recommendable.recompute }.to raise_error(Recommendable::LossError)
      end

      it "takes scope:, candidates: and tenant: from the new code" do
        deploy(scope: -> { where.not(user_id: 1) }, candidates: -> { Book.where(id: ..9) })
        expect([personal, book(1).similar_books.ids]).to match([[], all(be <= 9).and(include(5, 9))])
        expect(status).to include("options changed since this build: scope, candidates")
        shops 8
        deploy(tenant: :shop_id)
        expect(book(1).similar_books.ids).to match_array((9..73).step(8))
      end

      it "shows no other tenant's users from a build that had no tenants" do
        connection.add_column :ratings, :shop_id, :integer
        Rating.reset_column_information
        deploy(tenant: :shop_id)
        expect(user(1).similar_users(tenant: 1)).to be_empty
      end

      it "prepares only what is missing or outdated" do
        User.acts_as_recommendable(:books, as: :other, scope: -> { where.not(updated_at: Time.now..) })
        expect(task(:prepare)).to include("User.books is up to date", "Recomputing User.other")
        expect(task(:prepare) + status).not_to match(/Recomputing|options changed/)
        recommend(min_overlap: 5)
        expect(status).to include("options changed since this build: min_overlap")
        expect(task(:prepare)).to include("Recomputing User.books", "User.other is up to date")
      end

      it "lists the builds of an old name, and deletes them once a rolling deploy is over" do
        deploy(as: :lookalikes)
        2.times { Recommendable.recompute }
        expect(stored_names).to eq(%w[User.books User.lookalikes])
        expect(task(:status)).to match(/User.books\n.*no model declares/)

        later = 2.hours.from_now
        allow(Time).to receive(:now) { later }
        task(:prepare)
        Recommendable.recompute(User)
        expect(stored_names).to eq(%w[User.books User.lookalikes])
        build = Recommendable.recompute.first
        expect(stored_names).to eq(%w[User.lookalikes])
        expect(connection.select_values("SELECT DISTINCT build_id FROM recommendable_lists")).to eq([build.id])
      end

      it "deletes the builds of a removed recommender at once when forced" do
        Recommendable::Definition::Registry.remove
        Recommendable.recompute(force: true)
        expect(stored_names).to be_empty
      end
    end

    it "has a cache key that shows neither a deleted item nor one that was just rated" do
      Recommendable.recompute
      cache = ActiveSupport::Cache::MemoryStore.new
      show = ->(list) { cache.fetch([:shelf, list]) { list.ids } }
      lists = -> { [book(1).similar_books, user(1).recommended_books] }
      similar, recommended = lists.call.map(&show)
      expect(lists.call.map { cache.exist?([:shelf, _1]) }).to all(be(true))

      Book.delete(similar.first)
      rate 1 => { recommended.last => 5 }
      expect(lists.call.map(&show).flatten).to have_attributes(size: 20).and satisfy { _1.exclude?(similar.first) }
      expect(show.call(lists.call.last)).not_to include(recommended.last)
    end
  end
end
