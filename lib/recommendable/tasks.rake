# frozen_string_literal: true

namespace :recommendable do
  task models: :environment do
    Rails.autoloaders.main.eager_load
    next if Recommendable::Registry.all.any? || Recommendable::Leftover.all.any?

    abort "No model calls acts_as_recommendable."
  end

  {
    recompute: "Rebuild every recommender from the current ratings (MODEL=User RECOMMENDER=books TENANT=7 FORCE=1)",
    prepare: "Build only what is missing, or was built with other options: for a release step",
    status: "Show each recommender's active build, and any that is running or has failed",
    evaluate: "Score on held-out ratings (SPLIT=random|time HOLDOUT=0.2 K=10 RELEVANT=all|liked SEED=1)",
    tune: "Look for better options, and print the macro line (BUDGET=120 seconds, and the settings of evaluate)",
    export: "Write (record, neighbor, score) rows to FILE=similar.csv or TABLE=name (PART=similar_items|similar_users)"
  }.each do |name, description|
    desc description
    task(name => :models) { Recommendable::Tasks.new(ENV).run(name) }
  end
end
