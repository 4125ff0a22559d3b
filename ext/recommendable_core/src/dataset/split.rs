//! Holding ratings out, for evaluation.

use fastrand::Rng;

use super::duplicates::Timed;
use super::ratings::Dataset;
use super::row_writer::RowWriter;
use crate::{Error, Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Split {
    Random,
    /// The latest events, cut at one moment for all users, so that nothing is learned from the future.
    Time,
}

impl Dataset {
    /// The ratings to train on, and the `share` that is held out.
    pub fn split(&self, split: Split, share: f64, seed: u64, progress: &Progress) -> Result<(Self, Self)> {
        let (train, test) = match split {
            Split::Random => {
                let mut random = Rng::with_seed(seed);
                let draw = |_| f64::from(random.u32(..)) / 2f64.powi(32) < share;
                let held: Vec<bool> = (0..self.len()).map(draw).collect();
                let part = |side| self.filter(|position| held[position] == side, progress);
                rayon::join(|| part(false), || part(true))
            }
            Split::Time => {
                let moment = self.last_moment_to_train_on(share)?;
                // An item that its user had before the cut cannot be news to them after it.
                let is_new = |position| self.events(position).all(|event| event.time > moment);
                rayon::join(|| self.until(moment, progress), || self.filter(is_new, progress))
            }
        };
        Ok((train?, test?))
    }

    /// The time after which about `share` of the events lie.
    pub fn last_moment_to_train_on(&self, share: f64) -> Result<f64> {
        let events = (0..self.times.len()).flat_map(|position| self.events(position));
        let mut times: Vec<_> = events.map(|event| event.time).collect();
        if times.iter().all(|&time| time == times[0]) {
            return Err(Error::Input("a split by time needs ratings with different timestamps".into()));
        }
        let last = ((times.len() as f64 * (1.0 - share)).round() as usize).clamp(1, times.len()) - 1;
        let (_, &mut moment, _) = times.select_nth_unstable_by(last, f64::total_cmp);
        // If that is the latest moment of all, nothing would be held out.
        let earlier = times.iter().copied().filter(|&time| time < moment).fold(f64::NEG_INFINITY, f64::max);
        Ok(if times.iter().any(|&time| time > moment) { moment } else { earlier })
    }

    /// The dataset as it was at a `moment`. Events are cut first, and only then merged into ratings.
    fn until(&self, moment: f64, progress: &Progress) -> Result<Self> {
        let mut rows = RowWriter::new(&self.users, &self.items);
        let mut earlier: Vec<Timed> = Vec::new();
        for user in 0..self.users.len() as u32 {
            progress.check()?;
            for position in self.row(user) {
                earlier.splice(.., self.events(position).filter(|event| event.time <= moment));
                if !earlier.is_empty() {
                    let score = self.duplicates.merge(&earlier).score;
                    rows.push_events(self.rated_items()[position], score, &earlier);
                }
            }
            rows.end_user();
        }
        let unscored = self.unscored.iter().copied().filter(|row| row.time <= moment).collect();
        Ok(Self { unscored, ..self.derive(rows) })
    }
}
