# frozen_string_literal: true

RSpec.describe "Loaded models" do
  include Library

  # The statements that fetch the start of a model.
  def loads(&block) = queries(&block).grep(/kind = 'predictions' AND record_key >= /).size

  def served(store) = store.models.serve(:predictions, &:model)

  def stored_bytes(kind)
    connection.select_value("SELECT SUM(LENGTH(list)) FROM recommendable_lists WHERE kind = '#{kind}'").to_i
  end

  on_databases do
    it "loads a model once for all threads" do
      library
      rate Library::CLASSIC
      Recommendable.recompute
      # Each thread gives way after every statement.
      slow = ActiveSupport::Notifications.subscribe("sql.active_record") { sleep 0.005 }
      models = nil
      expect(loads { models = Array.new(4) { Thread.new { served(store) } }.map(&:value) }).to eq(1)
      expect(models.uniq).to have_attributes(size: 1)
    ensure
      ActiveSupport::Notifications.unsubscribe(slow)
    end

    it "frees a replaced model as soon as its last reader is done" do
      library
      rate Library::CLASSIC
      Recommendable.recompute
      old = store.models.serve(:predictions) do |reading|
        Recommendable.recompute
        expect(served(store)).not_to be(reading.model)
        expect(reading.model.liked?(5.0)).to be(true)
        reading.model
      end
      expect(old.bytesize).to eq(0)
    end

    it "reads a model of many chunks" do
      stub_const("Recommendable::Store::ListRows::CHUNK_BYTES", 101)
      library
      rate Library::CLASSIC
      Recommendable.recompute
      plain = Recommendable::Dataset.new(Library.rows(Library::CLASSIC)).fit(min_overlap: 1)
      expect(user(1).predicted_rating(book(4))).to be_within(1e-6).of(plain.predict(1, 4))
    end

    it "stores no factors for books that nobody has rated" do
      library
      rate Library::CLASSIC
      add Book, 1..5000
      Recommendable.recompute
      expect(stored_bytes(:predictions)).to be < 20_000
      expect(user(1).predicted_rating(book(5000))).to be_between(2, 5)
    end
  end

  on_databases :sqlite do
    it "keeps the tenants that were read last, as far as their bytes allow" do
      library(tenant: :shop_id)
      connection.add_column :users, :shop_id, :integer
      User.reset_column_information
      rate Library::CLASSIC
      User.update_all("shop_id = id")
      Recommendable.recompute
      read = ->(*ids) { loads { ids.each { user(_1).predicted_rating(book(1)) } } }

      stub_const("Recommendable::Store::Models::CACHE", Recommendable::Store::ModelCache.new)
      Recommendable.config.cache_limit = 25_000
      expect([read[1, 2, 1, 2], read[3], read[2], read[1]]).to eq([2, 1, 0, 1])
      Recommendable.config.cache_limit = 0
      expect([read[4, 4, 4], read[1]]).to eq([1, 1])
    end

    it "loads nothing again while a replica is a build behind" do
      library
      rate Library::CLASSIC
      Recommendable.recompute
      Dir.mktmpdir do |folder|
        connection.execute("VACUUM INTO '#{folder}/replica'")
        ActiveRecord::Base.connection_handler.establish_connection("sqlite3:#{folder}/replica", role: :reading)
        on = ->(role) { ActiveRecord::Base.connected_to(role:) { user(1).predicted_rating(book(4)) } }
        old = on[:reading]
        Rating.where(user_id: 2, book_id: 4).update_all(stars: 1)
        Recommendable.recompute

        ratings = nil
        expect(loads { ratings = %i[writing reading].cycle(3).map(&on) }).to eq(1)
        expect(ratings).to match([be < old, old] * 3)
      ensure
        ActiveRecord::Base.connection_handler.remove_connection_pool("ActiveRecord::Base", role: :reading)
      end
    end
  end
end
