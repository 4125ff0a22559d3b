# frozen_string_literal: true

module Recommendable
  class Store
    # The lists of rankers that this process has fetched. A build's lists never change, and most users have
    # rated the same popular items, so most reads find all that they need here.
    class ListCache
      # It may take this part of +config.cache_limit+, beside the models.
      SHARE = 8
      # What Ruby takes for a list, beside its bytes.
      LIST_BYTES = 100

      # The lists of one build, by owner. An owner that has no list has nil.
      Shelf = Struct.new(:token, :lists, :bytes)

      def initialize
        @shelves = {}
        @bytes = 0
        @lock = Mutex.new
      end

      # Returns the list of each owner, from the build with +token+. A +place+ is one kind of list in one
      # store. The block is given the owners that are missing, and returns their lists.
      def fetch(place, token, owners)
        lists = @lock.synchronize { shelf(place, token).lists.slice(*owners) }
        if lists.size < owners.size
          missing = owners - lists.keys
          fetched = missing.zip(yield(missing)).to_h
          @lock.synchronize { add(place, token, fetched) }
          lists.merge!(fetched)
        end
        lists.values_at(*owners)
      end

      private

      # Another build's lists give way.
      def shelf(place, token)
        shelf = @shelves[place]
        return shelf if shelf&.token == token

        @bytes -= shelf.bytes if shelf
        @shelves[place] = Shelf.new(token, {}, 0)
      end

      # Once it is full, it starts again. That costs a few fetches, and spares every read the bookkeeping of
      # which lists are in use.
      def add(place, token, lists)
        bytes = lists.sum { |_owner, list| LIST_BYTES + list.to_s.bytesize }
        return if bytes > room

        clear if @bytes + bytes > room
        shelf = shelf(place, token)
        shelf.lists.merge!(lists)
        shelf.bytes += bytes
        @bytes += bytes
      end

      def clear
        @shelves.clear
        @bytes = 0
      end

      def room = Recommendable.config.cache_limit / SHARE
    end
  end
end
