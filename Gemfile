# frozen_string_literal: true

source "https://rubygems.org"

gemspec

gem "activejob", ">= 7.2"
gem "activerecord", ">= 7.2"
gem "puma"
gem "railties", ">= 7.2"
gem "sidekiq"

gem "mysql2"
gem "pg"
gem "sqlite3"

gem "rake"
gem "rake-compiler"
gem "rbs"
gem "rspec"
gem "rubocop"
gem "selenium-webdriver"
