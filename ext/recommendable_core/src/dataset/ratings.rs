//! The dataset itself, and the ways to read it.

use std::ops::Range;
use std::sync::Arc;

use sprs::CsMatBase;

use super::duplicates::Duplicates;
use super::scale::Scale;
use super::score_column::ScoreColumn;
use super::timeline::{Event, Timeline};
use crate::HeapSize;
use crate::keys::Keys;
use crate::lists::{Lists, Neighbor, sort_best_first};
use crate::support::memory::vec_bytes;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Users,
    Items,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Users => Self::Items,
            Self::Items => Self::Users,
        }
    }
}

/// The lists that items have by their content, to make up for ratings that they lack.
pub(crate) struct ContentBlend {
    pub content: Lists,
    /// The number of ratings at which these count as much as content.
    pub even_at: f32,
}

/// What became of the rows that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub rows: u64,
    /// Merged into another row for the same pair.
    pub duplicates: u64,
    pub null_key: u64,
    /// NULL, NaN or infinite.
    pub no_score: u64,
    /// The user or the item no longer exists.
    pub orphaned: u64,
}

/// Who rated what, a row for each user. Scores lie beside it in the same order, because their type varies.
pub(super) type Pattern = CsMatBase<(), u32, Vec<usize>, Vec<u32>, Vec<()>, usize>;

/// A row with no score, which counts only as seen. Its time is −∞ where unknown.
#[derive(Clone, Copy)]
pub(crate) struct Unscored {
    pub(crate) user: u32,
    pub(crate) item: u32,
    pub(crate) time: f64,
}

pub struct Dataset {
    pub(super) users: Arc<Keys>,
    pub(super) items: Arc<Keys>,
    pub(super) pattern: Pattern,
    pub(super) scores: ScoreColumn,
    /// The rows that the ratings were merged from, if any had a time.
    pub(crate) timeline: Option<Timeline>,
    /// How they were merged.
    pub(crate) duplicates: Duplicates,
    /// In order of user.
    pub(crate) unscored: Vec<Unscored>,
    /// Each item's number of ratings.
    pub(super) popularity: Vec<u32>,
    pub(crate) tally: Tally,
    /// Users who gave an item different scores, of which the last counts.
    pub(super) undecided: Vec<u32>,
    pub(crate) blend: Option<Arc<ContentBlend>>,
}

impl Dataset {
    pub fn keys(&self, side: Side) -> &Arc<Keys> {
        match side {
            Side::Users => &self.users,
            Side::Items => &self.items,
        }
    }

    /// The number of ratings.
    pub fn len(&self) -> usize {
        self.pattern.nnz()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len() * (4 + self.scores.width()) + self.timeline.as_ref().map_or(0, Timeline::bytes)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn undecided_users(&self) -> &[u32] {
        &self.undecided
    }

    /// A user's items in order, each with its score.
    pub fn ratings(&self, user: u32) -> impl ExactSizeIterator<Item = (u32, f64)> {
        self.row(user).map(|position| (self.pattern.indices()[position], self.scores.get(position)))
    }

    pub(crate) fn score(&self, user: u32, item: u32) -> Option<f64> {
        self.position(user, item).map(|position| self.scores.get(position))
    }

    /// Whether the ratings have times, and not all the same one.
    pub fn has_order(&self) -> bool {
        self.timeline().is_some()
    }

    /// None unless the ratings have an order.
    pub(crate) fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|timeline| timeline.has_order())
    }

    /// Whether a user has several events for one item.
    pub(crate) fn has_repeats(&self, user: u32) -> bool {
        self.timeline().is_some_and(|timeline| timeline.events(user).len() > self.row(user).len())
    }

    /// A user's events that spoke for their items, and were not taken back. Oldest first.
    pub(crate) fn picks(&self, user: u32, scale: &Scale) -> Vec<Event> {
        let Some(timeline) = self.timeline() else { return Vec::new() };
        let has_repeats = self.has_repeats(user);
        let rating = |event: &Event| if has_repeats { self.score(user, event.item) } else { Some(event.score) };
        let mut picks: Vec<_> = timeline.events(user).collect();
        picks.retain(|event| scale.is_pick(event.score, || rating(event)));
        picks
    }

    pub(crate) fn unscored(&self, user: u32) -> impl Iterator<Item = u32> {
        let from_user = &self.unscored[self.unscored.partition_point(|row| row.user < user)..];
        from_user.iter().take_while(move |row| row.user == user).map(|row| row.item)
    }

    pub(crate) fn blend(&self) -> Option<&ContentBlend> {
        self.blend.as_deref()
    }

    /// The number of ratings of each user or item.
    pub fn counts(&self, side: Side) -> Vec<u32> {
        match side {
            Side::Users => (0..self.users.len() as u32).map(|user| self.row(user).len() as u32).collect(),
            Side::Items => self.popularity.clone(),
        }
    }

    /// For lists that were made elsewhere, and read in with owners for users and members for items.
    pub fn to_lists(&self, min_score: f32) -> Lists {
        let list = |owner| {
            let members = self.ratings(owner).map(|(member, score)| Neighbor::new(member, score as f32));
            let mut list: Vec<_> = members.filter(|member| member.score() > min_score).collect();
            sort_best_first(&mut list);
            list
        };
        Lists::new(&self.users, &self.items, (0..self.users.len() as u32).map(list).collect())
    }

    /// Where a user's ratings lie in `rated_items` and `scores`.
    #[inline]
    pub(crate) fn row(&self, user: u32) -> Range<usize> {
        self.pattern.indptr().outer_inds_sz(user as usize)
    }

    pub(super) fn position(&self, user: u32, item: u32) -> Option<usize> {
        let row = self.row(user);
        let offset = self.rated_items()[row.clone()].binary_search(&item).ok()?;
        Some(row.start + offset)
    }

    pub(crate) fn rated_items(&self) -> &[u32] {
        self.pattern.indices()
    }

    pub(crate) fn scores(&self) -> &ScoreColumn {
        &self.scores
    }
}

impl HeapSize for Dataset {
    fn heap_bytes(&self) -> usize {
        let keys = self.users.heap_bytes() + self.items.heap_bytes();
        let starts = self.users.len() * size_of::<usize>();
        let content = self.blend().map_or(0, |blend| blend.content.heap_bytes());
        self.bytes() + keys + starts + vec_bytes(&self.popularity) + vec_bytes(&self.unscored) + content
    }
}
