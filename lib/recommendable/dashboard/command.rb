# frozen_string_literal: true

require "shellwords"

module Recommendable
  module Dashboard
    # The command that runs a rake task for one target. In a sentence it stands between backticks.
    class Command
      def initialize(target, task, *settings)
        @target = target
        @task = task
        @settings = settings
      end

      def to_s = "`#{["bin/rails", "recommendable:#{@task}", *recommender, *tenant, *@settings].join(" ")}`"

      private

      def recommender
        "RECOMMENDER=#{escape(@target.definition.name)}" if Definition::Registry.all.many?
      end

      def tenant
        "TENANT=#{escape(@target.store.tenant)}" if @target.tenancy.column
      end

      def escape(word) = Shellwords.escape(word)
    end
  end
end
