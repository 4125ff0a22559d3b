//! What a ranker knows of time, as it is stored.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parts::StoredEntry;
use crate::dataset::Clock;
use crate::ranking::time::mix::{CROWD, Mix};
use crate::ranking::time::repeats::{Habit, Repeats};
use crate::ranking::time::timing::Timing;
use crate::ranking::time::trend::Trend;

/// The default is that of a ranker that knows no times.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredTiming<'a> {
    units_a_second: f64,
    trending: Vec<StoredEntry>,
    fills: bool,
    returning_recency: f32,
    returning_crowd: f32,
    returning_trend: StoredTrend<'a>,
    visiting_recency: f32,
    visiting_crowd: f32,
    /// None if it is the same.
    visiting_trend: Option<StoredTrend<'a>>,
    steady_trend: StoredTrend<'a>,
    repeat_share: f32,
    repeat_rates: Cow<'a, [f32]>,
    habit: Option<StoredHabit>,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredTrend<'a> {
    half_life: Option<f64>,
    rises: Cow<'a, [f32]>,
    heats: Cow<'a, [f32]>,
}

#[derive(Serialize, Deserialize)]
struct StoredHabit {
    half_life: f32,
    rate_power: f32,
    taste: f32,
    crowd: f32,
    follows_trend: bool,
}

impl<'a> From<&'a Timing> for StoredTiming<'a> {
    fn from(timing: &'a Timing) -> Self {
        let Timing { returning, visiting, .. } = timing;
        let has_two_trends = !Arc::ptr_eq(&returning.trend, &visiting.trend);
        let habit = |Habit { half_life, rate_power, taste, crowd, follows_trend }| StoredHabit {
            half_life,
            rate_power,
            taste,
            crowd,
            follows_trend,
        };
        Self {
            units_a_second: timing.clock.units_a_second,
            trending: timing.trending.iter().map(Into::into).collect(),
            fills: timing.fills,
            returning_recency: returning.recency,
            returning_crowd: returning.crowd,
            returning_trend: returning.trend.as_ref().into(),
            visiting_recency: visiting.recency,
            visiting_crowd: visiting.crowd,
            visiting_trend: has_two_trends.then(|| visiting.trend.as_ref().into()),
            steady_trend: timing.steady.trend.as_ref().into(),
            repeat_share: timing.repeats.share,
            repeat_rates: Cow::Borrowed(&timing.repeats.rates),
            habit: timing.habit.map(habit),
        }
    }
}

impl From<StoredTiming<'_>> for Timing {
    fn from(stored: StoredTiming<'_>) -> Self {
        let returning_trend: Arc<Trend> = stored.returning_trend.into();
        let visiting_trend = stored.visiting_trend.map_or_else(|| returning_trend.clone(), Into::into);
        let habit = |StoredHabit { half_life, rate_power, taste, crowd, follows_trend }| Habit {
            half_life,
            rate_power,
            taste,
            crowd,
            follows_trend,
        };
        Self {
            clock: Clock { units_a_second: stored.units_a_second },
            trending: stored.trending.into_iter().map(Into::into).collect(),
            fills: stored.fills,
            returning: Mix::new(stored.returning_recency, stored.returning_crowd, returning_trend),
            visiting: Mix::new(stored.visiting_recency, stored.visiting_crowd, visiting_trend),
            steady: Mix::new(0.0, CROWD, stored.steady_trend.into()),
            repeats: Repeats { share: stored.repeat_share, rates: stored.repeat_rates.into_owned() },
            habit: stored.habit.map(habit),
        }
    }
}

impl<'a> From<&'a Trend> for StoredTrend<'a> {
    fn from(trend: &'a Trend) -> Self {
        Self { half_life: trend.half_life, rises: Cow::Borrowed(&trend.rises), heats: Cow::Borrowed(&trend.heats) }
    }
}

impl From<StoredTrend<'_>> for Arc<Trend> {
    fn from(stored: StoredTrend<'_>) -> Self {
        Arc::new(Trend::new(stored.half_life, stored.rises.into_owned(), stored.heats.into_owned()))
    }
}
