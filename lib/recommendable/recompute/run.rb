# frozen_string_literal: true

module Recommendable
  class Recompute
    # One call of the task, the job or Recommendable.recompute, over every target that it names.
    class Run
      def initialize(model, name, tenant: Target::ALL_TENANTS, force: false, reporter: SilentReporter.new)
        @definitions = Definition::Registry.select(model, name)
        @everything = model.nil? && name.nil?
        @tenant = tenant
        @force = force
        @reporter = reporter
      end

      # Returns the builds. A block takes each target over, in place of a recompute in this process.
      def recompute(&build)
        builds = each_target(&(build || method(:build)))
        clean_up if @tenant.equal?(Target::ALL_TENANTS)
        builds
      end

      # Builds only what is missing or outdated, and deletes no other build.
      def prepare
        each_target do |target|
          outdated?(target) ? build(target) : @reporter.up_to_date(target)
        end
      end

      def several_targets? = Target.each(@definitions, tenant: @tenant, on_error: proc {}).many?

      private

      # One failure does not hold up the others. The first is raised at the end.
      def each_target
        errors = []
        on_error = lambda do |subject, error|
          @reporter.failed(subject, error)
          errors << error
        end

        results = Target.each(@definitions, tenant: @tenant, on_error:).map do |target|
          yield target
        rescue StandardError => e
          on_error.call(target, e)
        end
        errors.any? ? raise(errors.first) : results
      end

      def build(target) = Recompute.new(target, reporter: @reporter, force: @force).run

      def outdated?(target)
        build = target.store.builds.active
        return true if build.nil? || build.format_version < Native::FORMAT_VERSION

        target.fingerprint.changes_since(build).any?
      end

      def clean_up
        cleanup = Cleanup.new(force: @force)
        @definitions.each do |definition|
          Database::Shards.each(definition.model) { cleanup.vanished_tenants(definition) }
        end
        # A renamed recommender is served by its leftovers until it has builds of its own.
        cleanup.leftovers if @everything && all_built?
      end

      def all_built? = Target.each(@definitions).all? { |target| target.store.builds.active_token }
    end
  end
end
