# frozen_string_literal: true

require "erb"

# Runs examples on each real database that is at hand.
module Databases
  FOLDER = Dir.mktmpdir("recommendable")
  OWNER = Process.pid
  at_exit { FileUtils.rm_rf(FOLDER) if Process.pid == OWNER }

  URLS = {
    sqlite: "sqlite3:#{FOLDER}/test.sqlite3?timeout=5000",
    postgresql: ENV.fetch("RECOMMENDABLE_POSTGRES_URL", nil),
    mysql: ENV.fetch("RECOMMENDABLE_MYSQL_URL", nil)
  }.freeze

  ActiveRecord::Migration.verbose = false
  template = File.expand_path("../../lib/generators/recommendable/templates/migration.rb.tt", __dir__)
  TOPLEVEL_BINDING.eval(ERB.new(File.read(template)).result, template)

  def self.missing = URLS.reject { |_, url| url }.keys

  module Groups
    def on_databases(*names, &examples)
      (names.empty? ? URLS.keys : names).select { URLS[_1] }.each do |name|
        context "on #{name}" do
          include Helpers
          let(:database) { name }
          before { connect }
          after { disconnect }
          class_exec(&examples)
        end
      end
    end
  end

  module Helpers
    def connection = @connection || ActiveRecord::Base.lease_connection

    def connect
      ActiveRecord::Base.establish_connection(URLS[database])
      connection.tables.each { connection.drop_table(_1) }
      CreateRecommendableTables.migrate(:up)
    end

    def disconnect
      ActiveRecord::Base.logger = nil
      ActiveRecord::Base.remove_connection
    end

    def table(name, options = {}, **columns)
      connection.create_table(name, force: true, **options) do |t|
        columns.each { |column, type| t.column(column, type) }
      end
    end

    def model(name, parent = ActiveRecord::Base, &body)
      stub_const(name.to_s, Class.new(parent)).tap { _1.class_exec(&body) if body }
    end

    def queries(&block)
      seen = []
      ActiveSupport::Notifications.subscribed(->(event) { seen << event.payload }, "sql.active_record", &block)
      seen.reject { _1[:name] == "SCHEMA" }.map { _1[:sql] }
    end

    def log
      ActiveRecord::Base.logger = Logger.new(text = StringIO.new)
      yield
      text.string
    ensure
      ActiveRecord::Base.logger = nil
    end
  end
end
