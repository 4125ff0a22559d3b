# frozen_string_literal: true

RSpec.describe "Writing builds" do
  include Library
  include Processes

  on_databases do
    it "deletes an old build in short statements that each start where the last ended" do
      stub_const("Recommendable::Store::ListRows::DELETE_AT_A_TIME", 4)
      library(metric: :cosine, build: :similar_items)
      ladder 14
      Recommendable.recompute
      deletes = queries { Recommendable.recompute }.grep(/DELETE FROM .?recommendable_lists/)

      expect(deletes.map { _1.scan(/record_key (\S+)/).join }).to eq(["<=", "><=", "><=", ">"])
      expect(connection.select_rows("SELECT build_id, COUNT(*) FROM recommendable_lists GROUP BY build_id"))
        .to eq([[store.builds.active.id, 14]])
    end
  end

  on_databases :sqlite do
    def shops(count)
      library(tenant: :shop_id)
      connection.add_column :users, :shop_id, :integer
      User.reset_column_information
      rate((1..(count * 40)).index_with { |user| (1..8).to_h { [1 + (((user * _1) + _1) % 101), 1 + (_1 % 5)] } })
      User.update_all("shop_id = id % #{count}")
    end

    # As a job worker with five threads does it.
    def build_in_threads(count)
      tenants = Queue.new((0...count).to_a).close
      threads = Array.new(5) do
        Thread.new do
          while (tenant = tenants.pop)
            Recommendable.recompute(User, tenant:)
          end
        end
      end
      threads.each(&:join)
    end

    # Reads and then writes, as Rails 8 does: it takes the lock first, and asks for it each millisecond for 5 s.
    def write_as_rails8(driver)
      driver.busy_handler { |attempts| attempts < 5000 && sleep(0.001) && true }
      driver.transaction(:immediate) do
        driver.execute("INSERT INTO notes (number) VALUES (?)", [driver.get_first_value("SELECT COUNT(*) FROM notes")])
      end
    end

    it "builds every tenant on five threads, and fails none of the app's writes", :processes do
      shops 30
      table :notes, number: :integer
      app = child do
        writes = 0
        until writes.positive? && Recommendable.status.size == 30
          write_as_rails8(connection.raw_connection)
          writes += 1
          sleep 0.01
        end
        writes
      end
      build_in_threads 30
      expect(app.call).to be_an(Integer).and eq(connection.select_value("SELECT COUNT(*) FROM notes")).and be > 0
      expect(Recommendable.status.map(&:ratings)).to all(be > 250).and have_attributes(size: 30)
    end

    it "waits for a writer that keeps the lock for longer than the connection's timeout" do
      shops 1
      connection.execute("PRAGMA busy_timeout = 20")
      other = SQLite3::Database.new(ActiveRecord::Base.connection_db_config.database)
      other.transaction(:immediate)
      give_way = ->(event) { other.commit if event.payload[:exception] && other.transaction_active? }
      builds = ActiveSupport::Notifications.subscribed(give_way, "sql.active_record") { Recommendable.recompute }
      expect(builds).to match([be_active])
    ensure
      other&.close
    end
  end
end
