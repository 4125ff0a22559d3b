# frozen_string_literal: true

require "csv"
require "json"
require "logger"
require "tmpdir"
require "zlib"
require "active_record"
require "active_record/base"
require "active_support/time"
require "recommendable"

# As in Rails, so that the specs do not depend on the machine having a locale.
Encoding.default_external = Encoding::UTF_8

Dir.glob("#{__dir__}/support/*.rb").each { require _1 }

RSpec.configure do |config|
  config.disable_monkey_patching!
  config.order = :random
  config.filter_run_excluding :slow unless ENV["SLOW"]
  config.extend Databases::Groups
  config.include Matchers

  config.after do
    Recommendable::Definition::Registry.remove
    Recommendable.instance_variable_set(:@config, nil)
  end

  config.after(:suite) { Databases.missing.each { puts "\nSkipped #{_1}: no server. Run bin/with-servers bin/test" } }
end
