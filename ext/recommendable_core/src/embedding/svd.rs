//! Truncated SVD by randomized subspace iteration (Halko, Martinsson and Tropp, 2011).
//!
//! A random basis Q for the items is multiplied by XᵀX and made orthonormal again, until the eigenvalues of QᵀXᵀXQ
//! settle. The product takes one pass over the ratings for each slab of 16 columns, and needs no copy of X.

use faer::{Mat, MatRef};
use fastrand::Rng;
use pulp::WithSimd;
use rayon::prelude::*;

use super::Options;
use crate::algebra::factors::Factors;
use crate::algebra::vectors::{LANES, add_scaled};
use crate::dataset::{Dataset, Halves, Scores, Side};
use crate::pages::Pages;
use crate::simd::Simd;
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
        let (users, items) = (dataset.keys(Side::Users).len(), dataset.keys(Side::Items).len());
        let width = (options.factors + effort.spare).next_multiple_of(LANES).min(items);
        let bytes = dataset.bytes() + 4 * dataset.len() + 4 * width * (2 * users + 6 * items);
        progress.memory.afford(bytes, format_args!("an SVD with {} factors", options.factors))?;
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
        let Matrix { dataset, simd, unit, .. } = self.matrix;
        let width = self.factors.next_multiple_of(LANES);
        let mut users = Factors::zeros(dataset.keys(Side::Users).len(), width)?;
        for first in (0..self.directions.ncols()).step_by(LANES) {
            let slab = slab(self.directions.as_ref(), first)?;
            users.values_mut().par_chunks_mut(width).enumerate().with_min_len(256).try_for_each(|(user, row)| {
                let sum = simd.run(Pass { matrix: &self.matrix, users: user..user + 1, slab: &slab, image: None });
                row[first..][..LANES].copy_from_slice(&sum.map(|entry| (f64::from(entry) * unit) as f32));
                progress.check()
            })?;
        }
        Ok(users)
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

/// Sixteen columns from `first` on, with an item's share in one cache line.
fn slab(matrix: MatRef<f32>, first: usize) -> Result<Pages<[f32; LANES]>> {
    let mut slab = Pages::<[f32; LANES]>::zeroed(matrix.nrows())?;
    for (row, source) in slab.iter_mut().zip(matrix.get(.., first..).row_iter()) {
        row.iter_mut().zip(source.iter()).for_each(|(entry, value)| *entry = *value);
    }
    Ok(slab)
}

/// X, scaled to entries of at most 1 so that no square overflows.
struct Matrix<'a> {
    dataset: &'a Dataset,
    /// One for each possible byte if the scores are bytes, and otherwise one for each rating.
    values: Vec<f32>,
    unit: f64,
    simd: Simd,
}

impl<'a> Matrix<'a> {
    fn new(dataset: &'a Dataset, value: impl Fn(f64) -> f64, simd: Simd) -> Self {
        let values: Vec<f64> = match dataset.scores() {
            Scores::Halves(_) => (0..=u8::MAX).map(|bits| value(Halves(bits as i8).into())).collect(),
            Scores::Real(scores) => scores.iter().map(|&score| value(score)).collect(),
        };
        let unit = values.iter().fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
        Self { dataset, values: values.iter().map(|value| (value / unit) as f32).collect(), unit, simd }
    }

    /// Each item's sum of squares.
    fn squares(&self) -> Vec<f32> {
        let mut squares = vec![0.0; self.dataset.keys(Side::Items).len()];
        for (position, &item) in self.dataset.rated_items().iter().enumerate() {
            let at = match self.dataset.scores() {
                Scores::Halves(scores) => scores[position].0 as u8 as usize,
                Scores::Real(_) => position,
            };
            squares[item as usize] += self.values[at].powi(2);
        }
        squares
    }

    /// XᵀXQ. Threads share out columns, so that no sum depends on their number.
    fn gram_times(&self, basis: MatRef<f32>, progress: &Progress) -> Result<Mat<f32>> {
        let mut product = Mat::zeros(basis.nrows(), basis.ncols());
        let (mut rest, mut parts) = (product.as_mut(), Vec::new());
        while rest.ncols() > 0 {
            let (width, first) = (rest.ncols().min(LANES), parts.len() * LANES);
            let (part, later) = rest.split_at_col_mut(width);
            parts.push((first, part));
            rest = later;
        }
        parts.into_par_iter().try_for_each(|(first, mut part)| {
            let (slab, mut image) = (slab(basis, first)?, Pages::zeroed(basis.nrows())?);
            let users = self.dataset.keys(Side::Users).len();
            for start in (0..users).step_by(4096) {
                let users = start..users.min(start + 4096);
                self.simd.run(Pass { matrix: self, users, slab: &slab, image: Some(&mut image) });
                progress.check()?;
            }
            let image = MatRef::from_row_major_slice(image.as_flattened(), basis.nrows(), LANES);
            part.copy_from(image.subcols(0, part.ncols()));
            Ok(())
        })?;
        Ok(product)
    }
}

/// Takes each user's row x to xQ, and adds xᵀ(xQ) to the `image`. Returns the last xQ.
struct Pass<'a> {
    matrix: &'a Matrix<'a>,
    users: std::ops::Range<usize>,
    slab: &'a [[f32; LANES]],
    image: Option<&'a mut [[f32; LANES]]>,
}

impl WithSimd for Pass<'_> {
    type Output = [f32; LANES];

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) -> Self::Output {
        let values = &self.matrix.values[..];
        match self.matrix.dataset.scores() {
            Scores::Halves(scores) => {
                let values: &[f32; 256] = values.try_into().expect("there is one for each byte");
                self.run(simd, scores, |score| values[score.0 as u8 as usize])
            }
            Scores::Real(_) => self.run(simd, values, |value| value),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn run<T: Copy>(mut self, simd: impl pulp::Simd, scores: &[T], value: impl Fn(T) -> f32) -> [f32; LANES] {
        let (dataset, mut sum) = (self.matrix.dataset, [0.0; LANES]);
        for user in self.users {
            let row = dataset.row(user as u32);
            let (items, scores) = (&dataset.rated_items()[row.clone()], &scores[row]);
            // Two sums, so that an addition need not wait for the one before.
            let mut other = [0.0; LANES];
            sum = other;
            for (&item, &score) in items.iter().zip(scores) {
                add_scaled(simd, &mut sum, value(score), &self.slab[item as usize]);
                std::mem::swap(&mut sum, &mut other);
            }
            add_scaled(simd, &mut sum, 1.0, &other);
            if let Some(image) = &mut self.image {
                for (&item, &score) in items.iter().zip(scores) {
                    add_scaled(simd, &mut image[item as usize], value(score), &sum);
                }
            }
        }
        sum
    }
}
