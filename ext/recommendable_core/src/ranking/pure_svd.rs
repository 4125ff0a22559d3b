//! `:svd`: a user's weights, projected onto the ratings' leading directions and back (Cremonesi and others, 2010).

use pulp::Scalar;
use serde::{Deserialize, Serialize};

use super::options::Options;
use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::algebra::factors::Factors;
use crate::algebra::vectors::{add_scaled, dot};
use crate::dataset::{Dataset, Side};
use crate::embedding::{self, Effort, Svd};
use crate::lists::Neighbor;
use crate::{Progress, Result};

#[derive(Serialize, Deserialize)]
pub struct PureSvd {
    directions: Factors,
}

impl PureSvd {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        let counts = dataset.counts(Side::Items);
        let rated = |counts: &[u32]| counts.iter().filter(|&&count| count > 0).count();
        // With as many factors as the ratings have, the way back would lead to the user's own items alone.
        let most = rated(&counts).min(rated(&dataset.counts(Side::Users))).div_ceil(4).max(1);
        let settings = embedding::Options {
            factors: options.factors.min(most),
            damped: false,
            min_ratings: options.item_similarity.min_overlap,
            seed: 1,
            simd: options.item_similarity.simd,
            memory_limit: options.item_similarity.memory_limit,
        };
        let weight = |score| options.scale.weight(score);
        let mut directions = Svd::fit(dataset, weight, Effort::ACCURATE, &settings, progress)?.into_directions()?;
        directions.clear_rows(&counts, settings.min_ratings);
        Ok(Self { directions })
    }
}

impl Scorer for PureSvd {
    fn scores(&self, taste: &Taste, _: &dyn Shelf) -> Result<Vec<Neighbor>> {
        let mut user = vec![0.0; self.directions.width];
        for (&item, &weight) in taste.items.iter().zip(&taste.weights) {
            add_scaled(Scalar, &mut user, weight, self.directions.row(item));
        }
        Ok(self.directions.scores(&user))
    }

    fn shares(&self, taste: &Taste, item: u32, _: &dyn Shelf) -> Result<Vec<f32>> {
        let share = |(&own, weight)| weight * dot(Scalar, self.directions.row(own), self.directions.row(item));
        Ok(taste.items.iter().zip(&taste.weights).map(share).collect())
    }
}
