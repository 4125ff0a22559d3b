//! Collects rows as they stream in, then sorts them into a dataset.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::duplicates::Duplicates;
use super::ratings::{Dataset, Side, Tally, Unscored};
use super::row_writer::RowWriter;
use super::score_column::{Halves, ScoreColumn};
use super::time_column::{Ticks, TimeColumn, UNKNOWN};
use super::timeline::{Event, Timeline};
use crate::keys::{Interner, Key, Keys};
use crate::support::grouped::{Entry, Grouped, cut};
use crate::support::memory::vec_bytes;
use crate::{Error, HeapSize, MemoryLimit, Progress, Result};

/// Squares of larger scores, summed and multiplied, would overflow.
pub const MAX_SCORE: f64 = 1e50;
const MAX_RATINGS: usize = 4_000_000_000;
const ROWS_BETWEEN_CHECKS: usize = 1 << 16;
/// What sorting takes for each user or item, and about as much as a table of them takes to grow.
const KEY_BYTES: usize = 80;

/// One row as it was read. A missing score is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Rating<'a> {
    pub user: Option<Key<'a>>,
    pub item: Option<Key<'a>>,
    pub score: f64,
    pub time: Option<f64>,
}

#[derive(Default)]
pub struct Builder {
    users: Interner,
    items: Interner,
    /// Whether the users and items were declared beforehand.
    closed: bool,
    /// For users and for items, how many more records there are, if those with no rows are only to be counted.
    undeclared: [Option<usize>; 2],
    memory_limit: MemoryLimit,
    pairs: Vec<[u32; 2]>,
    scores: ScoreColumn,
    /// Empty until a row has a time.
    times: TimeColumn,
    unscored: Vec<Unscored>,
    tally: Tally,
}

impl Builder {
    /// A `closed` builder skips the ratings of users and items that were not declared.
    pub fn new(closed: bool, memory_limit: MemoryLimit) -> Self {
        Self { closed, memory_limit, ..Self::default() }
    }

    /// Makes a record count among the N of its side, rated or not.
    pub fn declare(&mut self, side: Side, key: Key) -> Result<()> {
        let keys = if side == Side::Users { &mut self.users } else { &mut self.items };
        let known = keys.len();
        keys.intern(key)?;
        let is_due = keys.len() > known && keys.len().is_multiple_of(ROWS_BETWEEN_CHECKS);
        if is_due { self.check_room() } else { Ok(()) }
    }

    /// Of a side's records that turn out to have no rows, keeps only the number. With the records that were declared so
    /// far, there are so many in all.
    pub fn count_idle(&mut self, side: Side, records: usize) {
        let keys = if side == Side::Users { &self.users } else { &self.items };
        self.undeclared[side as usize] = Some(records.saturating_sub(keys.len()));
    }

    #[inline]
    pub fn add(&mut self, rating: Rating) -> Result<()> {
        if self.rows().is_multiple_of(ROWS_BETWEEN_CHECKS) {
            self.check_room()?;
        }
        self.tally.rows += 1;
        let (Some(user), Some(item)) = (rating.user, rating.item) else {
            self.tally.null_key += 1;
            return Ok(());
        };
        let pair = if !self.closed {
            [self.users.intern(user)?, self.items.intern(item)?]
        } else if let (Some(user), Some(item)) = (self.users.get(user), self.items.get(item)) {
            [user, item]
        } else {
            self.tally.orphaned += 1;
            return Ok(());
        };
        let time = rating.time.filter(|time| time.is_finite());
        if !rating.score.is_finite() {
            self.tally.no_score += 1;
            self.unscored.push(Unscored { user: pair[0], item: pair[1], time: time.unwrap_or(UNKNOWN) });
            return Ok(());
        }
        if rating.score.abs() > MAX_SCORE {
            let score = rating.score;
            return Err(Error::Limit(format!("{user} gave {item} a score of {score:e}; the limit is ±{MAX_SCORE:e}")));
        }

        if let Some(time) = time {
            self.times.pad(self.pairs.len());
            self.times.push(time);
        }
        self.pairs.push(pair);
        self.scores.push(rating.score);
        Ok(())
    }

    /// Looks ahead to the next check, and to the second copy that sorting makes.
    fn check_room(&self) -> Result<()> {
        let ratings = self.pairs.len() + self.unscored.len() + ROWS_BETWEEN_CHECKS;
        if ratings > MAX_RATINGS {
            return Err(Error::Limit(format!("more than {MAX_RATINGS} ratings")));
        }
        let value = self.scores.width() + if self.times.is_empty() { 0 } else { self.times.width() };
        let is_compact = self.times.is_empty() || value == size_of::<Compact>();
        let sorted_value = if is_compact { value } else { size_of::<[f64; 2]>() };
        let keys = self.users.len() + self.items.len();
        let bytes = ROWS_BETWEEN_CHECKS * (8 + value) + ratings * (4 + sorted_value) + KEY_BYTES * keys;
        self.memory_limit.afford(bytes, format_args!("reading more than {} ratings", self.rows()))
    }

    pub fn rows(&self) -> usize {
        self.tally.rows as usize
    }

    pub(crate) fn settle_key_types(&mut self) {
        self.users.settle_on_one_type();
        self.items.settle_on_one_type();
    }

