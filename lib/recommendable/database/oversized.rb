# frozen_string_literal: true

module Recommendable
  module Database
    # A batch took too long or was cut short, and a smaller one may do.
    class Oversized < Error; end
  end
end
