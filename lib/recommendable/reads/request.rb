# frozen_string_literal: true

module Recommendable
  module Reads
    # What a caller asks of a list: among:, exclude:, include_seen: and fallback:.
    class Request
      # +only+ names the options that this kind of list takes, if it does not take all.
      def initialize(entity, given, only: nil, **defaults)
        @entity = entity
        @options = Options.with_defaults({ **defaults, **Options.check(given, :request, only:) }, :request)
        # A relation waits until the list is loaded.
        @exclude = given[:exclude]
        excluded unless entity.query?(@exclude)
      end

      def fallback? = @options[:fallback]

      def narrow(scope) = @options[:among].nil? ? scope : @entity.narrow(scope, @options[:among])

      def excluded = @excluded ||= @entity.keys_of(@exclude)

      def to_native(also_exclude: [])
        { **@options.slice(:include_seen, :fallback), exclude: excluded + also_exclude }
      end
    end
  end
end
