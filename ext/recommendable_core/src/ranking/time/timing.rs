//! All that a ranker knows of time.

use std::sync::Arc;

use super::mix::{CROWD, Mix, Recipe, Weights};
use super::repeats::{Habit, Repeats};
use super::trend::{HalfLife, Trend};
use crate::dataset::{Clock, Dataset, History, Scale};
use crate::lists::{Neighbor, mix};
use crate::ranking::options::{Dial, Options};
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Progress, Result};

/// What `trending` goes by, whatever the mix.
pub const LATELY: HalfLife = HalfLife::Relative(1.0 / 32.0);

/// What a fit is to make of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub returning: Recipe,
    pub visiting: Recipe,
    pub habit: Option<Habit>,
}

impl Choice {
    pub const TIMELESS: Self = Self { returning: Recipe::TIMELESS, visiting: Recipe::TIMELESS, habit: None };

    pub fn uses_order(&self) -> bool {
        self.returning.recency > 0.0 || self.visiting.recency > 0.0
    }
}

/// The default is that of ratings with no times, and changes no score.
#[derive(Default)]
pub struct Timing {
    pub clock: Clock,
    /// Every item that has a rating, the most picked lately first. It is empty where there are no times.
    pub trending: Vec<Neighbor>,
    /// Whether short lists are filled from those.
    pub fills: bool,
    /// For a user who comes back.
    pub returning: Mix,
    /// For one in the middle of a visit.
    pub visiting: Mix,
    /// The one with no trend, for a habit that follows none.
    pub steady: Mix,
    pub repeats: Repeats,
    /// None if seen items are scored just as new ones are.
    pub habit: Option<Habit>,
}

impl Timing {
    pub fn fit(
        dataset: &Dataset,
        popular: &[Neighbor],
        choice: &Choice,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(timeline) = dataset.timeline() else { return Ok(Self::default()) };
        let wanted = [LATELY, choice.returning.half_life, choice.visiting.half_life, HalfLife::Endless];
        let is_first = |&(position, half_life): &(usize, HalfLife)| !wanted[..position].contains(&half_life);
        let half_lives: Vec<_> = wanted.into_iter().enumerate().filter(is_first).map(|(_, own)| own).collect();
        let trends = Trend::fit(dataset, &half_lives, &options.scale, progress)?;
        let trends: Vec<_> = half_lives.into_iter().zip(trends.into_iter().map(Arc::new)).collect();
        let [lately, returning, visiting, steady] = wanted.map(|half_life| {
            let (_, trend) = trends.iter().find(|(own, _)| *own == half_life).expect("fitted above");
            trend.clone()
        });

        // Only a habit reads the heats of a trend that never fades, so they are not kept otherwise.
        let mix = |recipe: Recipe, trend: Arc<Trend>| {
            Mix::new(recipe.recency, recipe.crowd, if trend.half_life.is_some() { trend } else { Arc::default() })
        };
        Ok(Self {
            clock: timeline.clock(),
            trending: trending(popular, &lately),
            fills: options.time.trend != Dial::Off,
            returning: mix(choice.returning, returning),
            visiting: mix(choice.visiting, visiting),
            steady: choice.habit.map(|_| Mix::new(0.0, CROWD, steady)).unwrap_or_default(),
            repeats: Repeats::fit(dataset, &options.scale, progress)?,
            habit: choice.habit,
        })
    }

    pub fn mix_for(&self, history: &History) -> &Mix {
        if history.is_in_visit(self.clock) { &self.visiting } else { &self.returning }
    }

    /// Scores for the user's own items and for others, on one scale.
    pub fn with_repeats(
        &self,
        sums: &[Neighbor],
        history: &History,
        habit: &Habit,
        scale: &Scale,
        strangers: bool,
    ) -> Vec<Neighbor> {
        let own = self.repeats.own_items(history, habit, scale, self.clock);
        // Each of the user's own items gets its heat, whether or not the others mention it.
        let sums = mix(sums, 1.0, &own, 0.0);
        let weights = Weights { taste: habit.taste, crowd: habit.crowd };
        let trending = Some(self.mix_for(history)).filter(|mix| habit.follows_trend && mix.has_trend());
        mix(&trending.unwrap_or(&self.steady).apply(&sums, weights, strangers), 1.0, &own, 1.0)
    }
}

impl HeapSize for Timing {
    fn heap_bytes(&self) -> usize {
        let mixes = self.returning.heap_bytes() + self.visiting.heap_bytes() + self.steady.heap_bytes();
        vec_bytes(&self.trending) + mixes + vec_bytes(&self.repeats.rates)
    }
}

/// The `popular` items by their heat. One that is disliked on balance has none, and ties stay in order of popularity.
fn trending(popular: &[Neighbor], lately: &Trend) -> Vec<Neighbor> {
    let heat = |item: &Neighbor| if item.score() > 0.0 { lately.heat(item.index()) } else { 0.0 };
    let mut trending: Vec<_> = popular.iter().map(|item| Neighbor::new(item.index(), heat(item))).collect();
    trending.sort_by(|a, b| b.score().total_cmp(&a.score()));
    trending
}
