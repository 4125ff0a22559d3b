//! Chooses what a fit makes of time: holds out the newest ratings, fits on the rest, and tries each mix on those users.
//!
//! Its cost is bounded, since large data is tried on a sample of its users.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::contest::{Gains, Scorecard};
use super::menu::Menu;
use super::options::{Algorithm, Dial, Options};
use super::ranker::{Fitted, Ranker};
use super::selection::Request;
use super::time::mix::{Mix, Recipe};
use super::time::repeats::{Habit, Repeats};
use super::time::timing::Choice;
use super::time::trend::{HalfLife, Trend};
use crate::dataset::{Case, Cases, Dataset, Goal, RECENT, Side, Split, even_sample};
use crate::lists::{ListQuality, Neighbor, Top};
use crate::{HeapSize, Progress, Result};

const HELD_OUT: f64 = 1.0 / 9.0;
const SEED: u64 = 1;
/// Lists are scored by their nDCG at this length.
const K: usize = 10;

/// With a smaller share of repeats, a user's own items are no likelier than others.
const LEAST_REPEATS: f32 = 0.02;

/// Where the trending list alone gets this share of the best mix's gain, a mix with more of it may do better. It is
/// not tried sooner, since it narrows the lists.
const NEAR: f64 = 0.9;

const MOST_EVENTS: usize = 2_000_000;
const MOST_USERS: usize = 10_000;
/// Fewer users are tried where their histories come to more ratings than this.
const MOST_RATINGS: usize = 300_000;
const LEAST_USERS: usize = 30;
/// Visits in progress get a mix of their own if there are so many cases of them.
const LEAST_VISIT_CASES: usize = 300;
/// Where users are few, each gives several cases, toward this number in all.
const ENOUGH_CASES: usize = 2000;
const MOST_CASES_A_USER: usize = 10;
/// Habits are tried on a user's own items and so many of the best others.
const CONTENDERS: usize = 100;

/// How the choice did. A scorecard is None where there were too few cases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backtest {
    pub returning: Option<Scorecard>,
    pub visiting: Option<Scorecard>,
    pub repeats: Option<Scorecard>,
}

pub fn choose(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<(Choice, Backtest)> {
    if !dataset.has_order() || options.algorithm != Algorithm::Ridge {
        return Ok((Choice::TIMELESS, Backtest::default()));
    }
    let memory_limit = options.item_similarity.memory_limit;
    let sample = dataset.sample(MOST_EVENTS, memory_limit, progress)?;
    let dataset = sample.as_ref().unwrap_or(dataset);

    let menu = Menu::new(options.time);
    let has_habits = options.time.repeats && Repeats::fit(dataset, &options.scale, progress)?.share >= LEAST_REPEATS;
    let untried = Choice { returning: menu.usual, visiting: menu.usual, habit: has_habits.then(Habit::default) };
    let is_all_off = options.time.recency == Dial::Off && options.time.trend == Dial::Off && !has_habits;
    if is_all_off || !dataset.has_order() {
        return Ok((untried, Backtest::default()));
    }

    memory_limit.afford(dataset.heap_bytes(), format_args!("trying {} ratings", dataset.len()))?;
    let (mut earlier, later) = dataset.split(options.time.split, HELD_OUT, SEED, progress)?;
    drop(sample);
    // Content has no times, and adds the same to every mix.
    earlier.blend = None;
    if !earlier.has_order() {
        return Ok((untried, Backtest::default()));
    }
    Trial { earlier: &earlier, later: &later, options, menu, progress }.run(untried)
}

struct Trial<'a> {
    earlier: &'a Dataset,
    later: &'a Dataset,
    options: &'a Options,
    menu: Menu,
    progress: &'a Progress,
}

