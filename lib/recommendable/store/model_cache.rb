# frozen_string_literal: true

module Recommendable
  class Store
    # The models that this process has used. Each is kept under its build's random token, since an id could
    # come back after a rollback.
    module ModelCache
      MOST = 200

      Entry = Struct.new(:token, :value)

      @entries = {}
      @lock = Mutex.new

      # A slot holds one model, so a new build's replaces the old. The least recently used slot goes first.
      def self.fetch(slot, token)
        entry = @lock.synchronize { @entries.delete(slot) }
        entry = Entry.new(token, yield) unless entry&.token == token
        @lock.synchronize do
          @entries[slot] = entry
          @entries.shift if @entries.size > MOST
        end
        entry.value
      end
    end
  end
end
