# frozen_string_literal: true

require_relative "recommendable/version"
require_relative "recommendable/errors"
require_relative "recommendable/extension"
require_relative "recommendable/check"
require_relative "recommendable/configuration"
require_relative "recommendable/options"
require_relative "recommendable/lists"
require_relative "recommendable/dataset"

# Similar items, similar users and recommendations. What is loaded here needs no Rails.
module Recommendable
  class << self
    def config = @config ||= Configuration.new

    def configure = yield(config)
  end
end
