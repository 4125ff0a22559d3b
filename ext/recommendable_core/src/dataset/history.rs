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

/// How a user's scores go onto the scale of a model.
#[derive(Clone, Copy)]
pub enum Scoring {
    AsTheyAre,
    /// They are not the scores that it was fitted on, so each one above zero counts as this one.
    AsLikes(f64),
}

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
        let mut rows = Rows::default();
        picked.zip(0..).for_each(|(key, order)| rows.add(items, key, Timed::new(score, Some(order.into()))));
        rows.merge(Duplicates::Max)
    }

    /// One user's rows from the database.
    pub fn of_batch(items: &Keys, batch: &[u8], count: usize, shape: Shape, duplicates: Duplicates) -> Result<Self> {
        let mut rows = Rows::default();
        batch::each_rating(batch, count, shape, |rating| {
            rating.item.inspect(|&key| rows.add(items, key, Timed::new(rating.score, rating.time)));
            Ok(())
        })?;
        Ok(rows.merge(duplicates))
    }

    pub fn scored(mut self, scoring: Scoring) -> Self {
        let Scoring::AsLikes(full_score) = scoring else { return self };
        let counts = |score: f64| score > 0.0 && full_score.is_finite();
        self.unscored.extend(self.ratings.iter().filter(|rating| !counts(rating.1)).map(|rating| rating.0));
        if let Some(times) = &mut self.times {
            *times =
                times.iter().zip(&self.ratings).filter(|(_, rating)| counts(rating.1)).map(|(&time, _)| time).collect();
        }
        self.ratings =
            self.ratings.iter().filter(|rating| counts(rating.1)).map(|&(item, _)| (item, full_score)).collect();
        self
    }

    /// Says whose it is.
    pub fn of(self, user: Option<OwnedKey>) -> Self {
        Self { user, ..self }
    }

    pub(crate) fn recent(&self) -> Vec<(u32, f64)> {
        let Some(times) = self.times.as_ref().filter(|times| times.len() > RECENT) else { return self.ratings.clone() };
        let mut positions: Vec<_> = (0..times.len()).collect();
        positions.sort_by(|&a, &b| times[b].total_cmp(&times[a]));
        positions[..RECENT].sort_unstable();
        positions[..RECENT].iter().map(|&position| self.ratings[position]).collect()
    }
}

#[derive(Default)]
struct Rows {
    history: History,
    by_item: BTreeMap<u32, Vec<Timed>>,
}

impl Rows {
    fn add(&mut self, items: &Keys, key: Key, row: Timed) {
        match items.index(key) {
            Some(item) if row.score.is_finite() => self.by_item.entry(item).or_default().push(row),
            Some(item) => self.history.unscored.push(item),
            None => _ = self.history.unknown.insert(key.into()),
        }
    }

    fn merge(self, duplicates: Duplicates) -> History {
        let ratings = self.by_item.iter().map(|(&item, rows)| (item, duplicates.merge(rows).0)).collect();
        let times = Some(self.by_item.values().map(|rows| latest_time(rows)).collect());
        History { ratings, times, ..self.history }
    }
}
