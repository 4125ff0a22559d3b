//! Which items are being picked lately, and which more than they used to be.
//!
//! ```text
//! x_j = Σ 2^(−age/H) over the users who like j, by each one's latest pick of it
//! m_j = √((x_j + 1) / (f n_j + 1)), where n_j counts those users and f = Σx / Σn
//! ```
//!
//! A user counts once for an item, so nobody makes a trend by picking it again and again. O(events).

use crate::dataset::{Dataset, Scale, Side, Timeline, UNKNOWN, keep_newest_of_each_item};
use crate::lists::{Neighbor, Top};
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Progress, Result, knob};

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

/// One that knows no items lifts none, and finds none hot.
#[derive(Default)]
pub struct Trend {
    /// In the unit of the times. None if picks never fade.
    pub half_life: Option<f64>,
    /// Each item's m. It is empty where all are 1.
    pub lifts: Vec<f32>,
    /// Each item's x / max x.
    pub heats: Vec<f32>,
    hottest: Vec<Neighbor>,
}

impl Trend {
    pub fn new(half_life: Option<f64>, lifts: Vec<f32>, heats: Vec<f32>) -> Self {
        let hottest = Top::new(HOTTEST, 0.0).of((0..).zip(&heats).map(|(item, &heat)| Neighbor::new(item, heat)));
        Self { half_life, lifts, heats, hottest }
    }

    /// A trend for each of some half-lives, from one pass over a dataset that has an order.
    pub fn fit(dataset: &Dataset, half_lives: &[HalfLife], scale: &Scale, progress: &Progress) -> Result<Vec<Self>> {
        let ages = Ages::of(dataset.timeline().expect("a trend needs times"));
        let spans: Vec<_> = half_lives.iter().map(|&half_life| ages.span(half_life)).collect();
        let mut counts = vec![0.0; dataset.keys(Side::Items).len()];
        let mut sums = vec![counts.clone(); spans.len()];
        for user in 0..dataset.keys(Side::Users).len() as u32 {
            progress.check()?;
            let mut picks = dataset.picks(user, scale);
            if dataset.has_repeats(user) && knob!("TEVENTS", 0.0) == 0.0 {
                keep_newest_of_each_item(&mut picks);
            }
            picks.iter().for_each(|pick| counts[pick.item as usize] += 1.0);
            for (sums, span) in sums.iter_mut().zip(&spans) {
                let Some(span) = span else { continue };
                picks.iter().for_each(|pick| sums[pick.item as usize] += (-ages.of_time(pick.time) / span).exp2());
            }
        }

        let trend = |(sums, span): (Vec<f64>, Option<f64>)| match span {
            Some(_) => Self::new(span, lifts(&sums, &counts), heats(&sums)),
            None => Self::new(None, Vec::new(), heats(&counts)),
        };
        Ok(sums.into_iter().zip(spans).map(trend).collect())
    }

    #[inline]
    pub fn lift(&self, item: u32) -> f32 {
        self.lifts.get(item as usize).copied().unwrap_or(1.0)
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
        vec_bytes(&self.lifts) + vec_bytes(&self.heats)
    }
}

fn lifts(sums: &[f64], counts: &[f64]) -> Vec<f32> {
    let usual = sums.iter().sum::<f64>() / counts.iter().sum::<f64>().max(1.0);
    let prior = f64::from(knob!("PRIOR", 1.0));
    sums.iter()
        .zip(counts)
        .map(|(sum, count)| ((sum + prior) / (usual * count + prior)).powf(knob!("MPOW", 0.5).into()) as f32)
        .collect()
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

    #[inline]
    fn of_time(&self, time: f64) -> f64 {
        (self.now - time).max(0.0)
    }

    fn span(&self, half_life: HalfLife) -> Option<f64> {
        match half_life {
            HalfLife::Endless => None,
            HalfLife::Relative(fraction) => Some(fraction * self.median),
            HalfLife::Fixed(span) => Some(span),
        }
    }
}
