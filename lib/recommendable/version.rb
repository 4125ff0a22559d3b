# frozen_string_literal: true

module Recommendable
  VERSION = "0.2.0"
end
