# frozen_string_literal: true

module Recommendable
  VERSION = "0.3.0"
end
