//! A model that scores items for any history, and says why.

use std::sync::Arc;

use itertools::Itertools;

use super::algorithms::blended::{self, Blended};
use super::algorithms::popular;
use super::list_source::{FittedLists, ListKind, ListSource};
use super::method::Method;
use super::options::Options;
use super::scorer::{Assessment, Scorer, Taste};
use super::time::directed;
use super::time::mix::Weights;
use super::time::recency::Recency;
use super::time::repeats::Habit;
use super::time::timing::{Choice, Timing};
use crate::dataset::scale::DISLIKE;
use crate::dataset::{Dataset, History, Scale, Side, Totals};
use crate::keys::{Key, Keys};
use crate::lists::{Lists, Neighbor, sort_best_first};
use crate::support::memory::vec_bytes;
use crate::{Error, HeapSize, Progress, Result, similarity};

pub struct Ranker {
    pub(crate) items: Arc<Keys>,
    pub(crate) scale: Scale,
    /// Every item that has a rating, best first.
    pub(crate) popular: Vec<Neighbor>,
    pub(crate) method: Method,
    /// Whether there are lists of `ListKind::Content`, which add to the method's scores.
    pub(crate) blended: bool,
    pub(crate) timing: Timing,
}

/// A ranker and its lists, which are stored apart. One that was loaded has no lists.
#[derive(Default)]
pub struct Fitted {
    pub ranker: Ranker,
    pub lists: FittedLists,
}

impl Ranker {
    /// Learns from `dataset`, which is the `whole` or some of its users. It knows nothing of time yet, but `with_order` has
    /// the directed lists.
    pub(super) fn learn(
        dataset: &Dataset,
        whole: &Dataset,
        options: &Options,
        with_order: bool,
        progress: &Progress,
    ) -> Result<Fitted> {
        let items = dataset.keys(Side::Items).clone();
        let mut lists = FittedLists::default();
        let method = Method::fit(dataset, options, &mut lists, progress)?;
        if with_order {
            lists.extend_main(directed::fit(dataset, options, progress)?);
        }

        let blend = dataset.blend().filter(|_| options.algorithm.adds_content());
        if let Some(blend) = blend {
            let counts = whole.counts(Side::Items);
            let positive = similarity::Options { min_score: 0.0, ..options.item_similarity.clone() };
            lists.add(ListKind::Content, items.len(), blended::lists(&blend.content, &counts, &positive.top(&items)));
        }

        let popular = popular::of(whole, &options.scale);
        let ranker = Self { items, scale: options.scale, popular, method, blended: blend.is_some(), ..Self::default() };
        Ok(Fitted { ranker, lists })
    }

    pub(super) fn keep_time(
        &mut self,
        dataset: &Dataset,
        choice: &Choice,
        options: &Options,
        progress: &Progress,
    ) -> Result<()> {
        self.timing = Timing::fit(dataset, &self.popular, choice, options, progress)?;
        Ok(())
    }

    /// `:item_knn` on `similar` items that were found elsewhere, or with none `:popular`.
    pub fn from_totals(totals: &Totals, similar: Option<&Lists>, scale: Scale) -> Fitted {
        let items = totals.keys.clone();
        let mut lists = FittedLists::default();
        let method = match similar {
            Some(similar) => {
                lists.add(ListKind::Items, items.len(), similar.among(&items).into_neighbors());
                Method::ItemLists
            }
            None => Method::Popular,
        };
        let popular = popular::rank(&totals.counts, &totals.sums);
        Fitted { ranker: Self { items, scale, popular, method, ..Self::default() }, lists }
    }

    pub fn items(&self) -> &Keys {
        &self.items
    }

    /// The score to give items that a visitor has only picked.
    pub fn full_score(&self) -> f64 {
        self.scale.full_score()
    }

    pub fn popular(&self) -> &[Neighbor] {
        &self.popular
    }

    /// The items that were picked most lately, or with no times the popular ones.
    pub fn trending(&self) -> &[Neighbor] {
        if self.timing.trending.is_empty() { &self.popular } else { &self.timing.trending }
    }

    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    /// The user's own liked items, in no order, by how likely they are to be picked again.
    pub fn repeats(&self, history: &History) -> Vec<Neighbor> {
        let Timing { repeats, habit, clock, .. } = &self.timing;
        repeats.own_items(history, &habit.unwrap_or_default(), &self.scale, *clock)
    }

    /// The items that may be recommended, in no order, and what the user's items add up to for each. `rank` then adds
    /// any trend and repeats, which depend on the request.
    pub fn scores(&self, history: &History, source: &dyn ListSource) -> Result<Vec<Neighbor>> {
        self.sums(history, self.timing.mix_for(history).recency, source)
    }

    /// The same, for a `recency` of the caller's choosing.
    pub(super) fn sums(&self, history: &History, recency: f32, source: &dyn ListSource) -> Result<Vec<Neighbor>> {
        let taste = self.taste(history);
        let recency = self.recency(recency);
        let scores = match self.assess(&taste, &recency, source)? {
            Some(assessment) => assessment.scores(),
            None if matches!(self.method, Method::Trending) => self.trending().to_vec(),
            None => self.popular.clone(),
        };
        if scores.iter().any(|scored| scored.index() as usize >= self.items.len()) {
            return Err(Error::Damaged("names an item that its build lacks"));
        }
        Ok(scores)
    }

