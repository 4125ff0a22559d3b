//! Each user's rows in the order that they happened, in nine bytes each where scores are stars and times are whole.

use std::ops::Range;

use foldhash::HashSet;

use super::clock::Clock;
use super::score_column::ScoreColumn;
use super::time_column::{TimeColumn, UNKNOWN};
use crate::{Progress, Result};

const CLOCK_SAMPLE: usize = 32;

/// One row of a user's. A rating is merged from all of their events for its item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub item: u32,
    pub score: f64,
    pub time: f64,
}

/// Drops each event whose item comes again later.
pub fn keep_newest_of_each_item(events: &mut Vec<Event>) {
    let mut later = HashSet::with_capacity_and_hasher(events.len().min(1024), Default::default());
    events.reverse();
    events.retain(|event| later.insert(event.item));
    events.reverse();
}

pub struct Timeline {
    starts: Vec<usize>,
    items: Vec<u32>,
    scores: ScoreColumn,
    times: TimeColumn,
    earliest: f64,
    latest: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            starts: vec![0],
            items: Vec::new(),
            scores: ScoreColumn::default(),
            times: TimeColumn::default(),
            earliest: f64::INFINITY,
            latest: UNKNOWN,
        }
    }
}

impl Timeline {
    /// Adds the next user's events, oldest first.
    pub fn push_user(&mut self, events: impl Iterator<Item = Event>) {
        for Event { item, score, time } in events {
            self.items.push(item);
            self.scores.push(score);
            self.times.push(time);
        }
        self.starts.push(self.items.len());

        let row = self.row(self.users() - 1);
        if !row.is_empty() {
            self.earliest = self.earliest.min(self.times.get(row.start));
            self.latest = self.latest.max(self.times.get(row.end - 1));
        }
    }

    /// A timeline of some `users`, each with the `events` that are given for them.
    pub fn of<E: Iterator<Item = Event>>(
        users: impl Iterator<Item = u32>,
        events: impl Fn(u32) -> E,
        progress: &Progress,
    ) -> Result<Self> {
        let mut timeline = Self::default();
        for user in users {
            progress.check()?;
            timeline.push_user(events(user));
        }
        Ok(timeline)
    }

    pub fn users(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Oldest first, and within one moment in the order that the rows came.
    #[inline]
    pub fn events(&self, user: u32) -> impl DoubleEndedIterator<Item = Event> + ExactSizeIterator + Clone {
        self.row(user).map(|position| Event {
            item: self.items[position],
            score: self.scores.get(position),
            time: self.times.get(position),
        })
    }

    /// The time of every event, or of an even sample of at most so many.
    pub fn times(&self, most: usize) -> impl Iterator<Item = f64> {
        let step = self.len().div_ceil(most).max(1);
        (0..self.len()).step_by(step).map(|position| self.times.get(position))
    }

    pub fn latest(&self) -> f64 {
        self.latest
    }

    /// It goes by the upper quartile of a few times, so that stray ones change nothing.
    pub fn clock(&self) -> Clock {
        let mut times: Vec<_> = self.times(CLOCK_SAMPLE).filter(|&time| time > UNKNOWN).collect();
        times.sort_unstable_by(f64::total_cmp);
        let quartile = times.get(times.len().saturating_sub(1) * 3 / 4);
        Clock::showing(quartile.copied().unwrap_or(self.latest))
    }

    /// Rows that all have the same time, as after an import, have no order.
    pub fn has_order(&self) -> bool {
        self.earliest < self.latest
    }

    pub fn bytes(&self) -> usize {
        self.len() * (4 + self.scores.width() + self.times.width()) + size_of_val(&self.starts[..])
    }

    #[inline]
    fn row(&self, user: u32) -> Range<usize> {
        self.starts[user as usize]..self.starts[user as usize + 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_row_in_the_far_future_does_not_change_the_unit_of_time() {
        let mut timeline = Timeline::default();
        let times = [1.8e9, 1.8e9 + 60.0, 253_402_214_400.0];
        timeline.push_user(times.into_iter().map(|time| Event { item: 0, score: 1.0, time }));
        assert_eq!(timeline.clock().units_a_second, 1.0);
    }
}
