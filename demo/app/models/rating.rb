# frozen_string_literal: true

class Rating < ActiveRecord::Base
  belongs_to :user
  belongs_to :movie
end