    /// Some `sums` with the trend in them, and with the user's own items if there is a `habit` to weigh those by. With
    /// `strangers`, an item can come in on its trend alone.
    pub(super) fn timed(
        &self,
        sums: &[Neighbor],
        history: &History,
        habit: Option<&Habit>,
        strangers: bool,
    ) -> Vec<Neighbor> {
        let mix = self.timing.mix_for(history);
        match habit {
            Some(habit) => self.timing.with_repeats(sums, history, habit, &self.scale, strangers),
            None => mix.apply(sums, mix.weights(), strangers),
        }
    }

    /// Whether a history speaks for anything. If not, its list is all filler.
    pub(super) fn has_likes(&self, history: &History) -> bool {
        history.ratings.iter().any(|&(_, score)| self.scale.weight(score) > 0.0)
    }

    /// What an item's score has beyond its shares in `explain`, for being picked lately.
    pub fn trend_share(&self, history: &History, item: Key, source: &dyn ListSource) -> Result<f32> {
        let mix = self.timing.mix_for(history);
        let Some(item) = self.items.index(item).filter(|_| mix.has_trend() && self.has_likes(history)) else {
            return Ok(0.0);
        };
        let mut sums = self.scores(history, source)?;
        sums.retain(|sum| sum.index() == item);
        let heat_alone = Weights { taste: 0.0, ..mix.weights() };
        Ok(mix.apply(&sums, heat_alone, true).iter().find(|own| own.index() == item).map_or(0.0, |own| own.score()))
    }

    /// The history's items that add to or take from an item's score, largest share first. Empty unless the item is
    /// recommended on its score.
    pub fn explain(&self, history: &History, item: Key, source: &dyn ListSource) -> Result<Vec<(Key<'_>, f32)>> {
        let Some(item) = self.items.index(item) else { return Ok(Vec::new()) };
        let taste = self.taste(history);
        let mix = self.timing.mix_for(history);
        let recency = self.recency(mix.recency);
        let Some(assessment) = self.assess(&taste, &recency, source)? else { return Ok(Vec::new()) };
        let shares = assessment.shares(item);
        let is_recommended = shares.iter().sum::<f32>() > 0.0;
        if !is_recommended {
            return Ok(Vec::new());
        }

        let shares = taste.items.iter().zip(shares).filter(|&(_, share)| share != 0.0);
        let mut shares: Vec<_> = shares.map(|(&own, share)| Neighbor::new(own, mix.lift(item) * share)).collect();
        sort_best_first(&mut shares);
        Ok(shares.iter().map(|share| (self.items.key(share.index()), share.score())).collect())
    }

    /// Asks a source for the lists that `scores` would. Takes a history with its `taste`.
    pub(super) fn ask_for_lists(&self, history: &History, taste: &Taste, source: &dyn ListSource) -> Result<()> {
        let recency = self.recency(self.timing.mix_for(history).recency);
        self.assess(taste, &recency, source).map(drop)
    }

    /// The user as an item, where the algorithm takes items to be users.
    pub(super) fn own_index(&self, history: &History) -> Option<u32> {
        let user = history.user.as_ref().filter(|_| self.method.items_are_users())?;
        self.items.find(user.key())
    }

    fn recency(&self, strength: f32) -> Recency {
        Recency { strength, items: self.items.len() as u32 }
    }

    fn assess<'a>(
        &'a self,
        taste: &'a Taste,
        recency: &'a Recency,
        source: &'a dyn ListSource,
    ) -> Result<Option<Box<dyn Assessment + 'a>>> {
        let is_in_order = recency.strength > 0.0 && !taste.places.is_empty();
        let scorer = if is_in_order { Some(recency as &dyn Scorer) } else { self.method.scorer() };
        match scorer {
            Some(scorer) if self.blended => Ok(Some(Box::new(Blended::assess(scorer, taste, source)?))),
            Some(scorer) => scorer.assess(taste, source).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn taste<'a>(&self, history: &'a History) -> Taste<'a> {
        let user = history.user.as_ref().map(|user| user.key());
        if self.method.items_are_users() {
            let own = self.own_index(history);
            let followed = history.ratings.iter().map(|&(item, _)| item);
            let (items, weights) = followed.filter(|&item| Some(item) != own).map(|item| (item, 1.0)).unzip();
            return Taste { user, items, weights, places: Vec::new() };
        }

        let weighted = history.recent().into_iter().map(|(item, score)| (item, self.scale.weight(score) as f32));
        let placed = weighted.filter(|&(_, weight)| weight != 0.0).zip(0..);
        let placed = placed.map(|((item, weight), place)| (item, weight, place));
        let dismissed = history.dismissed(&self.items).map(|item| (item, -DISLIKE as f32, 0));
        let (items, weights, places) = placed.chain(dismissed).sorted_unstable_by_key(|&(item, ..)| item).multiunzip();
        Taste { user, items, weights, places: if history.has_order() { places } else { Vec::new() } }
    }
}

/// Knows no items.
impl Default for Ranker {
    fn default() -> Self {
        Self {
            items: Arc::default(),
            scale: Scale::Picks,
            popular: Vec::new(),
            method: Method::Popular,
            blended: false,
            timing: Timing::default(),
        }
    }
}

impl HeapSize for Fitted {
    fn heap_bytes(&self) -> usize {
        let Ranker { items, popular, method, timing, .. } = &self.ranker;
        let lists: usize = self.lists.iter().map(|(_, lists)| lists.heap_bytes()).sum();
        items.heap_bytes() + vec_bytes(popular) + method.heap_bytes() + timing.heap_bytes() + lists
    }
}
