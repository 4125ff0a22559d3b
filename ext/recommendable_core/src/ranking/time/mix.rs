//! One choice of how much order and trend count.

use std::sync::Arc;

use foldhash::HashSet;

use super::recency::undirected_share;
use super::trend::{HalfLife, Trend};
use crate::HeapSize;
use crate::lists::Neighbor;
use crate::support::memory::vec_bytes;

/// The usual c.
pub const CROWD: f32 = 0.01;
/// The more a user's newest items say, the less the trend does. At this recency it says nothing.
const MOST_RECENCY: f32 = 3.0;

/// A mix apart from any data, so that one that was chosen on earlier ratings can be made for all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub recency: f32,
    pub half_life: HalfLife,
    /// The c: what the hottest item gains, in a mix with a trend.
    pub crowd: f32,
}

impl Recipe {
    /// Scores as if there were no times.
    pub const TIMELESS: Self = Self { recency: 0.0, half_life: HalfLife::Endless, crowd: CROWD };
}

#[derive(Default)]
pub struct Mix {
    /// The strength of a `Recency`, or 0 for none.
    pub recency: f32,
    pub crowd: f32,
    pub trend: Arc<Trend>,
    /// What each item's sum is multiplied by. It is empty where all are 1.
    lifts: Vec<f32>,
}

/// What a score is made of: `taste` × lift × the sum over the user's items + `crowd` × heat.
#[derive(Clone, Copy)]
pub struct Weights {
    pub taste: f32,
    pub crowd: f32,
}

impl Mix {
    pub fn new(recency: f32, crowd: f32, trend: Arc<Trend>) -> Self {
        let power = (1.0 - recency / MOST_RECENCY).max(0.0);
        let lifts = trend.rises.iter().map(|rise| rise.powf(power)).collect();
        Self { recency, crowd, trend, lifts }
    }

    #[inline]
    pub fn lift(&self, item: u32) -> f32 {
        self.lifts.get(item as usize).copied().unwrap_or(1.0)
    }

    pub fn has_trend(&self) -> bool {
        self.trend.half_life.is_some()
    }

    /// For items that are new to the user.
    pub fn weights(&self) -> Weights {
        let crowd = if self.has_trend() { self.crowd * undirected_share(self.recency) } else { 0.0 };
        Weights { taste: 1.0, crowd }
    }

    /// Brings the trend into some `sums` over a user's items. What those speak against gains nothing for being hot. With
    /// `strangers`, the hottest items that they do not mention come in too.
    pub fn apply(&self, sums: &[Neighbor], weights: Weights, strangers: bool) -> Vec<Neighbor> {
        let trend = &self.trend;
        let score = |sum: &Neighbor| {
            let heat = if sum.score() < 0.0 { 0.0 } else { trend.heat(sum.index()) };
            Neighbor::new(sum.index(), weights.taste * self.lift(sum.index()) * sum.score() + weights.crowd * heat)
        };
        let mut scores: Vec<_> = sums.iter().map(score).collect();

        if let Some(coolest) = trend.hottest().last().filter(|_| strangers && weights.crowd > 0.0) {
            let items = sums.iter().map(|sum| sum.index());
            let mentioned: HashSet<_> = items.filter(|&item| trend.heat(item) >= coolest.score()).collect();
            let others = trend.hottest().iter().filter(|hot| !mentioned.contains(&hot.index()));
            scores.extend(others.map(|hot| Neighbor::new(hot.index(), weights.crowd * hot.score())));
        }
        scores
    }
}

/// A trend that two mixes share is counted in both.
impl HeapSize for Mix {
    fn heap_bytes(&self) -> usize {
        self.trend.heap_bytes() + vec_bytes(&self.lifts)
    }
}
