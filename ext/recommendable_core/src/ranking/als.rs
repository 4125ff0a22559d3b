//! `:als`: implicit alternating least squares (Hu, Koren and Volinsky, 2008). Only the items' vectors are kept.

use super::options::Options;
use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::algebra::implicit_als::{Confidence, ImplicitAls as Als};
use crate::algebra::least_squares::Problem;
use crate::algebra::rating_matrices::RatingMatrices;
use crate::algebra::vectors::dot;
use crate::dataset::Dataset;
use crate::lists::Neighbor;
use pulp::Scalar;

use crate::{Progress, Result};

impl Als {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        let likes = RatingMatrices::new(
            dataset,
            options.factors,
            |score| (options.scale.steps(score) > 0).then(|| options.scale.weight(score) as f32),
            options.item_similarity.memory_limit,
            progress,
        )?;
        // On little data, strong regularization would shrink every vector to nothing.
        let derived = (0.15 * (likes.by_user.nnz() as f32).sqrt()).clamp(0.1, 40.0);
        let problem = Confidence {
            gram: Vec::new(),
            regularization: options.regularization.unwrap_or(derived),
            boost: options.confidence,
        };
        progress.expect(2 * options.iterations as u64);
        let mut als = Self::alternate(
            &likes,
            problem,
            options.factors,
            options.iterations,
            options.item_similarity.simd,
            progress,
        )?;

        // There are no pairs here, but an item with too few likes could be in none.
        als.items.clear_rows(&likes.item_counts(), options.item_similarity.min_overlap);
        Ok(als)
    }

    /// The user's vector, or with a `target` the solution for that instead. Dislikes are left out.
    fn solve(&self, taste: &Taste, target: Option<&[f32]>) -> Vec<f32> {
        let likes = taste.items.iter().copied().zip(taste.weights.iter().copied()).filter(|like| like.1 > 0.0);
        let (items, weights): (Vec<_>, Vec<_>) = likes.unzip();
        let mut vector = vec![0.0; self.items.width];
        self.items.fold_in(&mut vector, (&items, &weights), &self.problem, target);
        vector
    }
}

impl Scorer for Als {
    fn scores(&self, taste: &Taste, _: &dyn Shelf) -> Result<Vec<Neighbor>> {
        Ok(self.items.scores(&self.solve(taste, None)))
    }

    /// The score is vᵀA⁻¹ Σ b·vᵢ, which is a sum over the user's items i.
    fn shares(&self, taste: &Taste, item: u32, _: &dyn Shelf) -> Result<Vec<f32>> {
        let solved = self.solve(taste, Some(self.items.row(item)));
        let share = |(&own, &weight): (&u32, &f32)| match weight > 0.0 {
            true => self.problem.terms(weight).1 * dot(Scalar, self.items.row(own), &solved),
            false => 0.0,
        };
        Ok(taste.items.iter().zip(&taste.weights).map(share).collect())
    }
}
