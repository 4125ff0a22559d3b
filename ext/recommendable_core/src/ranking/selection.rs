//! From scores to the list that was asked for.

use std::borrow::Cow;

use foldhash::HashSet;

use super::ranker::Ranker;
use crate::dataset::History;
use crate::keys::{Key, Keys};
use crate::lists::{Neighbor, Top};

#[derive(Default)]
pub struct Request<'a> {
    pub limit: usize,
    pub among: Option<Among<'a>>,
    pub exclude: Vec<Key<'a>>,
    pub include_seen: bool,
    /// Whether to fill a short list with trending or popular items, scored 0.
    pub fallback: bool,
    /// Whether to leave out the items in `among` that nobody has rated.
    pub rated_only: bool,
}

/// The only items that a list may have. They are looked up once, for any number of users.
pub struct Among<'a> {
    keys: Vec<Key<'a>>,
    /// Among the ranker's items.
    indices: HashSet<u32>,
}

impl<'a> Among<'a> {
    pub fn new(items: &Keys, keys: Vec<Key<'a>>) -> Self {
        Self { indices: indices(items, &keys), keys }
    }
}

/// Scores in no order, by index into `items`. Those are the ranker's own, unless the scores were counted elsewhere and
/// may name items that are newer than the model.
#[derive(Clone, Copy)]
pub struct ScoredItems<'a, 's> {
    pub items: &'a Keys,
    pub scores: &'s [Neighbor],
}

impl Ranker {
    /// The list for a request, from a user's `scored` items with any trend and repeats added. Scores that are not sums over
    /// a user's items, such as the popular ones, come with an empty history and stay as they are.
    pub fn rank<'a>(
        &'a self,
        history: &History,
        scored: ScoredItems<'a, '_>,
        request: &Request<'a>,
    ) -> Vec<(Key<'a>, f32)> {
        let habit = self.timing.habit.as_ref().filter(|_| request.include_seen);
        let uses_time = habit.is_some() || self.timing.mix_for(history).has_trend();
        if uses_time && std::ptr::eq(scored.items, self.items()) && self.has_likes(history) {
            self.select(history, scored.items, &self.timed(scored.scores, history, habit, request.fallback), request)
        } else {
            self.select(history, scored.items, scored.scores, request)
        }
    }

    /// The best of some `items` by their `scores`, then the filler, then items in `among` that nobody has rated.
    pub(super) fn select<'a>(
        &'a self,
        history: &History,
        items: &'a Keys,
        scores: &[Neighbor],
        request: &Request<'a>,
    ) -> Vec<(Key<'a>, f32)> {
        if request.limit == 0 {
            return Vec::new();
        }
        let filter = self.filter(items, history, request);
        let best = Top::new(request.limit, 0.0).of_those(scores, |item| filter.allows(item));
        let mut list: Vec<_> = best.iter().map(|entry| (items.key(entry.index()), entry.score())).collect();
        if !request.fallback || list.len() == request.limit {
            return list;
        }

        let mut filter =
            if std::ptr::eq(items, self.items()) { filter } else { self.filter(&self.items, history, request) };
        filter.barred.extend(best.iter().filter_map(|entry| reindex(entry.index(), items, &self.items)));
        let opposed = self.opposed(history, ScoredItems { items, scores });
        let for_everyone = if self.timing.fills { self.trending() } else { self.popular() };
        let for_everyone = for_everyone.iter().map(|entry| entry.index());
        let unopposed_first = for_everyone.clone().filter(|item| !opposed.contains(item)).chain(for_everyone);
        let filler = unopposed_first.filter(|&item| filter.admit(item)).take(request.limit - list.len());
        list.extend(filler.map(|item| (self.items.key(item), 0.0)));

        if list.len() < request.limit && !request.rated_only {
            let unrated = self.rest_of_among(history, request, &filter, &list);
            list.extend(unrated.into_iter().take(request.limit - list.len()).map(|key| (key, 0.0)));
        }
        list
    }

    /// Which of some `items` a request allows.
    fn filter<'r>(&self, items: &Keys, history: &History, request: &'r Request) -> Filter<'r> {
        let mut barred = indices(items, &request.exclude);
        barred.extend(history.dismissed.iter().filter_map(|key| items.index(key.key())));
        barred.extend(self.own_index(history).and_then(|own| reindex(own, &self.items, items)));
        if !request.include_seen {
            barred.extend(history.seen().filter_map(|item| reindex(item, &self.items, items)));
            barred.extend(history.unknown.iter().filter_map(|key| items.index(key.key())));
        }
        let is_own = std::ptr::eq(items, self.items());
        let among = request.among.as_ref().map(|among| match is_own {
            true => Cow::Borrowed(&among.indices),
            false => Cow::Owned(indices(items, &among.keys)),
        });
        Filter { barred, among }
    }

    /// What the user's dislikes speak against, which waits until the rest of the filler has run out.
    fn opposed(&self, history: &History, scored: ScoredItems) -> HashSet<u32> {
        let has_dislikes = history.ratings.iter().any(|&(_, score)| self.scale.weight(score) < 0.0);
        if !has_dislikes && history.dismissed.is_empty() {
            return HashSet::default();
        }
        let negative = scored.scores.iter().filter(|entry| entry.score() < 0.0);
        negative.filter_map(|entry| reindex(entry.index(), scored.items, &self.items)).collect()
    }

    /// The keys in `among` that are allowed and not yet `listed`, in order. The model need not know them.
    fn rest_of_among<'a>(
        &self,
        history: &History,
        request: &Request<'a>,
        filter: &Filter,
        listed: &[(Key, f32)],
    ) -> Vec<Key<'a>> {
        let Some(among) = &request.among else { return Vec::new() };
        let taken: HashSet<&Key> = request.exclude.iter().chain(listed.iter().map(|(key, _)| key)).collect();
        let is_free = |key: &Key| match self.items.index(*key) {
            Some(item) => filter.allows(item),
            None => !taken.contains(key) && history.allows_unknown(*key, request.include_seen),
        };
        let mut rest: Vec<_> = among.keys.iter().copied().filter(is_free).collect();
        rest.sort_unstable();
        rest.dedup();
        rest
    }
}

