//! Collects rows as they stream in, then sorts them into a dataset.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use rayon::prelude::*;

use super::duplicates::{Duplicates, Merged, Timed};
use super::ratings::{Dataset, Side, Tally, Unscored};
use super::row_writer::RowWriter;
use super::score_column::ScoreColumn;
use crate::keys::{Interner, Key};
use crate::support::grouped::{Grouped, cut};
use crate::support::memory::vec_bytes;
use crate::{Error, HeapSize, MemoryLimit, Progress, Result};

/// Squares of larger scores, summed and multiplied, would overflow.
pub const MAX_SCORE: f64 = 1e50;
const MAX_RATINGS: usize = 4_000_000_000;
const ROWS_BETWEEN_CHECKS: usize = 1 << 16;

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
    memory_limit: MemoryLimit,
    pairs: Vec<[u32; 2]>,
    scores: ScoreColumn,
    /// Empty until a row has a time.
    times: Vec<f64>,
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
        match side {
            Side::Users => self.users.intern(key).map(drop),
            Side::Items => self.items.intern(key).map(drop),
        }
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
        if !rating.score.is_finite() {
            self.tally.no_score += 1;
            let time = rating.time.unwrap_or(f64::NEG_INFINITY);
            self.unscored.push(Unscored { user: pair[0], item: pair[1], time });
            return Ok(());
        }
        if rating.score.abs() > MAX_SCORE {
            let score = rating.score;
            return Err(Error::Limit(format!("{user} gave {item} a score of {score:e}; the limit is ±{MAX_SCORE:e}")));
        }

        if let Some(time) = rating.time {
            self.times.resize(self.pairs.len(), f64::NEG_INFINITY);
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
        let values = if self.times.is_empty() { self.scores.width() } else { 16 };
        let bytes = ratings * (12 + 2 * values) + self.users.bytes() + self.items.bytes();
        self.memory_limit.afford(bytes, format_args!("reading more than {} ratings", self.rows()))
    }

    pub fn rows(&self) -> usize {
        self.tally.rows as usize
    }

    pub(crate) fn settle_key_types(&mut self) {
        self.users.settle_on_one_type();
        self.items.settle_on_one_type();
    }

    /// O(ratings × log(ratings a user)). Stars without times peak at 14 bytes a rating.
    pub fn finish(self, duplicates: Duplicates, progress: &Progress) -> Result<Dataset> {
        let Self { users, items, mut pairs, scores, mut times, mut unscored, tally, .. } = self;
        let (users, user_indices) = users.into_sorted();
        let (items, item_indices) = items.into_sorted();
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
        let dataset = match scores {
            scores if !times.is_empty() => {
                times.resize(pairs.len(), f64::NEG_INFINITY);
                let sorted = by_user(count, pairs, move |row| [scores.get(row), times[row]], progress)?;
                merge(&sorted, |[score, time]| (score, Some(time)), rows, duplicates, progress)
            }
            ScoreColumn::Halves(scores) => {
                let sorted = by_user(count, pairs, move |row| scores[row], progress)?;
                merge(&sorted, |score| (score.into(), None), rows, duplicates, progress)
            }
            ScoreColumn::Real(scores) => {
                let sorted = by_user(count, pairs, move |row| scores[row], progress)?;
                merge(&sorted, |score| (score, None), rows, duplicates, progress)
            }
        }?;
        let duplicates = tally.rows - tally.null_key - tally.orphaned - tally.no_score - dataset.len() as u64;
        Ok(Dataset { unscored, tally: Tally { duplicates, ..tally }, ..dataset })
    }
}

/// Each user's rows, by item and then by arrival. Consumes its input, to free it before the next copy is made.
fn by_user<T: Pod + Send + Sync>(
    users: usize,
    pairs: Vec<[u32; 2]>,
    value: impl Fn(usize) -> T + Sync,
    progress: &Progress,
) -> Result<Grouped<T>> {
    let mut rows = Grouped::new(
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
    )?;
    drop((pairs, value));
    rows.groups_mut().into_par_iter().try_for_each(|row| {
        row.sort_by_key(|entry| entry.index);
        progress.check()
    })?;
    Ok(rows)
}

/// Makes one rating of each pair's rows. `open` gives a row's score and time.
fn merge<T: Pod + Send + Sync>(
    sorted: &Grouped<T>,
    open: impl Fn(T) -> (f64, Option<f64>),
    mut rows: RowWriter,
    duplicates: Duplicates,
    progress: &Progress,
) -> Result<Dataset> {
    let mut undecided = Vec::new();
    for user in 0..sorted.len() {
        progress.check()?;
        for pair in sorted.group(user).chunk_by(|a, b| a.index == b.index) {
            let item = pair[0].index;
            let (score, time) = open(pair[0].value);
            if pair.len() == 1 {
                rows.push(item, score, time);
                continue;
            }
            let events: Vec<_> =
                pair.iter().map(|row| open(row.value)).map(|(score, time)| Timed::new(score, time)).collect();
            let Merged { score, is_undecided } = duplicates.merge(&events);
            if is_undecided {
                undecided.push(user as u32);
            }
            match time {
                Some(_) => rows.push_events(item, score, &events),
                None => rows.push(item, score, None),
            }
        }
        rows.end_user();
    }
    undecided.dedup();
    Ok(Dataset { undecided, duplicates, ..rows.finish() })
}

impl HeapSize for Builder {
    fn heap_bytes(&self) -> usize {
        let keys = self.users.bytes() + self.items.bytes();
        let ratings = vec_bytes(&self.pairs) + self.pairs.len() * self.scores.width() + vec_bytes(&self.times);
        keys + ratings + vec_bytes(&self.unscored)
    }
}
