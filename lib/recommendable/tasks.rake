# frozen_string_literal: true

namespace :recommendable do
  task models: :environment do
    Rails.autoloaders.main.eager_load
  end

  descriptions = {
    recompute: "Rebuild every recommender (MODEL=User RECOMMENDER=books TENANT=7 FORCE=1)",
    prepare: "Build only what is missing or outdated, for a release step",
    status: "Show each recommender's active build, and any that is running or has failed",
    evaluate: "Score on held-out ratings (SPLIT=random|time HOLDOUT=0.2 K=10 RELEVANT=all|liked SEED=1)",
    tune: "Look for better options, and print the macro line (BUDGET=120, and the settings of evaluate)",
    export: "Write lists to FILE=lists.csv or TABLE=name (PART=similar_items|similar_users|recommendations)"
  }

  descriptions.each do |name, description|
    desc description
    task(name => :models) { Recommendable::Operations::Tasks.new(ENV).run(name) }
  end
end
