//! `:svd`: a user's weights, projected onto the ratings' leading directions and back (Cremonesi and others, 2010).

use pulp::Scalar;

use crate::algebra::factors::Factors;
use crate::algebra::vectors::{add_scaled, dot};
use crate::dataset::{Dataset, Side};
use crate::embedding::{self, Effort, Svd};
use crate::lists::Neighbor;
use crate::ranking::list_source::ListSource;
use crate::ranking::options::Options;
use crate::ranking::scorer::{Assessment, Scorer, Taste};
use crate::{Progress, Result};

pub struct PureSvd {
    pub directions: Factors,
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
    fn assess<'a>(&'a self, taste: &'a Taste, _source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        Ok(Box::new(Projection { directions: &self.directions, taste }))
    }
}

struct Projection<'a> {
    directions: &'a Factors,
    taste: &'a Taste<'a>,
}

impl Assessment for Projection<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        let mut user = vec![0.0; self.directions.width];
        for (item, weight) in self.taste.weighted_items() {
            add_scaled(Scalar, &mut user, weight, self.directions.row(item));
        }
        self.directions.scores(&user)
    }

    fn shares(&self, item: u32) -> Vec<f32> {
        let direction = self.directions.row(item);
        let share = |(own, weight)| weight * dot(Scalar, self.directions.row(own), direction);
        self.taste.weighted_items().map(share).collect()
    }
}
