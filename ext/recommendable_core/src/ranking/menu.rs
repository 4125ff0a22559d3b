//! The mixes that a backtest tries, and the rule by which one of them wins.

use itertools::iproduct;

use super::contest::Gains;
use super::options::{Dial, TimeOptions};
use super::time::mix::Recipe;
use super::time::timing::LATELY;
use super::time::trend::HalfLife;

const RECENCIES: [f32; 4] = [0.0, 0.25, 0.5, 1.0];
const HALF_LIVES: [HalfLife; 4] = [HalfLife::Endless, HalfLife::Relative(0.25), HalfLife::Relative(0.1), LATELY];
const LARGER_CROWDS: [f32; 3] = [0.1, 1.0, 10.0];

/// Each recency with each half-life. The first of both is always that of no time at all, to compare with.
pub struct Menu {
    pub recencies: Vec<f32>,
    pub half_lives: Vec<HalfLife>,
    /// What stands unless it is beaten: the timeless recipe, but for what is pinned.
    pub usual: Recipe,
    options: TimeOptions,
}

impl Menu {
    pub fn new(options: TimeOptions) -> Self {
        let mut usual = Recipe::TIMELESS;
        if let Dial::Pinned(strength) = options.recency {
            usual.recency = strength as f32;
        }
        if let Dial::Pinned(span) = options.trend {
            usual.half_life = HalfLife::Fixed(span);
        }

        let mut recencies = match options.recency {
            Dial::Auto => RECENCIES.to_vec(),
            Dial::Off | Dial::Pinned(_) => vec![Recipe::TIMELESS.recency, usual.recency],
        };
        let mut half_lives = match options.trend {
            Dial::Auto => HALF_LIVES.to_vec(),
            Dial::Off | Dial::Pinned(_) => vec![Recipe::TIMELESS.half_life, usual.half_life],
        };
        recencies.dedup();
        half_lives.dedup();
        Self { recencies, half_lives, usual, options }
    }

    pub fn recipes(&self) -> Vec<Recipe> {
        let pairs = iproduct!(&self.recencies, &self.half_lives);
        pairs.map(|(&recency, &half_life)| Recipe { recency, half_life, ..Recipe::TIMELESS }).collect()
    }

    /// The rivals of a `winner` with a trend, for data where most users pick whatever is hot.
    pub fn with_larger_crowds(&self, winner: Recipe) -> Vec<Recipe> {
        let is_tried = |&&half_life: &&HalfLife| half_life == winner.half_life || half_life == LATELY;
        let pairs = iproduct!(self.half_lives.iter().filter(is_tried), LARGER_CROWDS);
        pairs.map(|(&half_life, crowd)| Recipe { half_life, crowd, ..winner }).collect()
    }

    /// The position of the winner, given the `gains` of each recipe. The `holder` has to be beaten clearly, and another
    /// trend than its own has to beat the best recipe with that one, since a trend is the more easily misjudged.
    pub fn winner(&self, gains: &[Gains], holder: Recipe) -> usize {
        let recipes = self.recipes();
        let challenge = |champion: usize, keeps_trend: bool| {
            let may_enter = |&position: &usize| {
                let Recipe { recency, half_life, .. } = recipes[position];
                (recency == holder.recency || self.options.recency == Dial::Auto)
                    && (half_life == holder.half_life || self.options.trend == Dial::Auto && !keeps_trend)
            };
            let best =
                (0..recipes.len()).filter(may_enter).max_by(|&a, &b| gains[a].mean().total_cmp(&gains[b].mean()));
            best.filter(|&best| gains[best].clearly_beat(&gains[champion])).unwrap_or(champion)
        };
        let is_holder = |recipe: &Recipe| recipe.recency == holder.recency && recipe.half_life == holder.half_life;
        let holder = recipes.iter().position(is_holder).expect("the holder is on the menu");
        challenge(challenge(holder, true), false)
    }
}
