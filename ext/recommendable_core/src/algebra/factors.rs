//! A vector for each user or item, and the steps that fit them to ratings.

use fastrand::Rng;
use pulp::WithSimd;
use rayon::prelude::*;

use super::least_squares::{LeastSquares, Problem};
use super::rating_matrices::{RatingMatrices, Values};
use super::vectors::{Convergence, LANES, add_scaled, dot};
use crate::Simd;
use crate::dataset::Side;
use crate::lists::Neighbor;
use crate::support::grouped::Entry;
use crate::support::pages::Pages;
use crate::{HeapSize, Progress, Result};

/// While fitting, each vector starts from its last value, and a few steps are enough.
const FIT: Convergence = Convergence { most_steps: 3, tolerance: 0.0 };
const EXACT: Convergence = Convergence { most_steps: 300, tolerance: 1e-7 };

pub struct Factors {
    pub width: usize,
    pub values: Pages<f32>,
}

impl Factors {
    pub fn zeros(rows: usize, width: usize) -> Result<Self> {
        Ok(Self { width, values: Pages::zeroed(rows * width)? })
    }

    /// Small values, the same on every run.
    pub fn random(rows: usize, width: usize) -> Result<Self> {
        let mut factors = Self::zeros(rows, width)?;
        let mut random = Rng::with_seed(1);
        factors.values.fill_with(|| 0.1 * f32::from(random.i16(..)) / f32::from(i16::MAX));
        Ok(factors)
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width..][..self.width]
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Sets to zero each row whose count is under `least`.
    pub fn clear_rows(&mut self, counts: &[u32], least: u32) {
        self.rows_mut().zip(counts).filter(|(_, count)| **count < least).for_each(|(row, _)| row.fill(0.0));
    }

    /// Each row's dot product with `vector`.
    pub fn scores(&self, vector: &[f32]) -> Vec<Neighbor> {
        Simd::widest().run(DotProducts { values: &self.values, vector })
    }

    /// Σ vvᵀ
    pub fn gram(&self, simd: Simd) -> Vec<f32> {
        let width = self.width;
        let parts: Vec<_> =
            self.values.par_chunks(1024 * width).map(|values| simd.run(Gram { values, width })).collect();
        let mut gram = vec![0.0; width * width];
        parts.iter().for_each(|part| add_scaled(pulp::Scalar, &mut gram, 1.0, part));
        gram
    }

    /// Improves the vectors of one `side`, with those of the `others` held still. O(ratings × width).
    pub fn improve(
        &mut self,
        ratings: &RatingMatrices<impl Values>,
        side: Side,
        others: &Self,
        problem: &impl Problem,
        simd: Simd,
        progress: &Progress,
    ) -> Result<()> {
        let vectors = self.values.par_chunks_exact_mut(self.width).take(ratings.rows(side));
        vectors.enumerate().with_max_len(64).try_for_each_init(Vec::new, |scratch, (row, vector)| {
            simd.run(LeastSquares {
                vector,
                others: &others.values,
                ratings: ratings.row(side, row, scratch),
                problem,
                target: None,
                convergence: FIT,
            });
            progress.check()
        })?;
        progress.advance(1)
    }

    /// Solves for a new row of `ratings` of these vectors, starting from `vector`.
    pub fn fold_in(&self, vector: &mut [f32], ratings: &[Entry<f32>], problem: &impl Problem, target: Option<&[f32]>) {
        Simd::widest().run(LeastSquares { vector, others: &self.values, ratings, problem, target, convergence: EXACT });
    }
}

struct DotProducts<'a> {
    values: &'a [f32],
    vector: &'a [f32],
}

impl WithSimd for DotProducts<'_> {
    type Output = Vec<Neighbor>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) -> Vec<Neighbor> {
        let mut scores = Vec::with_capacity(self.values.len() / self.vector.len());
        for (row, index) in self.values.chunks_exact(self.vector.len()).zip(0..) {
            scores.push(Neighbor::new(index, dot(simd, row, self.vector)));
        }
        scores
    }
}

struct Gram<'a> {
    values: &'a [f32],
    width: usize,
}

impl WithSimd for Gram<'_> {
    type Output = Vec<f32>;

    /// A square of LANES × LANES at a time, which stays in registers or near them.
    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) -> Vec<f32> {
        let Self { values, width } = self;
        let mut gram = vec![0.0; width * width];
        for (top, left) in itertools::iproduct!((0..width).step_by(LANES), (0..width).step_by(LANES)) {
            let mut square = [[0.0; LANES]; LANES];
            for row in values.chunks_exact(width) {
                for (line, &scale) in square.iter_mut().zip(&row[top..][..LANES]) {
                    add_scaled(simd, line, scale, &row[left..][..LANES]);
                }
            }
            (top..).zip(&square).for_each(|(at, line)| gram[at * width + left..][..LANES].copy_from_slice(line));
        }
        gram
    }
}

impl HeapSize for Factors {
    fn heap_bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }
}
