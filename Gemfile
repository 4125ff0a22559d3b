# frozen_string_literal: true

source "https://rubygems.org"

gemspec

rails = ENV.fetch("RAILS_VERSION", ">= 7.2")

gem "activejob", rails
gem "activerecord", rails
gem "puma"
gem "railties", rails
gem "sidekiq"

gem ENV.fetch("MYSQL_ADAPTER", "mysql2")
gem "pg"
gem "sqlite3"

gem "rake"
gem "rake-compiler"
gem "rbs"
gem "rspec"
gem "rubocop"
gem "selenium-webdriver"
