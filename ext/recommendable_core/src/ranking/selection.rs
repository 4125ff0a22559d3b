//! From scores to the list that was asked for.

use foldhash::HashSet;
use itertools::Itertools;

use super::ranker::Ranker;
use crate::dataset::History;
use crate::keys::{Key, OwnedKey};
use crate::lists::{Neighbor, Top};

#[derive(Default)]
pub struct Request<'a> {
    pub limit: usize,
    pub among: Option<Vec<Key<'a>>>,
    pub exclude: Vec<Key<'a>>,
    pub include_seen: bool,
    /// Whether to fill a short list with popular items, scored 0.
    pub fallback: bool,
}

impl Ranker {
    /// The best of `scores`, then popular items, then items in `among` that nobody has rated.
    pub fn rank<'a>(&'a self, history: &History, scores: &[Neighbor], request: &Request<'a>) -> Vec<(Key<'a>, f32)> {
        let mut barred: HashSet<u32> = request.exclude.iter().filter_map(|&key| self.items.index(key)).collect();
        barred.extend(self.own_index(history));
        if !request.include_seen {
            barred.extend(history.ratings.iter().map(|rating| rating.0).chain(history.unscored.iter().copied()));
        }
        let among: Option<HashSet<u32>> =
            request.among.as_ref().map(|keys| keys.iter().filter_map(|&key| self.items.index(key)).collect());
        let in_scope = |item: u32| among.as_ref().is_none_or(|among| among.contains(&item));

        let mut top = Top::new(request.limit, 0.0);
        for &scored in scores {
            if scored > top.floor() && !barred.contains(&scored.index()) && in_scope(scored.index()) {
                top.offer(scored);
            }
        }
        let best = top.into_sorted();
        let mut list: Vec<_> = best.iter().map(|scored| (self.items.key(scored.index()), scored.score())).collect();
        if !request.fallback || list.len() == request.limit {
            return list;
        }

        barred.extend(best.iter().map(|scored| scored.index()));
        // What the user's dislikes speak against waits until the rest has run out.
        let has_dislikes = history.ratings.iter().any(|rating| self.scale.weight(rating.1) < 0.0);
        let opposed = scores.iter().filter(|scored| has_dislikes && scored.score() < 0.0);
        let opposed: HashSet<u32> = opposed.map(|scored| scored.index()).collect();
        let popular = self.popular.iter().map(|scored| scored.index());
        let popular = popular.clone().filter(|item| !opposed.contains(item)).chain(popular);
        let filler = popular.filter(|&item| in_scope(item) && barred.insert(item));
        list.extend(filler.take(request.limit - list.len()).map(|item| (self.items.key(item), 0.0)));

        let excluded: HashSet<_> = request.exclude.iter().collect();
        let is_free = |key: &Key| match self.items.index(*key) {
            Some(item) => !barred.contains(&item),
            None => !excluded.contains(key) && (request.include_seen || !history.unknown.contains(&(*key).into())),
        };
        let mut unrated: Vec<_> = request.among.iter().flatten().copied().filter(is_free).collect();
        unrated.sort_unstable();
        unrated.dedup();
        list.extend(unrated.into_iter().take(request.limit - list.len()).map(|key| (key, 0.0)));
        list
    }

    /// The same for scores that were counted elsewhere, for items that may be newer than the model.
    pub fn rank_counted<'a>(
        &'a self,
        history: &History,
        counted: &'a [(OwnedKey, f32)],
        request: &Request<'a>,
    ) -> Vec<(Key<'a>, f32)> {
        let mut barred: HashSet<Key> = request.exclude.iter().copied().collect();
        if !request.include_seen {
            let seen = history.ratings.iter().map(|rating| rating.0).chain(history.unscored.iter().copied());
            barred.extend(seen.map(|item| self.items.key(item)).chain(history.unknown.iter().map(OwnedKey::key)));
        }
        let among: Option<HashSet<Key>> = request.among.as_ref().map(|keys| keys.iter().copied().collect());
        let allowed = |key: &Key| !barred.contains(key) && among.as_ref().is_none_or(|among| among.contains(key));
        let scored = counted.iter().map(|(key, score)| (key.key(), *score)).filter(|entry| allowed(&entry.0));
        let mut list =
            scored.k_smallest_by(request.limit, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))).collect_vec();

        if list.len() < request.limit {
            let exclude = request.exclude.iter().copied().chain(list.iter().map(|entry| entry.0)).collect();
            let rest = Request { limit: request.limit - list.len(), exclude, among: request.among.clone(), ..*request };
            list.extend(self.rank(history, &[], &rest));
        }
        list
    }
}
