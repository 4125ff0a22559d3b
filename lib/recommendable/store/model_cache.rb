# frozen_string_literal: true

module Recommendable
  class Store
    # The models that this process has loaded. Each is kept under its build's random token, since an id could
    # come back after a rollback, and is freed as soon as it has been dropped and its last reader is done.
    class ModelCache
      # What a model's build and its Ruby objects take beside it.
      ENTRY_BYTES = 10_000
      # Seconds after which a build counts as replaced on every replica, if only another has been read.
      PATIENCE = 60

      # The place of one part of one store.
      Slot = Struct.new(:recommender, :part, :store, keyword_init: true) do
        # It is the same for all tenants.
        def family = [recommender, part]
      end

      Entry = Struct.new(:model, :build, :bytes, :roles, :readers, :read_at, keyword_init: true)

      def initialize
        # The slot that was read last is the last.
        @slots = {}
        @bytes = 0
        @latest = {}
        @lock = Mutex.new
        @turns = Array.new(16) { Mutex.new }
      end

      # Yields the Entry of a build. If there is none, one thread asks the +loader+ while the others wait.
      # +role+ tells a replica, which may be a build behind, from the primary.
      def with(slot, token, role:, loader:)
        entry = take(slot, token, role)
        entry ||= @turns[slot.hash % @turns.size].synchronize do
          take(slot, token, role) || load(slot, token, role, loader)
        end
        yield entry
      ensure
        @lock.synchronize { let_go(entry) } if entry
      end

      private

      def take(slot, token, role)
        @lock.synchronize do
          entry = entries(slot).find { |own| own.build.token == token }
          next unless entry

          keep(slot) { |other| other.equal?(entry) || now - other.read_at < PATIENCE }
          hand_out(slot, entry, role)
        end
      end

      # The old model goes first, so that a process does not hold both.
      def load(slot, token, role, loader)
        build = loader.build(token)
        @lock.synchronize do
          needed = entries(slot).select { |other| other.build.id > build.id || other.roles != [role] }
          latest = needed.max_by(&:read_at)
          keep(slot) { |other| other.equal?(latest) }
        end

        model = loader.model(slot.part, token)
        # The cache counts as one of the readers.
        entry = Entry.new(model:, build:, bytes: ENTRY_BYTES + (model&.bytesize || 0), roles: [], readers: 1)
        @lock.synchronize { add(slot, entry, role) }
      end

      def add(slot, entry, role)
        @slots[slot] = [*entries(slot), entry]
        @bytes += entry.bytes
        hand_out(slot, entry, role)
        shrink
        entry
      end

      def hand_out(slot, entry, role)
        @slots[slot] = @slots.delete(slot)
        @latest[slot.family] = slot
        entry.roles |= [role]
        entry.readers += 1
        entry.read_at = now
        entry
      end

      # Each family keeps a model, or else one that is over the limit would be loaded for every read.
      def shrink
        @slots.each_key do |slot|
          break if @bytes <= Recommendable.config.cache_limit

          keep(slot) { false } unless @latest[slot.family] == slot
        end
      end

      # Drops the slot's other entries.
      def keep(slot, &wanted)
        kept, dropped = entries(slot).partition(&wanted)
        kept.empty? ? @slots.delete(slot) : @slots[slot] = kept
        @bytes -= dropped.sum(&:bytes)
        dropped.each { |entry| let_go(entry) }
      end

      def let_go(entry)
        entry.readers -= 1
        entry.model&.release if entry.readers.zero?
      end

      def entries(slot) = @slots.fetch(slot, [])

      def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    end
  end
end
