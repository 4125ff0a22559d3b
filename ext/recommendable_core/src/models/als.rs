//! `:als`: implicit alternating least squares (Hu, Koren and Volinsky, 2008). Only the items' vectors are kept.

use pulp::Scalar;
use serde::{Deserialize, Serialize};

use super::ranker::{Scorer, Taste};
use super::{Options, Shelf};
use crate::algebra::factors::{Factors, Matrix, matrices, row_counts};
use crate::algebra::least_squares::Problem;
use crate::algebra::vectors::dot;
use crate::dataset::Dataset;
use crate::lists::Neighbor;
use crate::simd::Simd;
use crate::{Progress, Result};

#[derive(Serialize, Deserialize)]
pub struct Als {
    items: Factors,
    problem: Confidence,
}

/// Every pair pulls toward 0 with a confidence of 1, and a like of weight w toward 1 with 1 + `boost` × w.
#[derive(Serialize, Deserialize)]
struct Confidence {
    gram: Vec<f32>,
    regularization: f32,
    boost: f32,
}

impl Problem for Confidence {
    #[inline(always)]
    fn terms(&self, weight: f32) -> (f32, f32) {
        (self.boost * weight, 1.0 + self.boost * weight)
    }

    #[inline(always)]
    fn base(&self) -> &[f32] {
        &self.gram
    }

    fn regularize(&self, _ratings: usize, diagonal: &mut [f32], preconditioner: &mut [f32]) {
        diagonal.fill(self.regularization);
        preconditioner.fill(1.0);
    }
}

impl Als {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        let likes = matrices(
            dataset,
            options.factors,
            |score| (options.scale.steps(score) > 0).then(|| options.scale.weight(score) as f32),
            progress,
        )?;
        // On little data, strong regularization would shrink every vector to nothing.
        let derived = (0.15 * (likes[0].nnz() as f32).sqrt()).clamp(0.1, 40.0);
        let problem = Confidence {
            gram: Vec::new(),
            regularization: options.regularization.unwrap_or(derived),
            boost: options.confidence,
        };
        progress.expect(2 * options.iterations as u64);
        let mut als =
            alternate(&likes, problem, options.factors, options.iterations, options.item_similarity.simd, progress)?;

        // There are no pairs here, but an item with too few likes could be in none.
        als.items.clear_rows(&row_counts(&likes[1]), options.item_similarity.min_overlap);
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

/// A vector for each item from who rated it, whatever their scores.
pub fn embed(ratings: &[Matrix; 2], width: usize, sweeps: usize, simd: Simd, progress: &Progress) -> Result<Factors> {
    let problem = Confidence { gram: Vec::new(), regularization: 1.0, boost: 0.0 };
    Ok(alternate(ratings, problem, width, sweeps, simd, progress)?.items)
}

fn alternate(
    [by_user, by_item]: &[Matrix; 2],
    mut problem: Confidence,
    width: usize,
    sweeps: usize,
    simd: Simd,
    progress: &Progress,
) -> Result<Als> {
    let mut users = Factors::zeros(by_user.rows(), width)?;
    let mut items = Factors::random(by_item.rows(), width)?;
    problem.gram = items.gram(simd);
    for _ in 0..sweeps {
        users.improve(by_user, &items, &problem, simd, progress)?;
        problem.gram = users.gram(simd);
        items.improve(by_item, &users, &problem, simd, progress)?;
        problem.gram = items.gram(simd);
    }
    Ok(Als { items, problem })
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
