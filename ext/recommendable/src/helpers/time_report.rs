//! What a ranker makes of time and how its backtest went, as a Hash for people to read.

use magnus::{Error, IntoValue, RHash, Ruby};
use recommendable_core::ranking::{Backtest, Mix, Scorecard, Timing};

use super::convert::symbol_hash;

/// None if the ratings had no order.
pub fn of(ruby: &Ruby, timing: &Timing, backtest: &Backtest) -> Result<Option<RHash>, Error> {
    if timing.trending.is_empty() {
        return Ok(None);
    }
    let mix = |mix: &Mix| {
        let half_life = mix.trend.half_life;
        let seconds = half_life.and_then(|span| timing.clock.seconds(span));
        let recency = Some(f64::from(mix.recency));
        let crowd = half_life.map(|_| f64::from(mix.crowd));
        symbol_hash(ruby, [("recency", recency), ("trend", half_life), ("trend_seconds", seconds), ("crowd", crowd)])
    };
    let share = timing.repeats.share.into_value_with(ruby);
    let repeats = symbol_hash(ruby, [("share", share), ("ranked", timing.habit.is_some().into_value_with(ruby))]);

    let scorecards = ruby.hash_new();
    let Backtest { returning, visiting, repeats: baskets } = *backtest;
    for (name, scorecard) in [("returning", returning), ("visiting", visiting), ("repeats", baskets)] {
        if let Some(scorecard) = scorecard {
            scorecards.aset(ruby.to_symbol(name), figures(ruby, scorecard)?)?;
        }
    }
    let parts = [
        ("returning", mix(&timing.returning)),
        ("visiting", mix(&timing.visiting)),
        ("repeats", repeats),
        ("backtest", scorecards),
    ];
    Ok(Some(symbol_hash(ruby, parts)))
}

fn figures(ruby: &Ruby, scorecard: Scorecard) -> Result<RHash, Error> {
    let Scorecard { users, ndcg, timeless, trending, popular } = scorecard;
    let figures =
        symbol_hash(ruby, [("ndcg", ndcg), ("timeless", timeless), ("trending", trending), ("popular", popular)]);
    figures.aset(ruby.to_symbol("users"), users)?;
    Ok(figures)
}
