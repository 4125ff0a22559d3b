# frozen_string_literal: true

module Recommendable
  VERSION = "0.1.0"
end
