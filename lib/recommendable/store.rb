# frozen_string_literal: true

require_relative "store/builds"
require_relative "store/claim"
require_relative "store/lease"
require_relative "store/lists"
require_relative "store/models"

module Recommendable
  # What is kept for one recommender and tenant, in two tables on the connection of the model with the macro.
  class Store
    # Names the gem's statements in the log.
    LABEL = "Recommendable"
    MISSING_TABLE = /recommendable_(builds|lists).*(does not|doesn't) exist|no such table: .*recommendable_/

    ATTEMPTS = 5

    # Every store in a model's database, if that has the gem's tables.
    def self.all(model)
      store = new(model, "", "")
      store.write { |connection| connection.data_source_exists?(store.table(:builds)) } ? store.write { store.where } : []
    rescue ActiveRecord::ConnectionNotEstablished
      []
    end

    attr_reader :name, :tenant

    def initialize(model, name, tenant)
      @model = model
      @name = name
      @tenant = tenant
    end

    def builds = Builds.new(self)

    def lists = Lists.new(self)

    def models = Models.new(self)

    # Yields the active build's token, and again if that build is replaced meanwhile. Returns nil if there is none.
    def consistently
      attempts = 0
      begin
        builds.active_token&.then { yield _1 }
      rescue Lists::Replaced
        (attempts += 1) < ATTEMPTS ? retry : raise
      end
    end

    # The stores of this recommender that hold a build, for any tenant.
    def siblings = write { where(recommender: name) }

    # Those of other recommenders, for this tenant.
    def others = where(tenant:).reject { |store| store.name == name }

    def where(**conditions)
      rows = read do |connection|
        tests = conditions.map { |column, value| "WHERE #{column} = #{connection.quote(value)}" }
        connection.select_rows("SELECT DISTINCT recommender, tenant FROM #{table(:builds)} #{tests.join}", LABEL)
      end
      rows.sort.map { |recommender, tenant| Store.new(@model, recommender, tenant) }
    end

    # Tells this store from all others in the process.
    def slot = [name, tenant, @model.current_shard]

    def to_s = tenant.empty? ? name : "#{name} (tenant #{tenant})"

    def table(name)
      "#{ActiveRecord::Base.table_name_prefix}recommendable_#{name}#{ActiveRecord::Base.table_name_suffix}"
    end

    # Past the query cache, which would hold on to a build that another process has replaced.
    def read(&use)
      Adapters.uncached(@model, &use)
    rescue ActiveRecord::StatementInvalid => e
      raise unless e.message.match?(MISSING_TABLE)

      raise NotInstalledError, "the tables of recommendable are missing from #{@model.name}'s database. " \
                               "Run bin/rails generate recommendable:install && bin/rails db:migrate"
    end

    # Connects to the primary, whatever role the caller is in.
    def write(&use) = ActiveRecord::Base.connected_to(role: ActiveRecord.writing_role) { read(&use) }

    # A savepoint, if the caller has a transaction open.
    def transaction
      failure = nil
      write do |connection|
        connection.transaction(requires_new: true) do
          yield connection
        rescue ActiveRecord::StatementInvalid => e
          raise failure = e
        end
      end
    rescue ActiveRecord::StatementInvalid => e
      # On a full disk SQLite rolls back by itself, and the error of a second rollback would hide why.
      raise failure || e
    end
  end
end
