# frozen_string_literal: true

require "action_dispatch"

RSpec.describe "The dashboard with database shards" do
  include Library
  include Pages

  attr_reader :dashboard

  # A second database beside the first.
  def second
    config = ActiveRecord::Base.connection_db_config.configuration_hash
    name = "#{config[:database]}_second"
    connection.recreate_database(name) unless database == :sqlite
    config.merge(database: name)
  end

  def fill(shard, title)
    Sharded.connected_to(shard:) do
      @connection = Sharded.lease_connection
      connection.tables.each { connection.drop_table(_1) }
      CreateRecommendableTables.new.exec_migration(connection, :up)
      table :users
      table :books, title: :string
      table :ratings, user_id: :bigint, book_id: :bigint, stars: :integer
      rate Library::CLASSIC
      Book.update_all(title:)
    end
  end

  on_databases do
    let(:titles) { { default: "From the first", second: "From the second" } }

    before do
      Recommendable.config.dashboard_access = ->(_request) { true }
      shards = { default: { writing: Databases::URLS[database] }, second: { writing: second } }
      model(:Sharded) { self.abstract_class = true }.connects_to(shards:)
      model :Book, Sharded
      model(:Rating, Sharded) { belongs_to :book }
      model(:User, Sharded) { has_many :ratings }
      recommend
      titles.each { |shard, title| fill(shard, title) }
      Recommendable.recompute
    end

    after { titles.each_key { ActiveRecord::Base.connection_handler.remove_connection_pool("Sharded", shard: _1) } }

    it "lists each shard, and shows one at a time" do
      @dashboard = Recommendable::Engine
      expect(words("/").scan(/on shard (\w+) Healthy/).flatten).to match_array(%w[default second])
      titles.each do |shard, title|
        expect(all_pages(target: "User.books on shard #{shard}").join.scan(/From the \w+/).uniq).to eq([title])
      end
    end

    it "shows only the shard that Rails's selector chose, locked or not" do
      [true, false].product(titles.to_a).each do |lock, (shard, title)|
        @dashboard = ActiveRecord::Middleware::ShardSelector.new(Recommendable::Engine, proc { shard }, lock:)
        expect(all_pages.join.scan(/From the \w+|on shard/).uniq).to eq([title])
      end
    end
  end
end
