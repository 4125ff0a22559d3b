//! A column of times that takes four bytes each for as long as it can.

use bytemuck::{Pod, Zeroable};

/// The time of a row that has none. It sorts before every other.
pub const UNKNOWN: f64 = f64::NEG_INFINITY;

/// A whole time plus one, or 0 for an unknown one. Seconds from 1970 to 2106 fit, and so do days and positions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ticks(pub u32);

impl Ticks {
    #[inline]
    fn exactly(time: f64) -> Option<Self> {
        let ticks = Self((time + 1.0) as u32);
        (f64::from(ticks) == time).then_some(ticks)
    }
}

impl From<Ticks> for f64 {
    #[inline]
    fn from(ticks: Ticks) -> f64 {
        if ticks.0 == 0 { UNKNOWN } else { f64::from(ticks.0 - 1) }
    }
}

pub enum TimeColumn {
    Whole(Vec<Ticks>),
    Real(Vec<f64>),
}

impl Default for TimeColumn {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

impl TimeColumn {
    #[inline]
    pub fn get(&self, position: usize) -> f64 {
        match self {
            Self::Whole(times) => times[position].into(),
            Self::Real(times) => times[position],
        }
    }

    #[inline]
    pub fn push(&mut self, time: f64) {
        match (&mut *self, Ticks::exactly(time)) {
            (Self::Whole(times), Some(ticks)) => times.push(ticks),
            _ => self.widened().push(time),
        }
    }

    /// Adds unknown times, up to a length of `len`.
    #[inline]
    pub fn pad(&mut self, len: usize) {
        match self {
            Self::Whole(times) => times.resize(len, Ticks(0)),
            Self::Real(times) => times.resize(len, UNKNOWN),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Whole(times) => times.len(),
            Self::Real(times) => times.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that one time takes.
    pub fn width(&self) -> usize {
        if matches!(self, Self::Whole(_)) { 4 } else { 8 }
    }

    fn widened(&mut self) -> &mut Vec<f64> {
        if let Self::Whole(times) = self {
            *self = Self::Real(times.iter().map(|&time| time.into()).collect());
        }
        let Self::Real(times) = self else { unreachable!("widened above") };
        times
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_time_and_widens_only_when_it_must() {
        let whole = [0.0, UNKNOWN, 1_800_000_000.0];
        for odd in [-1.0, 0.5, 1.8e12] {
            let mut column = TimeColumn::default();
            whole.iter().for_each(|&time| column.push(time));
            assert_eq!(column.width(), 4);
            column.push(odd);
            assert_eq!([0, 1, 2, 3].map(|position| column.get(position)), [0.0, UNKNOWN, 1_800_000_000.0, odd]);
        }
    }
}