impl Trial<'_> {
    fn run(&self, mut choice: Choice) -> Result<(Choice, Backtest)> {
        let returning = self.cases(Goal::NewItems);
        let mut visiting =
            if self.options.time.split == Split::Time { self.cases(Goal::NextInVisit) } else { Vec::new() };
        if visiting.iter().map(Vec::len).sum::<usize>() < LEAST_VISIT_CASES {
            visiting.clear();
        }
        let has_baskets = choice.habit.is_some() && self.options.time.split != Split::Random;
        let baskets = if has_baskets { self.cases(Goal::NextVisit) } else { Vec::new() };
        let mut backtest = Backtest::default();
        if returning.is_empty() && visiting.is_empty() && baskets.is_empty() {
            return Ok((choice, backtest));
        }

        let with_order = self.menu.recencies.len() > 1;
        let mut fitted = Ranker::learn(self.earlier, self.earlier, self.options, with_order, self.progress)?;
        fitted.ranker.keep_time(self.earlier, &choice, self.options, self.progress)?;
        let trends = Trend::fit(self.earlier, &self.menu.half_lives, &self.options.scale, self.progress)?;
        let trends = trends.into_iter().map(Arc::new).collect_vec();

        (choice.returning, backtest.returning) = self.best_recipe(&fitted, &trends, &returning, choice.returning)?;
        (choice.visiting, backtest.visiting) = self.best_recipe(&fitted, &trends, &visiting, choice.returning)?;
        if !baskets.is_empty() {
            fitted.ranker.keep_time(self.earlier, &choice, self.options, self.progress)?;
            (choice.habit, backtest.repeats) = self.best_habit(&fitted, &baskets)?;
        }
        Ok((choice, backtest))
    }

    /// The cases of each of a sample of users, or none if those are too few.
    fn cases(&self, goal: Goal) -> Vec<Vec<Case<'_>>> {
        let is_hit = |score| self.options.scale.weight(score) > 0.0;
        let cases = Cases { train: self.earlier, test: self.later, goal, is_hit, seed: SEED };
        let counts = self.earlier.counts(Side::Users);
        // Every mix gives the same list to someone of whom nothing is known.
        let is_known = |user: u32| goal != Goal::NewItems || counts[user as usize] > 0;
        let all = (0..counts.len() as u32).into_par_iter();
        let users: Vec<_> = all.filter(|&user| is_known(user) && cases.has_any(user)).collect();
        if users.len() < LEAST_USERS {
            return Vec::new();
        }

        let ratings: usize = users.iter().map(|&user| 1 + counts[user as usize].min(RECENT as u32) as usize).sum();
        let affordable = (users.len() * MOST_RATINGS / ratings).min(MOST_USERS);
        let users = even_sample(&users, affordable);
        let each = (affordable.min(ENOUGH_CASES) / users.len()).clamp(1, MOST_CASES_A_USER);
        users.par_iter().map(|&user| cases.of(user, each)).collect()
    }

    fn best_recipe(
        &self,
        fitted: &Fitted,
        trends: &[Arc<Trend>],
        users: &[Vec<Case>],
        holder: Recipe,
    ) -> Result<(Recipe, Option<Scorecard>)> {
        if users.is_empty() {
            return Ok((holder, None));
        }
        let recipes = self.menu.recipes();
        let gains = self.try_recipes(fitted, trends, users, &recipes)?;
        let winner = self.menu.winner(&gains, holder);
        let mut recipe = recipes[winner];
        let mut scorecard = self.scorecard(&fitted.ranker, users, &gains[winner], &gains[0], false)?;

        if recipe.half_life != HalfLife::Endless && scorecard.trending > NEAR * scorecard.ndcg {
            let rivals = self.menu.with_larger_crowds(recipe);
            let tried = rivals.iter().zip(self.try_recipes(fitted, trends, users, &rivals)?);
            let best = tried.max_by(|(_, a), (_, b)| a.mean().total_cmp(&b.mean()));
            if let Some((&rival, better)) = best.filter(|(_, best)| best.clearly_beat(&gains[winner])) {
                recipe = rival;
                scorecard.ndcg = better.mean();
            }
        }
        Ok((recipe, Some(scorecard)))
    }

    /// There is one of the `trends` for each of the menu's half-lives. Recipes of one recency come together.
    fn try_recipes(
        &self,
        fitted: &Fitted,
        trends: &[Arc<Trend>],
        users: &[Vec<Case>],
        recipes: &[Recipe],
    ) -> Result<Vec<Gains>> {
        let Fitted { ranker, lists, .. } = fitted;
        let mix = |recipe: &Recipe| {
            let position = self.menu.half_lives.iter().position(|&half_life| half_life == recipe.half_life);
            Mix::new(recipe.recency, recipe.crowd, trends[position.expect("it is on the menu")].clone())
        };
        let mixes = recipes.iter().map(mix).collect_vec();
        let try_each = |case: &Case| {
            let mut gains = Vec::new();
            for mixes in mixes.chunk_by(|a, b| a.recency == b.recency) {
                let sums = ranker.sums(&case.history, mixes[0].recency, lists)?;
                gains.extend(mixes.iter().map(|mix| gain(ranker, case, &mix.apply(&sums, mix.weights(), true), false)));
            }
            Ok(gains)
        };
        Gains::each(users, try_each, self.progress)
    }

    /// Changes one of the habit's fields at a time, in two rounds, and keeps each change that helps.
    fn best_habit(&self, fitted: &Fitted, users: &[Vec<Case>]) -> Result<(Option<Habit>, Option<Scorecard>)> {
        let Fitted { ranker, lists, .. } = fitted;
        let with_sums = |case| Ok((case, contenders(case, &ranker.scores(&case.history, lists)?)));
        let summed = users.par_iter().map(|cases| cases.iter().map(with_sums).collect());
        let summed = summed.collect::<Result<Vec<Vec<_>>>>()?;
        let try_one = |habit: Option<Habit>| {
            let try_case = |(case, sums): &(&Case, Vec<Neighbor>)| {
                Ok(gain(ranker, case, &ranker.timed(sums, &case.history, habit.as_ref(), true), true))
            };
            Gains::of(&summed, try_case, self.progress)
        };

        let usual = try_one(Some(Habit::default()))?;
        let mut tried = vec![Habit::default()];
        let (mut habit, mut best) = (Habit::default(), usual.clone());
        for variants in Habit::VARIANTS.iter().chain(&Habit::VARIANTS) {
            for variant in variants(habit) {
                if tried.contains(&variant) {
                    continue;
                }
                tried.push(variant);
                let gains = try_one(Some(variant))?;
                if gains.mean() > best.mean() {
                    (habit, best) = (variant, gains);
                }
            }
        }
        if !best.clearly_beat(&usual) {
            (habit, best) = (Habit::default(), usual);
        }

        let without = try_one(None)?;
        let (habit, chosen) = if without.clearly_beat(&best) { (None, &without) } else { (Some(habit), &best) };
        let timeless = |case: &Case| Ok(gain(ranker, case, &ranker.sums(&case.history, 0.0, lists)?, true));
        let timeless = Gains::of(users, timeless, self.progress)?;
        Ok((habit, Some(self.scorecard(ranker, users, chosen, &timeless, true)?)))
    }

    fn scorecard(
        &self,
        ranker: &Ranker,
        users: &[Vec<Case>],
        chosen: &Gains,
        timeless: &Gains,
        include_seen: bool,
    ) -> Result<Scorecard> {
        let for_everyone = |list: &[Neighbor]| {
            let try_case = |case: &Case| {
                let enough = list.len().min(K + case.history.seen().count());
                Ok(gain(ranker, case, &list[..enough], include_seen))
            };
            Gains::of(users, try_case, self.progress).map(|gains| gains.mean())
        };
        Ok(Scorecard {
            users: users.len(),
            ndcg: chosen.mean(),
            timeless: timeless.mean(),
            trending: for_everyone(ranker.trending())?,
            popular: for_everyone(ranker.popular())?,
        })
    }
}

/// The nDCG of the list that some scores make.
fn gain(ranker: &Ranker, case: &Case, scores: &[Neighbor], include_seen: bool) -> f64 {
    let request = Request { limit: K, include_seen, fallback: true, ..Request::default() };
    ListQuality::of(&ranker.select(&case.history, ranker.items(), scores, &request), &case.wanted, K).ndcg
}

/// The few of some `sums` that can reach the top of a list.
fn contenders(case: &Case, sums: &[Neighbor]) -> Vec<Neighbor> {
    let is_own = |item: u32| case.history.score(item).is_some();
    let mut contenders = Top::new(CONTENDERS, 0.0).of_those(sums, |item| !is_own(item));
    contenders.extend(sums.iter().filter(|sum| is_own(sum.index())));
    contenders
}
