# frozen_string_literal: true

module Recommendable
  # What is kept for one recommender and tenant, in two tables on the connection of the model with the macro.
  class Store
    ATTEMPTS = 5

    # Every store in a model's database, if that has the gem's tables.
    def self.all(model)
      tables = Tables.new(model)
      tables.exist? ? new(model, "", "").others : []
    rescue ActiveRecord::ConnectionNotEstablished
      []
    end

    attr_reader :model, :name, :tenant, :tables

    def initialize(model, name, tenant)
      @model = model
      @name = name
      @tenant = tenant
      @tables = Tables.new(model)
    end

    def builds = Builds.new(self)

    def lists = ListRows.new(self)

    def models = Models.new(self)

    # Yields the active build's token, and again if that build is replaced meanwhile. Returns nil if there
    # is none.
    def consistently
      attempts = 0
      begin
        token = builds.active_token
        yield token if token
      rescue ListRows::Replaced
        attempts += 1
        attempts < ATTEMPTS ? retry : raise
      end
    end

    # The stores of this recommender that hold a build, for any tenant.
    def siblings = tables.write { others(recommender: name) }

    # The stores in the same database that hold a build, and have these values in their columns.
    def others(**values)
      owners = tables.read do |connection|
        condition = ["1 = 1", *tables.pairs(connection, values)].join(" AND ")
        sql = "SELECT DISTINCT recommender, tenant FROM #{tables.builds} WHERE #{condition}"
        connection.select_rows(sql, Tables::LABEL)
      end
      owners.sort.map { |recommender, tenant| Store.new(@model, recommender, tenant) }
    end

    # Tells this store from all others in the process.
    def slot = [name, tenant, @model.current_shard, Database.adapter_of(@model).namespace]

    def role = @model.current_role

    def to_s = tenant.empty? ? name : "#{name} (tenant #{tenant})"
  end
end
