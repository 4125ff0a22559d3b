# frozen_string_literal: true

namespace :recommendable do
  task models: :environment do
    Rails.autoloaders.main.eager_load
    abort "No model calls acts_as_recommendable." if Recommendable::Registry.all.empty?
  end

  desc "Rebuild every recommender from the current ratings (MODEL=User, RECOMMENDER=books and TENANT=7 narrow it)"
  task recompute: :models do
    Recommendable::Tasks.new(ENV).recompute
  end

  desc "Show each recommender's active build, and any that is running or has failed"
  task status: :models do
    Recommendable::Tasks.new(ENV).status
  end
end
