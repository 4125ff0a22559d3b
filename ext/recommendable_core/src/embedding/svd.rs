//! Truncated SVD by randomized subspace iteration (Halko, Martinsson and Tropp, 2011).
//!
//! A random basis Q for the items is multiplied by XᵀX and made orthonormal again, until the eigenvalues of QᵀXᵀXQ
//! settle.

use faer::Mat;
use fastrand::Rng;

use super::matrix::Matrix;
use super::options::Options;
use crate::algebra::factors::Factors;
use crate::algebra::vectors::LANES;
use crate::dataset::{Dataset, Side};
use crate::{Error, Progress, Result};

/// A singular value this much smaller than the first is lost in the rounding of its square.
const NOISE: f32 = 1e-3;
/// A vector this much shorter than its item's ratings is what the iteration has yet to wash out.
const UNREACHED: f32 = 5e-3;

#[derive(Clone, Copy)]
pub struct Effort {
    /// Columns beyond those wanted, which speed up the last of them.
    spare: usize,
    most_passes: usize,
    /// The change in every singular value at which to stop.
    tolerance: f32,
}

impl Effort {
    pub const ACCURATE: Self = Self { spare: 16, most_passes: 30, tolerance: 2e-3 };
    pub const ROUGH: Self = Self { spare: 0, most_passes: 4, tolerance: 0.0 };
}

pub struct Svd<'a> {
    matrix: Matrix<'a>,
    /// Of XᵀX, descending.
    eigenvalues: Vec<f32>,
    /// V, with a column for each.
    directions: Mat<f32>,
    factors: usize,
}

impl<'a> Svd<'a> {
    /// O(ratings × factors + items × factors²) a pass.
    pub fn fit(
        dataset: &'a Dataset,
        value: impl Fn(f64) -> f64,
        effort: Effort,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self> {
        let users = dataset.keys(Side::Users).len();
        let items = dataset.keys(Side::Items).len();
        let width = (options.factors + effort.spare).next_multiple_of(LANES).min(items);
        let bytes = 4 * dataset.len() + 4 * width * (2 * users + 6 * items);
        options.memory_limit.afford(bytes, format_args!("an SVD with {} factors", options.factors))?;
        progress.expect(effort.most_passes.min(10) as u64);

        let matrix = Matrix::new(dataset, value, options.simd);
        let mut random = Rng::with_seed(options.seed);
        let mut image = Mat::from_fn(items, width, |_, _| f32::from(random.i16(..)));
        let mut eigenvalues = vec![0.0; width];
        for pass in 1.. {
            let basis = image.qr().compute_thin_Q();
            image = matrix.gram_times(basis.as_ref(), progress)?;
            let (newer, rotation) = eigenpairs(basis.transpose() * &image);
            let is_settled = |(new, old): (&f32, &f32)| {
                *new <= newer[0] * NOISE * NOISE || (new - old).abs() <= 2.0 * effort.tolerance * new
            };
            let settled = newer.iter().zip(&eigenvalues).take(options.factors).all(is_settled);
            eigenvalues = newer;
            if settled || pass == effort.most_passes {
                return Self::keep(matrix, eigenvalues, basis * rotation, options.factors);
            }
            // Centering the unwanted eigenvalues on zero makes them fade about twice as fast (Feng and others, 2024).
            let shift = eigenvalues[width - 1].max(0.0) / 2.0;
            faer::zip!(&mut image, &basis).for_each(|faer::unzip!(entry, basis)| *entry -= shift * basis);
            progress.advance(1)?;
        }
        unreachable!("the passes are counted")
    }

    /// Drops what is only rounding: factors past the rank, and the directions of items that no factor reaches.
    fn keep(matrix: Matrix<'a>, mut eigenvalues: Vec<f32>, directions: Mat<f32>, factors: usize) -> Result<Self> {
        let first = eigenvalues.first().copied().unwrap_or(0.0);
        if f64::from(first).sqrt() * matrix.unit > f64::from(f32::MAX) / 2.0 {
            return Err(Error::Limit("these scores are too large for vectors, whose limit is 1e38".into()));
        }
        let rank = eigenvalues.iter().take(factors).take_while(|&&value| value > first * NOISE * NOISE).count();
        eigenvalues.truncate(rank);
        let mut directions = directions.subcols(0, rank).to_owned();
        for (mut direction, square) in directions.row_iter_mut().zip(matrix.squares()) {
            let reached: f32 =
                direction.as_ref().iter().zip(&eigenvalues).map(|(entry, size)| entry * entry * size).sum();
            if square == 0.0 || reached < square * UNREACHED * UNREACHED {
                direction.fill(0.0);
            }
        }
        Ok(Self { matrix, eigenvalues, directions, factors })
    }

    pub fn singular_values(&self) -> Vec<f32> {
        let values = self.eigenvalues.iter().map(|value| (f64::from(*value).sqrt() * self.matrix.unit) as f32);
        values.chain(std::iter::repeat(0.0)).take(self.factors).collect()
    }

    /// UΣ, which is XV.
    pub fn users(&self, progress: &Progress) -> Result<Factors> {
        self.matrix.times(self.directions.as_ref(), self.factors.next_multiple_of(LANES), progress)
    }

    /// V
    pub fn into_directions(self) -> Result<Factors> {
        let mut items = Factors::zeros(self.directions.nrows(), self.factors.next_multiple_of(LANES))?;
        for (row, direction) in items.rows_mut().zip(self.directions.row_iter()) {
            row.iter_mut().zip(direction.iter()).for_each(|(entry, value)| *entry = *value);
        }
        Ok(items)
    }
}

/// Descending.
fn eigenpairs(symmetric: Mat<f32>) -> (Vec<f32>, Mat<f32>) {
    let eigen = symmetric.self_adjoint_eigen(faer::Side::Lower).expect("the entries are finite");
    (eigen.S().column_vector().iter().rev().copied().collect(), eigen.U().reverse_cols().to_owned())
}
