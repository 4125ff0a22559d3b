//! Which of their own items a user will pick again. With v the visits ago, and μ the share of all picks that are repeats:
//!
//! ```text
//! F_j = Σ 2^(−v/h) over the visits with j, / (1 + the same over all visits)
//! ρ_j = (repeats_j + 10 μ) / ((picks_j + 10) μ)
//! own_j = F_j ρ_j^γ
//! ```
//!
//! An item is picked at most once in a visit, however many rows that has.

use foldhash::HashSet;

use crate::dataset::{Clock, Dataset, Event, History, Scale, Side};
use crate::lists::{Neighbor, sum_by_index};
use crate::{Progress, Result};

/// An item's rate starts as that of so many usual picks.
const PRIOR_PICKS: f64 = 10.0;

/// How a list with seen items weighs the user's own against the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habit {
    /// The h, in visits.
    pub half_life: f32,
    /// The γ.
    pub rate_power: f32,
    /// What the score that an item would have as a new one is multiplied by.
    pub taste: f32,
    /// What the item's heat is multiplied by.
    pub crowd: f32,
    /// Whether lift and heat are those of the mix's trend. If not, heat is all-time popularity.
    pub follows_trend: bool,
}

impl Default for Habit {
    fn default() -> Self {
        Self { half_life: 16.0, rate_power: 0.25, taste: 0.1, crowd: 0.1, follows_trend: true }
    }
}

impl Habit {
    /// For each of its fields, a habit with the other values that are worth trying.
    pub const VARIANTS: [fn(Self) -> Vec<Self>; 5] = [
        |habit| [true, false].map(|follows_trend| Self { follows_trend, ..habit }).to_vec(),
        |habit| [0.0, 0.03, 0.1, 0.3].map(|crowd| Self { crowd, ..habit }).to_vec(),
        |habit| [0.03, 0.1, 0.3, 1.0, 3.0].map(|taste| Self { taste, ..habit }).to_vec(),
        |habit| [0.0, 0.25, 0.5, 1.0].map(|rate_power| Self { rate_power, ..habit }).to_vec(),
        |habit| [2.0, 4.0, 16.0, 64.0].map(|half_life| Self { half_life, ..habit }).to_vec(),
    ];
}

#[derive(Default)]
pub struct Repeats {
    /// The μ.
    pub share: f32,
    /// Each item's ρ. It is empty if nothing was ever picked again.
    pub rates: Vec<f32>,
}

impl Repeats {
    /// O(events).
    pub fn fit(dataset: &Dataset, scale: &Scale, progress: &Progress) -> Result<Self> {
        let Some(timeline) = dataset.timeline().filter(|timeline| timeline.len() > dataset.len()) else {
            return Ok(Self::default());
        };
        let mut picks = vec![0.0; dataset.keys(Side::Items).len()];
        let mut repeats = picks.clone();
        let mut earlier = HashSet::default();
        let clock = timeline.clock();
        for user in 0..timeline.users() {
            progress.check()?;
            earlier.clear();
            for item in visits(&dataset.picks(user, scale), clock).flatten() {
                picks[item as usize] += 1.0;
                repeats[item as usize] += f64::from(!earlier.insert(item));
            }
        }

        let share = repeats.iter().sum::<f64>() / picks.iter().sum::<f64>().max(1.0);
        if share == 0.0 {
            return Ok(Self::default());
        }
        let rate = |(repeats, picks)| ((repeats + PRIOR_PICKS * share) / ((picks + PRIOR_PICKS) * share)) as f32;
        Ok(Self { share: share as f32, rates: repeats.into_iter().zip(picks).map(rate).collect() })
    }

    /// The items that a user likes, in no order. With no order to tell visits by, F is the weight of the rating.
    pub fn own_items(&self, history: &History, habit: &Habit, scale: &Scale, clock: Clock) -> Vec<Neighbor> {
        let frequencies = if history.has_order() {
            frequencies(&history.picks(scale), habit.half_life, clock)
        } else {
            let weighted = history.ratings.iter().map(|&(item, score)| Neighbor::new(item, scale.weight(score) as f32));
            weighted.filter(|own| own.score() > 0.0).collect()
        };
        let rate = |item: u32| self.rates.get(item as usize).map_or(1.0, |rate| rate.powf(habit.rate_power));
        // An item from thousands of visits ago is still the user's own.
        let score = |own: Neighbor| (own.score() * rate(own.index())).max(f32::MIN_POSITIVE);
        frequencies.into_iter().map(|own| Neighbor::new(own.index(), score(own))).collect()
    }
}

fn frequencies(picks: &[Event], half_life: f32, clock: Clock) -> Vec<Neighbor> {
    let visits: Vec<_> = visits(picks, clock).collect();
    let weights = || (0..visits.len()).map(|ago| (-(ago as f32) / half_life).exp2());
    let total = 1.0 + weights().sum::<f32>();
    let weighted = visits.iter().rev().zip(weights());
    let terms = weighted.flat_map(|(items, weight)| items.iter().map(move |&item| (item, weight / total)));
    sum_by_index(picks.len().min(1024), terms)
}

/// The distinct items of each visit, oldest visit first.
fn visits(picks: &[Event], clock: Clock) -> impl Iterator<Item = Vec<u32>> {
    picks.chunk_by(move |a, b| clock.same_visit(a.time, b.time)).map(|visit| {
        let mut items: Vec<_> = visit.iter().map(|pick| pick.item).collect();
        items.sort_unstable();
        items.dedup();
        items
    })
}
