//! What is known of one user at the time of asking.

use foldhash::HashSet;

use super::batch::Shape;
use super::clock::Clock;
use super::duplicates::Duplicates;
use super::history_rows;
use super::merging::UserRatings;
use super::ratings::{Dataset, Side};
use super::scale::Scale;
use super::time_column::UNKNOWN;
use super::timeline::{Event, keep_newest_of_each_item};
use crate::Result;
use crate::keys::{Key, Keys, OwnedKey};

/// Of a longer history, only the most recent ratings steer recommendations, if anything tells which those are.
pub const RECENT: usize = 500;

/// When a history is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Moment {
    /// Its events have no times, and so no order that a model may use.
    #[default]
    Unknown,
    /// Right after its last event.
    DuringVisit,
    At(f64),
}

#[derive(Default)]
pub struct History {
    pub(crate) user: Option<OwnedKey>,
    /// Items and scores, in order of item.
    pub(crate) ratings: Vec<(u32, f64)>,
    /// The rows behind the ratings, oldest first. It is empty if nothing tells which those are.
    events: Vec<Event>,
    moment: Moment,
    /// Items with a row but no score.
    pub(crate) unscored: Vec<u32>,
    /// Items that are newer than the model.
    pub(crate) unknown: HashSet<OwnedKey>,
    /// Items that the user is not interested in, in order.
    pub(crate) dismissed: Vec<OwnedKey>,
}

impl History {
    /// For a model that was fitted on this dataset, as of its latest time. An unknown user has none.
    pub fn of_user(dataset: &Dataset, key: Key) -> Self {
        let Some(user) = dataset.keys(Side::Users).find(key) else { return Self::default() };
        let timeline = dataset.timeline();
        Self {
            user: Some(dataset.keys(Side::Users).key(user).into()),
            ratings: dataset.ratings(user).collect(),
            events: timeline.map(|timeline| timeline.events(user).collect()).unwrap_or_default(),
            moment: timeline.map_or(Moment::Unknown, |timeline| Moment::At(timeline.latest())),
            unscored: dataset.unscored(user).collect(),
            ..Self::default()
        }
    }

