# frozen_string_literal: true

class CreateMovieRatings < ActiveRecord::Migration[7.2]
  def change
    create_table :users
    create_table(:movies) { |t| t.string :title }
    create_table :ratings do |t|
      t.references :user
      t.references :movie
      t.float :stars
      t.datetime :created_at
    end
  end
end
