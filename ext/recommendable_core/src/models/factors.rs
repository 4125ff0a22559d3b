//! Vectors for users or items, and the least-squares step that both factor models are made of.

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sprs::CsMatI;

use super::vectors::{add_product, add_scaled, conjugate_gradient, dot};
use crate::dataset::{Dataset, Side};
use crate::simd::Simd;
use crate::{Progress, Result};

pub const WIDTHS: [usize; 4] = [16, 32, 64, 128];
/// While fitting, each vector starts from its last value, and a few steps are enough.
const FIT: (usize, f32) = (3, 0.0);
const EXACT: (usize, f32) = (200, 1e-5);

pub type Matrix = CsMatI<f32, u32, usize>;

/// The ratings for which `value` gives something, by user and by item.
pub fn matrices(dataset: &Dataset, value: impl Fn(f64) -> Option<f32>, progress: &Progress) -> Result<[Matrix; 2]> {
    let shape = (dataset.keys(Side::Users).len(), dataset.keys(Side::Items).len());
    let (mut starts, mut items, mut values) = (vec![0], Vec::with_capacity(dataset.len()), Vec::with_capacity(dataset.len()));
    for user in 0..shape.0 as u32 {
        progress.check()?;
        for (item, value) in dataset.ratings(user).filter_map(|(item, score)| Some((item, value(score)?))) {
            items.push(item);
            values.push(value);
        }
        starts.push(items.len());
    }
    let by_user = Matrix::new(shape, starts, items, values);
    let by_item = by_user.to_other_storage().transpose_into();
    Ok([by_user, by_item])
}

/// The vector x of one row minimizes xᵀ(base + diagonal)x + Σ (a·(x·v)² − 2b·(x·v)) over its ratings' vectors v.
pub trait Problem: Sync {
    /// The a and b of a rating.
    fn terms(&self, value: f32) -> (f32, f32);
    /// A symmetric matrix, or nothing.
    fn base(&self) -> &[f32];
    /// Fills in the diagonal and the preconditioner, which start as zeros, for a row with so many ratings.
    fn regularize(&self, ratings: usize, diagonal: &mut [f32], preconditioner: &mut [f32]);
}

#[derive(Serialize, Deserialize)]
pub struct Factors {
    pub width: usize,
    pub values: Vec<f32>,
}

/// Calls a function that is generic over the width, so that a vector stays in registers.
macro_rules! at_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            16 => $function::<16>($($argument),*),
            32 => $function::<32>($($argument),*),
            64 => $function::<64>($($argument),*),
            128 => $function::<128>($($argument),*),
            width => panic!("{width} is not among {WIDTHS:?}"),
        }
    };
}

impl Factors {
    pub fn random(rows: usize, width: usize, size: f32, random: &mut Rng) -> Self {
        let values = (0..rows * width).map(|_| size * random.i16(..) as f32 / f32::from(i16::MAX)).collect();
        Self { width, values }
    }

    pub fn is_sound(&self, rows: usize) -> bool {
        WIDTHS.contains(&self.width) && self.values.len() == rows * self.width && self.values.iter().all(|value| value.is_finite())
    }

    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width..][..self.width]
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Σ vvᵀ
    pub fn gram(&self, simd: Simd) -> Vec<f32> {
        fn part<const K: usize>(values: &[f32], simd: Simd) -> Vec<f32> {
            let rows = values.as_chunks::<K>().0;
            let line = |at: usize| {
                simd.run(#[inline(always)] || {
                    let mut line = [0.0; K];
                    for row in rows {
                        add_scaled(&mut line, row[at], row);
                    }
                    line
                })
            };
            (0..K).flat_map(line).collect()
        }
        let parts: Vec<_> = self.values.par_chunks(256 * self.width).map(|values| at_width!(self.width, part(values, simd))).collect();
        parts.iter().fold(vec![0.0; self.width * self.width], |mut sum, part| {
            add_scaled(&mut sum, 1.0, part);
            sum
        })
    }

    /// Improves every vector, with those of the `others` held still. O(ratings × width).
    pub fn improve(&mut self, ratings: &Matrix, others: &Self, problem: &impl Problem, simd: Simd, progress: &Progress) -> Result<()> {
        self.values.par_chunks_exact_mut(self.width).take(ratings.rows()).enumerate().with_max_len(64).try_for_each(|(row, vector)| {
            let row = ratings.outer_view(row).expect("there is a row for each vector");
            let system = System { others, indices: row.indices(), values: row.data(), problem, simd };
            at_width!(others.width, solve(vector, &system, None, FIT));
            progress.check()
        })?;
        progress.advance(1)
    }

    /// Solves for a new row of ratings of these vectors, starting from `vector`. `target` replaces Σ b·v.
    pub fn fold_in(&self, vector: &mut [f32], (indices, values): (&[u32], &[f32]), problem: &impl Problem, target: Option<&[f32]>) {
        let system = System { others: self, indices, values, problem, simd: Simd::widest() };
        at_width!(self.width, solve(vector, &system, target, EXACT));
    }
}

struct System<'a, P> {
    others: &'a Factors,
    indices: &'a [u32],
    values: &'a [f32],
    problem: &'a P,
    simd: Simd,
}

impl<P: Problem> System<'_, P> {
    /// Ap − pull × Σ b·v, in one pass over the ratings.
    #[inline(always)]
    fn image<const K: usize>(&self, p: &[f32; K], diagonal: &[f32; K], pull: f32) -> [f32; K] {
        let others = self.others.values.as_chunks::<K>().0;
        let mut image = [0.0; K];
        for at in 0..K {
            image[at] = diagonal[at] * p[at];
        }
        add_product(&mut image, self.problem.base(), p);
        for (&index, &value) in self.indices.iter().zip(self.values) {
            let (other, (a, b)) = (&others[index as usize], self.problem.terms(value));
            add_scaled(&mut image, a * dot(other, p) - pull * b, other);
        }
        image
    }
}

fn solve<const K: usize>(vector: &mut [f32], system: &System<impl Problem>, target: Option<&[f32]>, effort: (usize, f32)) {
    let sized = |vector: &[f32]| <[f32; K]>::try_from(vector).expect("the widths agree");
    let (mut diagonal, mut preconditioner) = ([0.0; K], [0.0; K]);
    system.problem.regularize(system.indices.len(), &mut diagonal, &mut preconditioner);
    let (mut x, mut residual) = (sized(vector), target.map_or([0.0; K], sized));

    system.simd.run(#[inline(always)] || {
        add_scaled(&mut residual, -1.0, &system.image(&x, &diagonal, if target.is_some() { 0.0 } else { 1.0 }));
        conjugate_gradient(&mut x, residual, &preconditioner, effort, #[inline(always)] |p, image| *image = system.image(p, &diagonal, 0.0));
    });
    vector.copy_from_slice(&x);
}
