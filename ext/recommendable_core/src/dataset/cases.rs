//! The questions that held-out ratings put to a model: given this history, which of these items does it name?

use fastrand::Rng;
use foldhash::HashSet;

use super::history::{History, Moment};
use super::ratings::{Dataset, Side};
use super::timeline::Event;
use crate::keys::Key;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Goal {
    /// All of a user's held-out items, from their ratings in training.
    NewItems,
    /// One held-out event of an item that is new to the user, from all of theirs before it.
    NextItem,
    /// The same, for an event that is not the first of its visit.
    NextInVisit,
    /// The items of one held-out visit, new or not, from all of the user's events before it.
    NextVisit,
}

pub struct Case<'a> {
    pub history: History,
    /// How many of the user's held-out events the history has.
    pub given: usize,
    /// Never empty, and spelled as in training.
    pub wanted: HashSet<Key<'a>>,
}

pub struct Cases<'a, F> {
    pub train: &'a Dataset,
    pub test: &'a Dataset,
    pub goal: Goal,
    /// Whether a held-out score counts as a hit.
    pub is_hit: F,
    pub seed: u64,
}

impl<'a, F: Fn(f64) -> bool> Cases<'a, F> {
    /// Whether a user of the test side has any case.
    pub fn has_any(&self, user: u32) -> bool {
        match self.goal {
            Goal::NewItems => self.test.ratings(user).any(|(_, score)| (self.is_hit)(score)),
            _ => !self.targets(user).is_empty(),
        }
    }

    /// At most so many of a user's cases, drawn at random.
    pub fn of(&self, user: u32, most: usize) -> Vec<Case<'a>> {
        if self.goal == Goal::NewItems {
            let hits = self.test.ratings(user).filter(|&(_, score)| (self.is_hit)(score));
            let wanted = hits.map(|(item, _)| self.key(item)).collect();
            return vec![Case { history: self.history(user), given: 0, wanted }];
        }

        let mut targets = self.targets(user);
        Rng::with_seed(self.seed ^ u64::from(user).wrapping_mul(0x9E37_79B9_7F4A_7C15)).shuffle(&mut targets);
        let later = self.later(user);
        let case = |target: Target| {
            let earlier = later[..target.given].iter().map(|&event| (self.key(event.item), event));
            let history = self.history(user).followed_by(&self.train.items, earlier, self.train.duplicates);
            let moment = match self.goal {
                Goal::NextVisit => Moment::At(later[target.given].time),
                _ => Moment::DuringVisit,
            };
            let hits = later[target.given..][..target.len].iter().filter(|event| (self.is_hit)(event.score));
            let wanted = hits.map(|event| self.key(event.item)).collect();
            Case { history: history.at(moment), given: target.given, wanted }
        };
        targets.into_iter().take(most).map(case).collect()
    }

    /// The runs of a user's held-out events that could be asked for. Each has a hit, and something before it.
    fn targets(&self, user: u32) -> Vec<Target> {
        let later = self.later(user);
        let Some(timeline) = self.test.timeline.as_ref().filter(|_| !later.is_empty()) else { return Vec::new() };
        let clock = timeline.clock();
        let history = self.history(user);
        let mut seen: HashSet<Key> = history.seen().map(|item| self.train.items.key(item)).collect();
        let mut previous = (!history.ratings.is_empty()).then(|| history.latest());

        let mut targets = Vec::new();
        let mut given = 0;
        for run in later.chunk_by(|a, b| self.goal == Goal::NextVisit && clock.same_visit(a.time, b.time)) {
            let is_new = seen.insert(self.key(run[0].item));
            let suits = |previous| match self.goal {
                Goal::NextVisit => true,
                Goal::NextInVisit => is_new && clock.same_visit(previous, run[0].time),
                Goal::NewItems | Goal::NextItem => is_new,
            };
            if previous.is_some_and(suits) && run.iter().any(|event| (self.is_hit)(event.score)) {
                targets.push(Target { given, len: run.len() });
            }
            previous = Some(run[run.len() - 1].time);
            given += run.len();
        }
        targets
    }

    fn history(&self, user: u32) -> History {
        History::of_user(self.train, self.test.keys(Side::Users).key(user))
    }

    fn later(&self, user: u32) -> Vec<Event> {
        self.test.timeline.as_ref().map(|timeline| timeline.events(user).collect()).unwrap_or_default()
    }

    /// A held-out item's key as the training side has it, if it does.
    fn key(&self, item: u32) -> Key<'a> {
        let key = self.test.items.key(item);
        self.train.items.find(key).map_or(key, |own| self.train.items.key(own))
    }
}

struct Target {
    given: usize,
    len: usize,
}

/// An even sample of at most so many of the `users`.
pub fn even_sample(users: &[u32], most: usize) -> Vec<u32> {
    let count = users.len().min(most);
    (0..count).map(|pick| users[pick * users.len() / count]).collect()
}
