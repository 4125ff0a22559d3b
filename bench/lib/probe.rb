# frozen_string_literal: true

require_relative "app"

# A recommender that learns from the even or the odd users in turn, and what a few users, who always count, get from it.
module Probe
  USERS = (1..8)

  class << self
    attr_accessor :half

    def lists(id)
      user, book = User.find(id), Book.find(id)
      [user.recommended_books.ids, book.similar_books.ids, user.predicted_ratings(Book.first(5)).values]
    end
  end
end

Probe.half = 0
User.acts_as_recommendable :books, score: :stars, min_overlap: 1, neighbors: 10, predictors: 10,
                                   build: %i[similar_items recommendations predictions],
                                   scope: -> { where("user_id <= 8 OR user_id % 2 = ?", Probe.half) }
