# frozen_string_literal: true

require_relative "recommendable/version"
require_relative "recommendable/errors"
require_relative "recommendable/extension"

# Similar items, similar users and recommendations. Dataset needs no Rails; the macro joins ActiveRecord if it is there.
module Recommendable
  Dir.glob("*.rb", base: "#{__dir__}/recommendable").each do |file|
    name = File.basename(file, ".rb")
    next if %w[version errors extension railtie].include?(name)

    autoload name.split("_").map(&:capitalize).join, "#{__dir__}/recommendable/#{name}"
  end

  class << self
    def config = @config ||= Configuration.new

    def configure = yield(config)

    # Rebuilds every recommender, or those of one model, or one of them. Returns the builds.
    def recompute(model = nil, name = nil, tenant: Tenancy::ALL, reporter: Reporters::Quiet.new)
      Recompute.all(Registry.select(model, name), tenant:, reporter:)
    end

    # The active builds.
    def status = Status.all.filter_map(&:active)
  end
end

ActiveSupport.on_load(:active_record) { include Recommendable::Macro } if defined?(ActiveSupport.on_load)
require_relative "recommendable/railtie" if defined?(Rails::Railtie)
