//! Products with the ratings as a matrix X. Each takes one pass over the dataset for each slab of 16 columns, and
//! needs neither a copy of X nor its transpose.

use faer::{Mat, MatRef};
use pulp::WithSimd;
use rayon::prelude::*;

use crate::Simd;
use crate::algebra::factors::Factors;
use crate::algebra::vectors::{LANES, add_scaled};
use crate::dataset::{Dataset, Halves, ScoreColumn, Side};
use crate::support::pages::Pages;
use crate::{Progress, Result};

/// Sixteen columns from `first` on, with an item's share in one cache line.
fn slab(matrix: MatRef<f32>, first: usize) -> Result<Pages<[f32; LANES]>> {
    let mut slab = Pages::<[f32; LANES]>::zeroed(matrix.nrows())?;
    for (row, source) in slab.iter_mut().zip(matrix.get(.., first..).row_iter()) {
        row.iter_mut().zip(source.iter()).for_each(|(entry, value)| *entry = *value);
    }
    Ok(slab)
}

/// X, scaled to entries of at most 1 so that no square overflows.
pub struct Matrix<'a> {
    dataset: &'a Dataset,
    /// One for each possible byte if the scores are bytes, and otherwise one for each rating.
    values: Vec<f32>,
    pub unit: f64,
    simd: Simd,
}

impl<'a> Matrix<'a> {
    pub fn new(dataset: &'a Dataset, value: impl Fn(f64) -> f64, simd: Simd) -> Self {
        let values: Vec<f64> = match dataset.scores() {
            ScoreColumn::Halves(_) => (0..=u8::MAX).map(|bits| value(Halves(bits as i8).into())).collect(),
            ScoreColumn::Real(scores) => scores.iter().map(|&score| value(score)).collect(),
        };
        let unit = values.iter().fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
        Self { dataset, values: values.iter().map(|value| (value / unit) as f32).collect(), unit, simd }
    }

    /// Each item's sum of squares.
    pub fn squares(&self) -> Vec<f32> {
        let mut squares = vec![0.0; self.dataset.keys(Side::Items).len()];
        for (position, &item) in self.dataset.rated_items().iter().enumerate() {
            let at = match self.dataset.scores() {
                ScoreColumn::Halves(scores) => scores[position].0 as u8 as usize,
                ScoreColumn::Real(_) => position,
            };
            squares[item as usize] += self.values[at].powi(2);
        }
        squares
    }

    /// XV at its true scale, in rows of `width`.
    pub fn times(&self, directions: MatRef<f32>, width: usize, progress: &Progress) -> Result<Factors> {
        let mut users = Factors::zeros(self.dataset.keys(Side::Users).len(), width)?;
        for first in (0..directions.ncols()).step_by(LANES) {
            let slab = slab(directions, first)?;
            users.values.par_chunks_mut(width).enumerate().with_min_len(256).try_for_each(|(user, row)| {
                let sum = self.simd.run(Pass { matrix: self, users: user..user + 1, slab: &slab, image: None });
                row[first..][..LANES].copy_from_slice(&sum.map(|entry| (f64::from(entry) * self.unit) as f32));
                progress.check()
            })?;
        }
        Ok(users)
    }

    /// XᵀXQ. Threads share out columns, so that no sum depends on their number.
    pub fn gram_times(&self, basis: MatRef<f32>, progress: &Progress) -> Result<Mat<f32>> {
        let mut product = Mat::zeros(basis.nrows(), basis.ncols());
        let mut rest = product.as_mut();
        let mut parts = Vec::new();
        while rest.ncols() > 0 {
            let width = rest.ncols().min(LANES);
            let first = parts.len() * LANES;
            let (part, later) = rest.split_at_col_mut(width);
            parts.push((first, part));
            rest = later;
        }
        parts.into_par_iter().try_for_each(|(first, mut part)| {
            let slab = slab(basis, first)?;
            let mut image = Pages::zeroed(basis.nrows())?;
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
            ScoreColumn::Halves(scores) => {
                let values: &[f32; 256] = values.try_into().expect("there is one for each byte");
                self.run(simd, scores, |score| values[score.0 as u8 as usize])
            }
            ScoreColumn::Real(_) => self.run(simd, values, |value| value),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn run<T: Copy>(mut self, simd: impl pulp::Simd, scores: &[T], value: impl Fn(T) -> f32) -> [f32; LANES] {
        let dataset = self.matrix.dataset;
        let mut sum = [0.0; LANES];
        for user in self.users {
            let row = dataset.row(user as u32);
            let items = &dataset.rated_items()[row.clone()];
            let scores = &scores[row];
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
