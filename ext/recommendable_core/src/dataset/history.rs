//! What is known of one user at the time of asking.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::batch::{self, Shape};
use super::duplicates::{Duplicates, Timed, latest_time};
use super::ratings::{Dataset, Side};
use crate::Result;
use crate::keys::{Key, Keys, OwnedKey};

/// Of a longer history with times, only the most recent ratings steer recommendations.
const RECENT: usize = 500;

#[derive(Default)]
pub struct History {
    pub(crate) user: Option<OwnedKey>,
    /// Items and scores, in order of item.
    pub(crate) ratings: Vec<(u32, f64)>,
    times: Option<Vec<f64>>,
    /// Items with a row but no score.
    pub(crate) unscored: Vec<u32>,
    /// Items that are newer than the model.
    pub(crate) unknown: HashSet<OwnedKey>,
}

impl History {
    /// For a model that was fitted on this dataset. An unknown user has none.
    pub fn of_user(dataset: &Dataset, key: Key) -> Self {
        dataset.keys(Side::Users).find(key).map_or_else(Self::default, |user| Self {
            user: Some(dataset.keys(Side::Users).key(user).into()),
            ratings: dataset.ratings(user).collect(),
            times: dataset.times(user).map(<[f64]>::to_vec),
            unscored: dataset.unscored(user).collect(),
            unknown: HashSet::default(),
        })
    }

    /// A visitor who has picked some items, each with the same score.
    pub fn of_items<'a>(items: &Keys, picked: impl Iterator<Item = Key<'a>>, score: f64) -> Self {
        let mut rows = Unmerged::default();
        for (key, order) in picked.zip(0..) {
            rows.add(items, key, Timed::new(score, Some(order.into())));
        }
        rows.merge(Duplicates::Max)
    }

    /// One user's rows from the database.
    pub fn of_batch(items: &Keys, batch: &[u8], count: usize, shape: Shape, duplicates: Duplicates) -> Result<Self> {
        let mut rows = Unmerged::default();
        batch::each_rating(batch, count, shape, |rating| {
            if let Some(key) = rating.item {
                rows.add(items, key, Timed::new(rating.score, rating.time));
            }
            Ok(())
        })?;
        Ok(rows.merge(duplicates))
    }

    /// For scores that are not those a model was fitted on: each one above zero becomes `full_score`, and the others
    /// count only as seen.
    pub fn into_likes(self, full_score: f64) -> Self {
        let mut likes = Vec::new();
        let mut kept = Vec::new();
        let mut unscored = self.unscored;
        for (position, &(item, score)) in self.ratings.iter().enumerate() {
            if score > 0.0 && full_score.is_finite() {
                likes.push((item, full_score));
                kept.push(position);
            } else {
                unscored.push(item);
            }
        }
        let times = self.times.map(|times| kept.iter().map(|&position| times[position]).collect());
        Self { ratings: likes, times, unscored, ..self }
    }

    pub fn with_user(self, user: Option<OwnedKey>) -> Self {
        Self { user, ..self }
    }

    /// The model's items that the user has a row for.
    pub(crate) fn seen(&self) -> impl Iterator<Item = u32> {
        self.ratings.iter().map(|&(item, _)| item).chain(self.unscored.iter().copied())
    }

    pub(crate) fn recent(&self) -> Vec<(u32, f64)> {
        let Some(times) = self.times.as_ref().filter(|times| times.len() > RECENT) else { return self.ratings.clone() };
        let mut positions: Vec<_> = (0..times.len()).collect();
        positions.sort_by(|&a, &b| times[b].total_cmp(&times[a]));
        positions.truncate(RECENT);
        positions.sort_unstable();
        positions.into_iter().map(|position| self.ratings[position]).collect()
    }
}

/// A history's rows, before those of one item are merged.
#[derive(Default)]
struct Unmerged {
    history: History,
    by_item: BTreeMap<u32, Vec<Timed>>,
}

impl Unmerged {
    fn add(&mut self, items: &Keys, key: Key, row: Timed) {
        match items.index(key) {
            Some(item) if row.score.is_finite() => self.by_item.entry(item).or_default().push(row),
            Some(item) => self.history.unscored.push(item),
            None => _ = self.history.unknown.insert(key.into()),
        }
    }

    fn merge(self, duplicates: Duplicates) -> History {
        let ratings = self.by_item.iter().map(|(&item, rows)| (item, duplicates.merge(rows).score)).collect();
        let times = Some(self.by_item.values().map(|rows| latest_time(rows)).collect());
        History { ratings, times, ..self.history }
    }
}
