# frozen_string_literal: true

module Recommendable
  class Definition
    # One column of the items, or of an association of theirs, that says what they are.
    ContentField = Struct.new(:kind, :name, :from, :weight, keyword_init: true)
  end
end
