//! A dataset's timeline, packed for the one job that needs it. Like a snapshot, it lasts only while its build is running.

use serde::{Deserialize, Serialize};

use crate::dataset::{Dataset, Duplicates, Event, Timeline};

#[derive(Serialize, Deserialize)]
pub struct StoredTimeline {
    /// Each user's number of events.
    lengths: Vec<u32>,
    items: Vec<u32>,
    scores: StoredNumbers,
    times: StoredNumbers,
    duplicates: StoredDuplicates,
}

/// Each number's bits, less those that it shares with the one before it. The low bits of a whole number are zeros, so
/// those are shifted out, and stars take a byte or two and a visit's seconds the same.
#[derive(Default, Serialize, Deserialize)]
struct StoredNumbers {
    shift: u32,
    changes: Vec<u8>,
}

impl StoredNumbers {
    fn of(numbers: impl Iterator<Item = f64> + Clone) -> Self {
        let shift = numbers.clone().fold(0, |bits, number| bits | number.to_bits()).trailing_zeros().min(63);
        let mut changes = Vec::new();
        let mut previous = 0;
        for bits in numbers.map(|number| number.to_bits() >> shift) {
            changes = postcard::to_extend(&(bits ^ previous), changes).expect("a vector takes any length");
            previous = bits;
        }
        Self { shift, changes }
    }

    fn iter(&self) -> impl Iterator<Item = f64> {
        let mut rest = &self.changes[..];
        let mut bits = 0;
        std::iter::from_fn(move || {
            let (change, later) = postcard::take_from_bytes::<u64>(rest).ok()?;
            rest = later;
            bits ^= change;
            Some(f64::from_bits(bits << self.shift))
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum StoredDuplicates {
    Last,
    Latest,
    Sum,
    Max,
    Mean,
}

impl StoredTimeline {
    pub fn new(timeline: &Timeline, duplicates: Duplicates) -> Self {
        let users = 0..timeline.users();
        let events = users.clone().flat_map(|user| timeline.events(user));
        Self {
            lengths: users.map(|user| timeline.events(user).len() as u32).collect(),
            items: events.clone().map(|event| event.item).collect(),
            scores: StoredNumbers::of(events.clone().map(|event| event.score)),
            times: StoredNumbers::of(events.map(|event| event.time)),
            duplicates: match duplicates {
                Duplicates::Last => StoredDuplicates::Last,
                Duplicates::Latest => StoredDuplicates::Latest,
                Duplicates::Sum => StoredDuplicates::Sum,
                Duplicates::Max => StoredDuplicates::Max,
                Duplicates::Mean => StoredDuplicates::Mean,
            },
        }
    }

    pub fn add_to(&self, dataset: &mut Dataset) {
        dataset.timeline = Some(self.timeline());
        dataset.duplicates = self.duplicates();
    }

    fn timeline(&self) -> Timeline {
        let columns = itertools::izip!(&self.items, self.scores.iter(), self.times.iter());
        let mut events = columns.map(|(&item, score, time)| Event { item, score, time });
        let mut timeline = Timeline::default();
        self.lengths.iter().for_each(|&length| timeline.push_user(events.by_ref().take(length as usize)));
        timeline
    }

    fn duplicates(&self) -> Duplicates {
        match self.duplicates {
            StoredDuplicates::Last => Duplicates::Last,
            StoredDuplicates::Latest => Duplicates::Latest,
            StoredDuplicates::Sum => Duplicates::Sum,
            StoredDuplicates::Max => Duplicates::Max,
            StoredDuplicates::Mean => Duplicates::Mean,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_number() {
        let lists: [&[f64]; 4] = [&[], &[0.0, 0.0], &[1.0, 5.0, 3.5], &[f64::NEG_INFINITY, 1.8e9, 1.8e9 + 0.001, -7.0]];
        for numbers in lists {
            assert_eq!(StoredNumbers::of(numbers.iter().copied()).iter().collect::<Vec<_>>(), numbers);
        }
    }
}
