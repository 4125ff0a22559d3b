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
    def recompute(model = nil, name = nil, tenant: Tenancy::ALL, force: false, reporter: Reporters::Quiet.new)
      Recompute.all(model, name, tenant:, force:, reporter:)
    end

    # Scores a model on ratings that it was not shown: those of +test+, or a share of a Dataset's or a recommender's.
    def evaluate(source = nil, name = nil, train: nil, test: nil, tenant: nil, **options)
      return Experiment.evaluate_pair(train, test, options) if train || test

      Experiment.on(source, name, tenant, options).evaluate
    end

    def tune(source = nil, name = nil, tenant: nil, **options, &on_trial)
      Experiment.on(source, name, tenant, options.except(:budget)).tune(**options.slice(:budget), &on_trial)
    end

    # For the keys of fragment caches: it changes with each build. Nil until there is one.
    def cache_version(model = nil, name = nil, tenant: nil)
      recommender = Registry.one(model, name)
      recommender.store(recommender.tenancy.of(nil, tenant)).builds.active_token
    end

    # The active builds.
    def status = Status.all.filter_map(&:active)
  end
end

ActiveSupport.on_load(:active_record) { include Recommendable::Macro } if defined?(ActiveSupport.on_load)
require_relative "recommendable/railtie" if defined?(Rails::Railtie)