    /// O(ratings × log(ratings a user)). Stars peak at 14 bytes a rating, or at 22 with whole times.
    pub fn finish(self, duplicates: Duplicates, progress: &Progress) -> Result<Dataset> {
        let Self { users, items, undeclared, mut pairs, scores, mut times, mut unscored, tally, .. } = self;
        let sort = |side: Side, mut keys: Interner| {
            let rows = pairs.iter().copied().chain(unscored.iter().map(|row| [row.user, row.item]));
            let used = rows.map(|pair| pair[side as usize]);
            let idle = undeclared[side as usize].map_or(0, |undeclared| undeclared + keys.retain(used));
            let (keys, indices) = keys.into_sorted();
            (Keys { idle, ..keys }, indices)
        };
        let ((users, user_indices), (items, item_indices)) =
            rayon::join(|| sort(Side::Users, users), || sort(Side::Items, items));
        pairs.par_iter_mut().for_each(|[user, item]| {
            *user = user_indices[*user as usize];
            *item = item_indices[*item as usize];
        });
        for row in &mut unscored {
            row.user = user_indices[row.user as usize];
            row.item = item_indices[row.item as usize];
        }
        unscored.par_sort_unstable_by_key(|row| (row.user, row.item));

        let count = users.len();
        let rows = RowWriter::new(&Arc::new(users), &Arc::new(items));
        let dataset = if times.is_empty() {
            match scores {
                ScoreColumn::Halves(scores) => {
                    merge(&by_user(count, pairs, move |row| scores[row], progress)?, rows, duplicates, progress)
                }
                ScoreColumn::Real(scores) => {
                    merge(&by_user(count, pairs, move |row| scores[row], progress)?, rows, duplicates, progress)
                }
            }
        } else {
            times.pad(pairs.len());
            rows.merge_timeline(timeline(count, pairs, scores, times, progress)?, duplicates, progress)
        }?;
        let duplicates = tally.rows - tally.null_key - tally.orphaned - tally.no_score - dataset.len() as u64;
        Ok(Dataset { unscored, tally: Tally { duplicates, ..tally }, ..dataset })
    }
}

/// Each user's rows, in order of arrival. Consumes its input, to free it before the next copy is made.
fn by_user<T: Pod + Send + Sync>(
    users: usize,
    pairs: Vec<[u32; 2]>,
    value: impl Fn(usize) -> T + Sync,
    progress: &Progress,
) -> Result<Grouped<T>> {
    Grouped::new(
        users,
        &cut(0..pairs.len(), Grouped::<T>::parts(), |_| 1),
        |part: &Range<usize>, counts| pairs[part.clone()].iter().for_each(|&[user, _]| counts[user as usize] += 1),
        |part, slots| {
            for row in part.clone() {
                if row % ROWS_BETWEEN_CHECKS == 0 {
                    progress.check()?;
                }
                slots.put(pairs[row][0], pairs[row][1], value(row));
            }
            Ok(())
        },
    )
}

/// The dataset of rows that have scores, and no times.
fn merge<T: Pod + Send + Sync + Into<f64>>(
    grouped: &Grouped<T>,
    rows: RowWriter,
    duplicates: Duplicates,
    progress: &Progress,
) -> Result<Dataset> {
    let events = |user: u32| {
        let own = grouped.group(user as usize).iter();
        own.map(|&row| Event { item: row.index, score: { row.value }.into(), time: UNKNOWN }).collect()
    };
    rows.merge(grouped.len() as u32, events, duplicates, progress)
}

/// A score and a time in five bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Compact {
    score: Halves,
    time: Ticks,
}

fn timeline(
    users: usize,
    pairs: Vec<[u32; 2]>,
    scores: ScoreColumn,
    times: TimeColumn,
    progress: &Progress,
) -> Result<Timeline> {
    match (scores, times) {
        (ScoreColumn::Halves(scores), TimeColumn::Whole(times)) => {
            let grouped = by_user(users, pairs, move |row| Compact { score: scores[row], time: times[row] }, progress)?;
            by_time(grouped, |Compact { score, time }| [score.into(), time.into()], progress)
        }
        (scores, times) => {
            let grouped = by_user(users, pairs, move |row| [scores.get(row), times.get(row)], progress)?;
            by_time(grouped, |score_and_time| score_and_time, progress)
        }
    }
}

/// Sorts each user's rows by time, and within one moment leaves them as they came.
fn by_time<T: Pod + Send + Sync>(
    mut grouped: Grouped<T>,
    score_and_time: impl Fn(T) -> [f64; 2] + Sync,
    progress: &Progress,
) -> Result<Timeline> {
    let event = |row: &Entry<T>| {
        let [score, time] = score_and_time(row.value);
        Event { item: row.index, score, time }
    };
    grouped.groups_mut().into_par_iter().try_for_each(|rows| {
        rows.sort_by(|a, b| event(a).time.total_cmp(&event(b).time));
        progress.check()
    })?;
    Timeline::of(0..grouped.len() as u32, |user| grouped.group(user as usize).iter().map(event), progress)
}

impl HeapSize for Builder {
    fn heap_bytes(&self) -> usize {
        let keys = self.users.bytes() + self.items.bytes();
        let ratings =
            vec_bytes(&self.pairs) + self.pairs.len() * self.scores.width() + self.times.len() * self.times.width();
        keys + ratings + vec_bytes(&self.unscored)
    }
}
