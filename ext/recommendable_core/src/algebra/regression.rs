//! A small ridge regression, of one item on a few others. O(unknowns²) for each step of the solver.

use pulp::WithSimd;

use super::vectors::{Convergence, LANES, add_scaled, conjugate_gradient, dot};
use crate::Simd;

const CONVERGENCE: Convergence = Convergence { most_steps: 50, tolerance: 1e-3 };

/// Room for the lower triangle of a symmetric matrix, to be used again and again.
#[derive(Default)]
pub struct Triangle {
    entries: Vec<f32>,
}

impl Triangle {
    /// Rows of zeros, each of which reaches at least to the diagonal.
    pub fn rows(&mut self, size: usize) -> Vec<&mut [f32]> {
        let lengths = (1..=size).map(|length| length.next_multiple_of(LANES));
        self.entries.clear();
        self.entries.resize(lengths.clone().sum(), 0.0);
        let mut free = &mut self.entries[..];
        lengths.map(|length| free.split_off_mut(..length).expect("sized above")).collect()
    }
}

/// Solves Aw = `target`, for the `rows` of A's lower triangle. An unknown whose diagonal is infinite is held at zero.
pub fn solve(rows: &mut [&mut [f32]], mut target: Vec<f32>, simd: Simd) -> Vec<f32> {
    target.resize(rows.len().next_multiple_of(LANES), 0.0);
    let mut preconditioner = vec![0.0; target.len()];
    for (position, row) in rows.iter_mut().enumerate() {
        let diagonal = row[position];
        preconditioner[position] = diagonal.recip();
        row[position] = if diagonal.is_finite() { diagonal / 2.0 } else { 0.0 };
    }
    simd.run(Regression { rows, target, preconditioner: &preconditioner })
}

/// A system whose matrix is L + Lᵀ, for the `rows` of a lower triangle L.
struct Regression<'a> {
    rows: &'a [&'a mut [f32]],
    target: Vec<f32>,
    preconditioner: &'a [f32],
}

impl WithSimd for Regression<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) -> Vec<f32> {
        let mut weights = vec![0.0; self.target.len()];
        conjugate_gradient(
            simd,
            &mut weights,
            self.target,
            self.preconditioner,
            CONVERGENCE,
            #[inline(always)]
            |p, image| {
                for (position, row) in self.rows.iter().enumerate() {
                    image[position] = dot(simd, row, p);
                }
                for (row, &scale) in self.rows.iter().zip(p) {
                    add_scaled(simd, image, scale, row);
                }
            },
        );
        weights
    }
}
