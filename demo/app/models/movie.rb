# frozen_string_literal: true

class Movie < ActiveRecord::Base
  has_many :ratings
end
