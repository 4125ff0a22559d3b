# frozen_string_literal: true

Rails.application.routes.draw do
  mount Recommendable::Engine, at: "/recommendable"
  root to: redirect("/recommendable")
end
