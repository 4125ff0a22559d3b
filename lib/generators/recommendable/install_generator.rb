# frozen_string_literal: true

require "rails/generators"
require "rails/generators/active_record"

module Recommendable
  # bin/rails generate recommendable:install
  class InstallGenerator < Rails::Generators::Base
    include ActiveRecord::Generators::Migration

    desc "Adds the migration that creates the two tables of recommendable."
    source_root File.expand_path("templates", __dir__)
    class_option :database, type: :string, aliases: "--db", desc: "The database of the model with the macro"

    def copy_migration
      migration_template "migration.rb.tt", File.join(db_migrate_path, "create_recommendable_tables.rb")
    end
  end
end