/// The items that a list may have, by index.
struct Filter<'r> {
    barred: HashSet<u32>,
    among: Option<Cow<'r, HashSet<u32>>>,
}

impl Filter<'_> {
    fn allows(&self, item: u32) -> bool {
        self.is_in_scope(item) && !self.barred.contains(&item)
    }

    /// Whether an item is allowed, which from then on it is not.
    fn admit(&mut self, item: u32) -> bool {
        self.is_in_scope(item) && self.barred.insert(item)
    }

    fn is_in_scope(&self, item: u32) -> bool {
        self.among.as_ref().is_none_or(|among| among.contains(&item))
    }
}

fn indices(items: &Keys, keys: &[Key]) -> HashSet<u32> {
    keys.iter().filter_map(|&key| items.index(key)).collect()
}

/// Where an item of some keys is among others, which are most often the very same.
fn reindex(item: u32, from: &Keys, to: &Keys) -> Option<u32> {
    if std::ptr::eq(from, to) { Some(item) } else { to.index(from.key(item)) }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn ranks_items_that_are_newer_than_the_model_and_fills_from_its_own() {
        let popular = vec![Neighbor::new(2, 9.0), Neighbor::new(0, 8.0), Neighbor::new(1, 7.0)];
        let ranker = Ranker { items: Arc::new(Keys::serial(4)), popular, ..Ranker::default() };
        let history = History::of_items(ranker.items(), [0, 8].map(Key::Integer).into_iter(), 1.0);
        let items = Keys::from_sorted([0, 2, 7, 8].map(Key::Integer).into_iter());
        let scores: Vec<_> = (0..4).map(|item| Neighbor::new(item, 3.0)).collect();
        let among = Some(Among::new(ranker.items(), (0..10).map(Key::Integer).collect()));
        let request =
            Request { limit: 20, among, exclude: vec![Key::Integer(5)], fallback: true, ..Request::default() };

        let list = ranker.rank(&history, ScoredItems { items: &items, scores: &scores }, &request);
        let expected = [(2, 3.0), (7, 3.0), (1, 0.0), (3, 0.0), (4, 0.0), (6, 0.0), (9, 0.0)];
        assert_eq!(list, expected.map(|(item, score)| (Key::Integer(item), score)));
    }
}
