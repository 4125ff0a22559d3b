//! The two forms that a score takes in the kernel: a small positive integer, or a float.

use std::ops::{Add, AddAssign, Mul};

use bytemuck::Pod;

use crate::dataset::ScoreColumn;

/// One lane's share of a sum. Every operation maps to a vector instruction or two.
pub trait Term: Pod + Default + AddAssign + Add<Output = Self> + Mul<Output = Self> + Into<f64> {
    /// 1 for a score, and 0 for a missing one.
    fn presence(self) -> Self;
    /// |self − other|
    fn gap(self, other: Self) -> Self;
    /// (|self| + |other| − gap) / 2, which is 0 if either is missing.
    fn shared(self, other: Self) -> Self;
}

pub trait Cell: Pod + Send + Sync + Into<f64> {
    /// Wide enough for a product, and for a short run of them.
    type Term: Term + From<Self>;
    /// Wide enough for any sum.
    type Total: Pod + Default + PartialEq + AddAssign + From<Self::Term> + Into<f64> + Send;
    /// Acts as zero in a product.
    const MISSING: Self;
    /// Whether sums are free of rounding.
    const EXACT: bool;
}

impl Cell for u8 {
    type Term = u16;
    type Total = i32;
    const MISSING: u8 = 0;
    const EXACT: bool = true;
}

impl Term for u16 {
    #[inline(always)]
    fn presence(self) -> u16 {
        self.min(1)
    }

    #[inline(always)]
    fn gap(self, other: u16) -> u16 {
        // On ARM this takes fewer registers than `abs_diff`.
        self.max(other) - self.min(other)
    }

    #[inline(always)]
    fn shared(self, other: u16) -> u16 {
        self.min(other)
    }
}

/// A score of zero is +0, which leaves −0 to mean missing.
impl Cell for f64 {
    type Term = f64;
    type Total = f64;
    const MISSING: f64 = -0.0;
    const EXACT: bool = false;
}

impl Term for f64 {
    #[inline(always)]
    fn presence(self) -> f64 {
        // Float operations alone: a comparison of bits would not vectorize.
        if self == 0.0 { 0.5f64.copysign(self) + 0.5 } else { 1.0 }
    }

    #[inline(always)]
    fn gap(self, other: f64) -> f64 {
        (self - other).abs()
    }

    #[inline(always)]
    fn shared(self, other: f64) -> f64 {
        let smaller = if self.abs() < other.abs() { self.abs() } else { other.abs() };
        if self * other > 0.0 { smaller } else { 0.0 }
    }
}

/// The map from scores to cells.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The score, in halves, that a cell of 0 would stand for.
    origin: i32,
    /// The difference in score between neighboring cells.
    pub unit: f64,
    pub largest: u32,
    /// How many terms fit in one `Cell::Term`.
    pub run: usize,
}

impl Grid {
    /// Scores stand for themselves.
    pub const NONE: Self = Self { origin: 0, unit: 1.0, largest: u32::MAX, run: usize::MAX };
    pub const BINARY: Self = Self::up_to(1);

    /// Cells from 1 to `largest` that stand for themselves.
    pub const fn up_to(largest: u32) -> Self {
        Self { origin: 0, unit: 1.0, largest, run: (u16::MAX as u32 / largest.pow(2)) as usize }
    }

    /// The largest cell for which no sum can overflow.
    pub fn ceiling(most_ratings: u32) -> u32 {
        (i32::MAX as u32 / most_ratings.max(1)).isqrt().min(u8::MAX.into())
    }

    /// The coarsest grid that holds every score in a positive byte, if there is one on which no sum can overflow.
    pub fn fit(scores: &ScoreColumn, can_shift: bool, most_ratings: u32) -> Option<Self> {
        let levels: Vec<i32> = scores.levels()?.into_iter().map(i32::from).collect();
        let &least = levels.first()?;
        let &most = levels.last()?;
        let step = (1..=128).rev().find(|step| levels.iter().all(|level| level % step == 0))?;
        let origin = if can_shift { least - step } else { 0 };
        let largest = ((most - origin) / step) as u32;
        let fits = least > origin && largest <= Self::ceiling(most_ratings);
        fits.then(|| Self { origin, unit: f64::from(step) / 2.0, ..Self::up_to(largest) })
    }

    pub fn cell(&self, score: f64) -> u8 {
        ((score - f64::from(self.origin) / 2.0) / self.unit) as u8
    }
}
