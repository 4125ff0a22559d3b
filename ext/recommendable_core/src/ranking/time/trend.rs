//! Which items are being picked lately, and which more than they used to be.
//!
//! ```text
//! x_j = Σ 2^(−age/H) over the users who like j, by each one's latest pick of it
//! y_j = the same, by each one's first pick
//! m_j = (y_j + 1) / (f n_j + 1), where n_j counts those users and f = Σy / Σn
//! ```
//!
//! A user counts once for an item, so nobody makes a trend by picking it again and again. O(events).

use itertools::izip;

use crate::dataset::{Dataset, Event, Scale, Side, Timeline, UNKNOWN, keep_newest_of_each_item};
use crate::lists::{Neighbor, Top};
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Progress, Result};

/// So many items can be recommended on their trend alone.
const HOTTEST: usize = 100;
/// Ages are measured on a sample of so many events.
const SAMPLED_TIMES: usize = 1_000_000;
/// This share of the newest events count as of now, so that a few dated in the future do not make all others old.
const STRAYS: f64 = 0.001;

/// How long a pick takes to count half as much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HalfLife {
    Endless,
    /// A fraction of the median event's age, which assumes no unit of time.
    Relative(f64),
    Fixed(f64),
}

/// The default finds no item rising, and none hot.
#[derive(Default)]
pub struct Trend {
    /// In the unit of the times. None if picks never fade.
    pub half_life: Option<f64>,
    /// Each item's m. It is empty where all are 1.
    pub rises: Vec<f32>,
    /// Each item's x / max x.
    pub heats: Vec<f32>,
    hottest: Vec<Neighbor>,
}

impl Trend {
    pub fn new(half_life: Option<f64>, rises: Vec<f32>, heats: Vec<f32>) -> Self {
        let hottest = Top::new(HOTTEST, 0.0).of((0..).zip(&heats).map(|(item, &heat)| Neighbor::new(item, heat)));
        Self { half_life, rises, heats, hottest }
    }

    /// A trend for each of some half-lives, from one pass over a dataset that has an order.
    pub fn fit(dataset: &Dataset, half_lives: &[HalfLife], scale: &Scale, progress: &Progress) -> Result<Vec<Self>> {
        let ages = Ages::of(dataset.timeline().expect("a trend needs times"));
        let spans: Vec<_> = half_lives.iter().map(|&half_life| ages.span(half_life)).collect();
        let mut counts = vec![0.0; dataset.keys(Side::Items).len()];
        let mut by_first = vec![counts.clone(); spans.len()];
        let mut by_latest = by_first.clone();
        for user in 0..dataset.keys(Side::Users).len() as u32 {
            progress.check()?;
            let mut latest = dataset.picks(user, scale);
            let first = dataset.has_repeats(user).then(|| {
                let mut first: Vec<_> = latest.iter().rev().copied().collect();
                keep_newest_of_each_item(&mut first);
                keep_newest_of_each_item(&mut latest);
                first
            });
            latest.iter().for_each(|pick| counts[pick.item as usize] += 1.0);
            for (span, by_first, by_latest) in izip!(&spans, &mut by_first, &mut by_latest) {
                let Some(span) = *span else { continue };
                for pick in &latest {
                    let weight = ages.faded(pick, span);
                    by_latest[pick.item as usize] += weight;
                    by_first[pick.item as usize] += if first.is_none() { weight } else { 0.0 };
                }
                for pick in first.iter().flatten() {
                    by_first[pick.item as usize] += ages.faded(pick, span);
                }
            }
        }

        let trend = |(span, by_first, by_latest): (Option<f64>, Vec<f64>, Vec<f64>)| match span {
            Some(_) => Self::new(span, rises(&by_first, &counts), heats(&by_latest)),
            None => Self::new(None, Vec::new(), heats(&counts)),
        };
        Ok(izip!(spans, by_first, by_latest).map(trend).collect())
    }

    #[inline]
    pub fn heat(&self, item: u32) -> f32 {
        self.heats.get(item as usize).copied().unwrap_or(0.0)
    }

    /// Best first, each with its heat.
    pub fn hottest(&self) -> &[Neighbor] {
        &self.hottest
    }
}

impl HeapSize for Trend {
    fn heap_bytes(&self) -> usize {
        vec_bytes(&self.rises) + vec_bytes(&self.heats)
    }
}

fn rises(sums: &[f64], counts: &[f64]) -> Vec<f32> {
    let usual = sums.iter().sum::<f64>() / counts.iter().sum::<f64>().max(1.0);
    sums.iter().zip(counts).map(|(sum, count)| ((sum + 1.0) / (usual * count + 1.0)) as f32).collect()
}

fn heats(sums: &[f64]) -> Vec<f32> {
    let most = sums.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    sums.iter().map(|sum| (sum / most) as f32).collect()
}

struct Ages {
    now: f64,
    median: f64,
}

impl Ages {
    fn of(timeline: &Timeline) -> Self {
        let mut times: Vec<_> = timeline.times(SAMPLED_TIMES).filter(|&time| time > UNKNOWN).collect();
        times.sort_unstable_by(|a, b| b.total_cmp(a));
        let now = times.get((times.len() as f64 * STRAYS).round() as usize).copied().unwrap_or(timeline.latest());
        // Those of this very moment are left out, or an import of most of the rows would make the median 0.
        let older = &times[times.partition_point(|&time| time >= now)..];
        Self { now, median: older.get(older.len() / 2).map_or(1.0, |time| now - time) }
    }

    fn faded(&self, pick: &Event, half_life: f64) -> f64 {
        let half_lives = ((self.now - pick.time).max(0.0) / half_life) as f32;
        f64::from((-half_lives).exp2())
    }

    fn span(&self, half_life: HalfLife) -> Option<f64> {
        match half_life {
            HalfLife::Endless => None,
            HalfLife::Relative(fraction) => Some(fraction * self.median),
            HalfLife::Fixed(span) => Some(span),
        }
    }
}
