# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Whether a target is well, whether readers are served, and what to run if not.
    class Health
      # Even a weekly schedule has missed a run by then.
      OLD = 14 * 86_400

      # The first that holds is the state. Each has a headline and a tone.
      STATES = {
        stalled: ["A recompute has stalled", :bad],
        dead: ["A recompute has died", :bad],
        first: ["The first build is under way", :busy],
        running: ["A recompute is under way", :busy],
        damaged: ["The build cannot be read", :bad],
        failed: ["The last recompute failed", :bad],
        changed: ["The options have changed", :warn],
        unbuilt: ["Never built", :warn],
        empty: ["The build has no ratings", :warn],
        old: ["The build is old", :warn],
        healthy: ["Healthy", :good]
      }.freeze

      # What has to be put right before another recompute, by the class of the last one's error.
      REMEDIES = {
        "Recommendable::LossError" => "Restore the missing rows",
        "Recommendable::OptionError" => "Correct the macro's options",
        "Recommendable::LimitError" => "Raise the limit that the error names"
      }.freeze

      attr_reader :state

      delegate :target, :active, :running, :failed, to: :@status, private: true

      # +damage+ says why the build's model cannot be loaded, if it cannot.
      def initialize(status, damage: nil)
        @status = status
        @damage = damage
        @change = status.change
        @earlier = earlier_store unless active
        @state = running ? running_state : resting_state
      end

      def headline = STATES.fetch(state).first

      def tone = STATES.fetch(state).last

      def sentences
        [@status.underway, heartbeat, @status.failure, @change, @damage || serving, remark].compact
      end

      # How far a recompute is, if it is alive.
      def fraction
        running.fraction if tone == :busy
      end

      def next_step
        case state
        in :first | :running | :healthy then nil
        in :stalled then "See that the job workers are running. If the jobs are lost, run #{recompute}"
        in :failed then after_failure
        in :changed then "Run #{Command.new(target, :prepare)}"
        in :empty then "Once there are ratings, run #{recompute}"
        in :old then "See that a recompute is scheduled, and run #{recompute}"
        in :dead | :damaged | :unbuilt then "Run #{recompute}"
        end
      end

      # What to say in place of a list, while there is no build.
      def waiting
        return "The first build is under way. This fills in when it ends." if state == :first

        "There is no build yet. #{next_step}"
      end

      private

      def running_state
        return running.tasks.any? ? :stalled : :dead if Store::Lease.abandoned?(running)

        active ? :running : :first
      end

      def resting_state
        return :damaged if @damage
        return :failed if failed
        return :changed if @change
        return :unbuilt unless active
        return :empty if active.empty?

        old? ? :old : :healthy
      end

      def old? = active.finished_at < Time.now - OLD

      def earlier_store
        target.predecessor.store_for(target.schema.items)
      rescue OptionError
        # The status already gives this error as its change.
        nil
      end

      # A process on another machine counts as alive until it has been silent for minutes.
      def heartbeat
        "It last reported #{Wording.ago(running.updated_at)}" if tone == :busy
      end

      def serving
        return "No build serves, so every list is empty" unless active || @earlier
        return unless active

        still = " still" if running || failed
        "The build from #{Wording.ago(active.finished_at)} is#{still} serving"
      end

      def remark
        "It knows nothing of the items that were first rated since then" if active && old?
      end

      def after_failure
        kind = failed.error.to_s[/\A\S+(?=: )/]
        step = "#{REMEDIES.fetch(kind, "Put the cause right")}, and run #{recompute}"
        return step unless kind == LossError.name

        "#{step}. If the loss is meant, run #{recompute("FORCE=1")}"
      end

      def recompute(*settings) = Command.new(target, :recompute, *settings)
    end
  end
end
