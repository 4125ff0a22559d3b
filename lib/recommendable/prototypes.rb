# frozen_string_literal: true

module Recommendable
  # The +prototypes:+ option: a few users who stand for all.
  module Prototypes
    # What is popular is still counted among all.
    def self.fit(model, dataset, settings, &progress)
      from(dataset, settings) { model.fit(_1, Options.native(settings.merge(whole: dataset)), &progress) }
    end

    # Yields the ratings to learn from.
    def self.from(dataset, settings)
      subset = dataset.prototypes(Options.native(settings)) if settings[:prototypes]
      yield subset || dataset
    ensure
      subset&.release
    end
  end
end
