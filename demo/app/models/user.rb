# frozen_string_literal: true

class User < ActiveRecord::Base
  has_many :ratings
  has_many :movies, through: :ratings

  acts_as_recommendable :movies, through: :ratings, score: :stars
end
