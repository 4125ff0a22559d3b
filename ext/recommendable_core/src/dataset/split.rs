//! Holding ratings out, for evaluation.

use fastrand::Rng;

use super::Dataset;
use crate::{Error, Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Split {
    Random,
    /// The latest ratings, cut at one moment for all users, so that nothing is learned from the future.
    Time,
}

impl Dataset {
    /// The ratings to train on, and the `share` that is held out.
    pub fn split(&self, split: Split, share: f64, seed: u64, progress: &Progress) -> Result<(Self, Self)> {
        let held: Vec<bool> = match split {
            Split::Random => {
                let mut random = Rng::with_seed(seed);
                (0..self.len()).map(|_| (f64::from(random.u32(..)) / 2f64.powi(32)) < share).collect()
            }
            Split::Time => {
                let moment = self.last_moment_to_train_on(share)?;
                self.times.iter().map(|&time| time > moment).collect()
            }
        };
        let part = |side| self.filter(|_, position| held[position] == side, progress);
        let (train, test) = rayon::join(|| part(false), || part(true));
        Ok((train?, test?))
    }

    fn last_moment_to_train_on(&self, share: f64) -> Result<f64> {
        if self.times.iter().all(|&time| time == self.times[0]) {
            return Err(Error::Input("a split by time needs ratings with different timestamps".into()));
        }
        let mut times = self.times.clone();
        let last = ((times.len() as f64 * (1.0 - share)).round() as usize).clamp(1, times.len()) - 1;
        let moment = *times.select_nth_unstable_by(last, f64::total_cmp).1;
        // If that is the latest moment of all, nothing would be held out.
        let earlier = times.iter().copied().filter(|&time| time < moment).fold(f64::NEG_INFINITY, f64::max);
        Ok(if times.iter().any(|&time| time > moment) { moment } else { earlier })
    }
}
