//! Implicit alternating least squares (Hu, Koren and Volinsky, 2008): a vector for each item from who rated it.

use super::factors::Factors;
use super::least_squares::{Problem, Terms};
use super::rating_matrices::{RatingMatrices, Values};
use crate::dataset::Side;
use crate::{Progress, Result, Simd};

/// Only the items' vectors are kept. A user's is solved for when it is needed.
pub struct ImplicitAls {
    pub items: Factors,
    pub problem: Confidence,
}

impl ImplicitAls {
    pub fn alternate(
        ratings: &RatingMatrices<impl Values>,
        mut problem: Confidence,
        width: usize,
        sweeps: usize,
        simd: Simd,
        progress: &Progress,
    ) -> Result<Self> {
        let mut users = Factors::zeros(ratings.rows(Side::Users), width)?;
        let mut items = Factors::random(ratings.rows(Side::Items), width)?;
        problem.gram = items.gram(simd);
        for _ in 0..sweeps {
            users.improve(ratings, Side::Users, &items, &problem, simd, progress)?;
            problem.gram = users.gram(simd);
            items.improve(ratings, Side::Items, &users, &problem, simd, progress)?;
            problem.gram = items.gram(simd);
        }
        Ok(Self { items, problem })
    }
}

/// Every pair pulls toward 0 with a confidence of 1, and a like of weight w toward 1 with 1 + `boost` × w.
pub struct Confidence {
    /// Σ vvᵀ over the vectors that are held still.
    pub gram: Vec<f32>,
    pub regularization: f32,
    pub boost: f32,
}

impl Problem for Confidence {
    #[inline(always)]
    fn terms(&self, weight: f32) -> Terms {
        Terms { weight: self.boost * weight, pull: 1.0 + self.boost * weight }
    }

    #[inline(always)]
    fn has_weights(&self) -> bool {
        self.boost != 0.0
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