    /// A visitor who has picked some items, each with the same score. The last is the newest.
    pub fn of_items<'a>(items: &Keys, picked: impl Iterator<Item = Key<'a>>, score: f64) -> Self {
        let mut history = Self { moment: Moment::DuringVisit, ..Self::default() };
        for key in picked {
            let event = history.event(items, key, score, 0.0);
            history.events.extend(event);
        }
        history.ratings = UserRatings::of(history.events.clone(), Duplicates::Max).ratings;
        history
    }

    /// One user's rows from the database, which have no order until the history is placed `at` a moment. Of an item's
    /// scores, the last is the one that was changed last.
    pub fn of_batch(items: &Keys, batch: &[u8], count: usize, shape: Shape, duplicates: Duplicates) -> Result<Self> {
        let mut history = Self::default();
        let mut revisions = Vec::with_capacity(count);
        history_rows::each_row(batch, count, shape, |key, score, time, revision| {
            if let Some(event) = history.event(items, key, score, time.unwrap_or(UNKNOWN)) {
                history.events.push(event);
                revisions.push(Event { time: revision.into(), ..event });
            }
        })?;
        history.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        history.ratings = UserRatings::of(revisions, duplicates).ratings;
        Ok(history)
    }

    pub fn at(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    /// For scores that are not those a model was fitted on: each one above zero becomes `full_score`, and the others
    /// count only as seen.
    pub fn into_likes(mut self, full_score: f64) -> Self {
        let is_like = |&(_, score): &(u32, f64)| score > 0.0 && full_score.is_finite();
        let (likes, others): (Vec<_>, Vec<_>) = self.ratings.iter().copied().partition(is_like);
        self.unscored.extend(others.into_iter().map(|(item, _)| item));
        self.ratings = likes.into_iter().map(|(item, _)| (item, full_score)).collect();

        let liked = self.events.iter().filter(|event| self.score(event.item).is_some());
        self.events = liked.map(|&event| Event { score: full_score, ..event }).collect();
        self
    }

    /// Dismissing an item takes the place of all that the user has said of it.
    pub fn dismissing(mut self, items: &Keys, mut dismissed: Vec<OwnedKey>) -> Self {
        if dismissed.is_empty() {
            return self;
        }
        dismissed.sort_unstable();
        dismissed.dedup();
        let indices: HashSet<u32> = dismissed.iter().filter_map(|key| items.index(key.key())).collect();
        self.ratings.retain(|(item, _)| !indices.contains(item));
        self.events.retain(|event| !indices.contains(&event.item));
        Self { dismissed, ..self }
    }

    /// The dismissed items that count against their neighbors: of very many, those with the highest keys.
    pub(crate) fn dismissed(&self, items: &Keys) -> impl Iterator<Item = u32> {
        self.dismissed.iter().rev().filter_map(|key| items.index(key.key())).take(RECENT)
    }

    /// Whether an item that is newer than the model may be shown.
    pub(crate) fn allows_unknown(&self, key: Key, include_seen: bool) -> bool {
        let key = key.into();
        (include_seen || !self.unknown.contains(&key)) && self.dismissed.binary_search(&key).is_err()
    }

    pub fn with_user(self, user: Option<OwnedKey>) -> Self {
        Self { user, ..self }
    }

    /// The same user after some `later` rows, each of an item, a score and a time.
    pub(super) fn followed_by<'a>(
        mut self,
        items: &Keys,
        later: impl Iterator<Item = (Key<'a>, Event)>,
        duplicates: Duplicates,
    ) -> Self {
        for (key, Event { score, time, .. }) in later {
            let event = self.event(items, key, score, time);
            self.events.extend(event);
        }
        Self { ratings: UserRatings::of(self.events.clone(), duplicates).ratings, ..self }
    }

    /// The model's items that the user has a row for.
    pub(crate) fn seen(&self) -> impl Iterator<Item = u32> {
        self.ratings.iter().map(|&(item, _)| item).chain(self.unscored.iter().copied())
    }

    pub(crate) fn has_order(&self) -> bool {
        self.moment != Moment::Unknown && self.latest() > UNKNOWN
    }

    pub(crate) fn is_in_visit(&self, clock: Clock) -> bool {
        match self.moment {
            Moment::Unknown => false,
            Moment::DuringVisit => true,
            Moment::At(now) => clock.same_visit(now, self.latest()),
        }
    }

    /// The most recent ratings, newest first, or all of them if nothing tells which those are.
    pub(crate) fn recent(&self) -> Vec<(u32, f64)> {
        if self.events.is_empty() {
            return self.ratings.clone();
        }
        let mut events = self.events.clone();
        if events.len() > self.ratings.len() {
            keep_newest_of_each_item(&mut events);
        }
        let newest = events.iter().rev().take(RECENT);
        newest.filter_map(|event| Some((event.item, self.score(event.item)?))).collect()
    }

    /// The events that spoke for their items, and were not taken back. Oldest first.
    pub(crate) fn picks(&self, scale: &Scale) -> Vec<Event> {
        let is_pick = |event: &&Event| scale.is_pick(event.score, || self.score(event.item));
        self.events.iter().filter(is_pick).copied().collect()
    }

    pub(super) fn latest(&self) -> f64 {
        self.events.last().map_or(UNKNOWN, |event| event.time)
    }

    pub(crate) fn score(&self, item: u32) -> Option<f64> {
        let position = self.ratings.binary_search_by_key(&item, |&(item, _)| item).ok()?;
        Some(self.ratings[position].1)
    }

    /// The event that a row is, or None once its item has been noted as unscored or unknown.
    fn event(&mut self, items: &Keys, key: Key, score: f64, time: f64) -> Option<Event> {
        match items.index(key) {
            Some(item) if score.is_finite() => return Some(Event { item, score, time }),
            Some(item) => self.unscored.push(item),
            None => _ = self.unknown.insert(key.into()),
        }
        None
    }
}
