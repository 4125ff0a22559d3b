//! A column of scores that takes one byte each for as long as it can.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

/// A score counted in halves, from −64 to 63.5. Stars, half stars, likes and small amounts all fit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Halves(pub i8);

impl Halves {
    #[inline]
    fn exactly(score: f64) -> Option<Self> {
        let halves = Self((score * 2.0) as i8);
        (f64::from(halves) == score).then_some(halves)
    }
}

impl From<Halves> for f64 {
    #[inline]
    fn from(halves: Halves) -> f64 {
        f64::from(halves.0) * 0.5
    }
}

#[derive(Clone)]
pub enum ScoreColumn {
    Halves(Vec<Halves>),
    Real(Vec<f64>),
}

impl Default for ScoreColumn {
    fn default() -> Self {
        Self::Halves(Vec::new())
    }
}

impl ScoreColumn {
    #[inline]
    pub fn get(&self, position: usize) -> f64 {
        match self {
            Self::Halves(scores) => scores[position].into(),
            Self::Real(scores) => scores[position],
        }
    }

    #[inline]
    pub fn push(&mut self, score: f64) {
        match (&mut *self, Halves::exactly(score)) {
            (Self::Halves(scores), Some(halves)) => scores.push(halves),
            _ => self.widened().push(score),
        }
    }

    pub fn set(&mut self, position: usize, score: f64) {
        match (&mut *self, Halves::exactly(score)) {
            (Self::Halves(scores), Some(halves)) => scores[position] = halves,
            _ => self.widened()[position] = score,
        }
    }

    /// Gives the `value` of the score at a position. Where scores are bytes, it is worked out once for each.
    pub fn map<T: Copy>(&self, value: impl Fn(f64) -> T) -> impl Fn(usize) -> T {
        let by_byte: [T; 256] = std::array::from_fn(|bits| value(Halves(bits as i8).into()));
        move |position| match self {
            Self::Halves(scores) => by_byte[scores[position].0 as u8 as usize],
            Self::Real(scores) => value(scores[position]),
        }
    }

    /// The bytes that one score takes.
    pub fn width(&self) -> usize {
        if matches!(self, Self::Halves(_)) { 1 } else { 8 }
    }

    /// The distinct scores in halves, ascending, unless some score is off that grid.
    pub fn levels(&self) -> Option<Vec<i8>> {
        let Self::Halves(scores) = self else { return None };
        let seen_in = |chunk: &[Halves]| {
            let mut seen = [false; 256];
            chunk.iter().for_each(|score| seen[score.0 as u8 as usize] = true);
            seen
        };
        let chunks: Vec<_> = scores.par_chunks(1 << 18).map(seen_in).collect();
        Some((i8::MIN..=i8::MAX).filter(|&level| chunks.iter().any(|seen| seen[level as u8 as usize])).collect())
    }

    fn widened(&mut self) -> &mut Vec<f64> {
        if let Self::Halves(scores) = self {
            *self = Self::Real(scores.iter().map(|&score| score.into()).collect());
        }
        let Self::Real(scores) = self else { unreachable!("widened above") };
        scores
    }
}
