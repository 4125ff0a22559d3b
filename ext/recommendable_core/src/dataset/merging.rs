//! From each user's rows to one rating for each of their items.

use rayon::prelude::*;

use super::duplicates::{Duplicates, Merged, Timed};
use super::ratings::Dataset;
use super::row_writer::RowWriter;
use super::timeline::{Event, Timeline};
use crate::{Progress, Result};

/// Users are merged side by side in blocks, so that only a block's ratings are ever held twice.
const USERS_A_BLOCK: usize = 2048;

/// One user's items in order, each with its score.
pub struct UserRatings {
    pub ratings: Vec<(u32, f64)>,
    pub is_undecided: bool,
}

impl UserRatings {
    /// Of events that tie on time, the later one in `events` came later.
    pub fn of(mut events: Vec<Event>, duplicates: Duplicates) -> Self {
        events.sort_by_key(|event| event.item);
        let mut merged = Self { ratings: Vec::with_capacity(events.len()), is_undecided: false };
        for pair in events.chunk_by(|a, b| a.item == b.item) {
            if let [only] = pair {
                merged.ratings.push((only.item, only.score));
                continue;
            }
            let rows: Vec<_> = pair.iter().map(|event| Timed { score: event.score, time: event.time }).collect();
            let Merged { score, is_undecided } = duplicates.merge(&rows);
            merged.ratings.push((pair[0].item, score));
            merged.is_undecided |= is_undecided;
        }
        merged
    }
}

impl RowWriter {
    /// The dataset of so many `users`' events.
    pub(super) fn merge(
        mut self,
        users: u32,
        events: impl Fn(u32) -> Vec<Event> + Sync,
        duplicates: Duplicates,
        progress: &Progress,
    ) -> Result<Dataset> {
        let mut undecided = Vec::new();
        for first in (0..users).step_by(USERS_A_BLOCK) {
            progress.check()?;
            let block = first..users.min(first + USERS_A_BLOCK as u32);
            let merge = |user| UserRatings::of(events(user), duplicates);
            let merged: Vec<_> = block.clone().into_par_iter().map(merge).collect();
            for (user, own) in block.zip(merged) {
                own.ratings.into_iter().for_each(|(item, score)| self.push(item, score));
                self.end_user();
                undecided.extend(own.is_undecided.then_some(user));
            }
        }
        Ok(Dataset { undecided, duplicates, ..self.finish() })
    }

    /// The dataset of a timeline, which it keeps.
    pub(super) fn merge_timeline(
        self,
        timeline: Timeline,
        duplicates: Duplicates,
        progress: &Progress,
    ) -> Result<Dataset> {
        let dataset = self.merge(timeline.users(), |user| timeline.events(user).collect(), duplicates, progress)?;
        Ok(Dataset { timeline: Some(timeline), ..dataset })
    }
}
