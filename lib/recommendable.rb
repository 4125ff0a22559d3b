# frozen_string_literal: true

require "zeitwerk"

require_relative "recommendable/version"
require_relative "recommendable/errors"
require_relative "recommendable/extension"

# Zeitwerk would make these folders' modules from within Kernel#require, which Bundler may replace later.
module Recommendable
  %i[Fitting SqlEngine Relation Operations Dashboard].each { |name| const_set(name, Module.new) }
end

loader = Zeitwerk::Loader.for_gem(warn_on_extra_files: false)
gem_folder = "#{__dir__}/recommendable"
loader.inflector.inflect("mysql" => "MySQL", "postgresql" => "PostgreSQL", "sqlite" => "SQLite")
loader.collapse(%w[plain compat jobs].map { |folder| "#{gem_folder}/#{folder}" })
loader.ignore("#{__dir__}/generators", "#{gem_folder}/[0-9]*")
loader.ignore(%w[version errors extension hooks railtie].map { |file| "#{gem_folder}/#{file}.rb" })
# Most of the gem needs ActiveRecord, ActiveJob or ActionPack, which an app may not have.
loader.do_not_eager_load(gem_folder)
loader.setup

# Similar items, similar users and recommendations: for ActiveRecord through the macro, and for plain
# Ruby through Dataset.
module Recommendable
  class << self
    def config = @config ||= Configuration.new

    def configure = yield(config)

    # Rebuilds every recommender, or those of one model, or one of them. Returns the builds.
    def recompute(model = nil, name = nil, **options)
      Recompute::Run.new(model, name, **options).recompute
    end

    # Scores a model on ratings that it was not shown: those of +test+, or a share of a Dataset's or of a
    # recommender's. Yields each list that it scores.
    def evaluate(source = nil, name = nil, train: nil, test: nil, tenant: nil, **options, &on_list)
      return Dataset.evaluate(train:, test:, **options, &on_list) if train || test

      experiment(source, name, tenant, options).evaluate(&on_list)
    end

    def tune(source = nil, name = nil, tenant: nil, **options, &on_trial)
      experiment = experiment(source, name, tenant, options.except(:budget))
      experiment.tune(**options.slice(:budget), &on_trial)
    end

    # A string that changes with each build. It is nil until there is one.
    def cache_version(model = nil, name = nil, tenant: nil)
      Target.named(model, name, tenant:).store.builds.active_token
    end

    # The active builds.
    def status = Operations::StatusReport.all.filter_map(&:active)

    private

    def experiment(source, name, tenant, options)
      return source.experiment(options) if source.is_a?(Dataset)

      Operations::TargetExperiment.new(Target.named(source, name, tenant:), options)
    end
  end
end

require_relative "recommendable/hooks"
