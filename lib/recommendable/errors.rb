# frozen_string_literal: true

module Recommendable
  class Error < StandardError; end

  # An option, a setting or an argument is wrong, or does not fit the schema.
  class OptionError < Error; end

  # Ratings cannot be understood.
  class InputError < Error; end

  # Input is past a stated limit.
  class LimitError < InputError; end

  # A stored list is damaged, or comes from a newer version of the gem.
  class FormatError < Error; end

  # The gem's tables are missing.
  class NotInstalledError < Error; end

  # A recompute would lose most of the ratings or tenants of the build that is serving.
  class LossError < Error; end

  # Another process is recomputing the same recommender.
  class BusyError < Error; end
end
