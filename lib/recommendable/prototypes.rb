# frozen_string_literal: true

module Recommendable
  # The +prototypes:+ option: a few users who stand for all.
  module Prototypes
    # Yields the ratings to learn from.
    def self.from(dataset, settings)
      subset = dataset.prototypes(Options.native(settings)) if settings[:prototypes]
      yield subset || dataset
    ensure
      subset&.release
    end
  end
end
