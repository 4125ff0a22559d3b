//! Which pairs are worth comparing, where comparing all would take too long.
//!
//! Records are clustered by taste. An exact search for a sample of them shows how near two clusters must be for their
//! members to be neighbors. Scores stay exact, so a true neighbor is listed just when its pair is compared, and the
//! sample's recall is known before the search is run.

use fastrand::Rng;
use itertools::Itertools;

use super::hubs;
use super::options::Options;
use super::partition::Partition;
use super::plan;
use super::scope::{Owners, Scope};
use super::search::neighbors;
use crate::dataset::{Dataset, Side};
use crate::embedding::{self, Effort, Embedding, KMeans};
use crate::{Progress, Result};

/// Above this much work, `Search::Auto` looks for a partition. Work is Σ over raters but hubs of (their ratings)².
const MOST_EXACT_WORK: f64 = 1e12;
/// Users far outnumber items, so the same work takes them longer.
const MOST_EXACT_WORK_OF_USERS: f64 = 1e11;
const FACTORS: usize = 32;
const SAMPLE: usize = 1024;
/// Recall is the share found of each record's best so many.
const RECALLED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Search {
    Auto,
    Exact,
    Partitioned,
}

impl Partition {
    /// None if the search is to be exact: as asked, or because that is no more work. In a long tail few pairs have a
    /// rater in common, and those are fewer candidates than any clusters would give.
    pub fn plan(
        dataset: &Dataset,
        side: Side,
        search: Search,
        target_recall: f64,
        options: &Options,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let mut raters = dataset.counts(side.other());
        hubs::among(&raters, options.scale.is_some(), options).into_iter().for_each(|hub| raters[hub] = 0);
        let work: f64 = raters.iter().map(|&count| f64::from(count).powi(2)).sum();
        let most_exact = if side == Side::Users { MOST_EXACT_WORK_OF_USERS } else { MOST_EXACT_WORK };
        if search == Search::Exact || search == Search::Auto && work <= most_exact {
            return Ok(None);
        }
        let counts = dataset.counts(side);
        let rated = (0..counts.len()).filter(|&record| counts[record] > 0).collect_vec();
        let settings = embedding::Options {
            factors: FACTORS,
            damped: true,
            min_ratings: 1,
            seed: 1,
            simd: options.simd,
            memory_limit: options.memory_limit,
        };
        let embedding = Embedding::with_effort(Effort::ROUGH, dataset, &settings, progress)?;
        let clusters = (rated.len().isqrt() / 8).clamp(2, 1000);
        let means = KMeans::fit(&embedding.side(side).vectors, clusters, KMeans::QUICK, 1, progress)?;
        drop(embedding);
        let mut groups = vec![0; counts.len()];
        means.members.iter().for_each(|member| groups[member.record as usize] = member.cluster as u16);

        let truth = sample_lists(dataset, side, &rated, options, progress)?;
        if truth.is_empty() || means.len() == 0 {
            return Ok(None);
        }
        let closeness = |a: usize, b: usize| if a == b { f32::INFINITY } else { means.closeness(a.min(b), a.max(b)) };
        let of_pair = |record: usize, other: &usize| closeness(groups[record].into(), groups[*other].into());
        let lists = truth.iter().map(|(record, list)| list.iter().map(|other| of_pair(*record, other)).collect_vec());
        let lists = lists.collect_vec();
        let least = highest_bar(&lists, target_recall);
        let recall = Recall::at(least, &lists).mean;
        let meets = (0..means.len()).map(|a| (0..means.len()).filter(|&b| closeness(a, b) >= least).collect());
        let partition = Self { meets: meets.collect(), groups, recall };

        let mut sizes = vec![0.0; means.len()];
        rated.iter().for_each(|&record| sizes[usize::from(partition.groups[record])] += 1.0);
        let met = |(own, meets): (&f64, &Vec<usize>)| own * meets.iter().map(|&other| sizes[other]).sum::<f64>();
        let pairs = sizes.iter().zip(&partition.meets).map(met).sum::<f64>() / 2.0;
        Ok(plan::beats_sparse(pairs, work).then_some(partition))
    }
}

/// The true best neighbors of those in a random sample that have any.
fn sample_lists(
    dataset: &Dataset,
    side: Side,
    rated: &[usize],
    options: &Options,
    progress: &Progress,
) -> Result<Vec<(usize, Vec<usize>)>> {
    let sample = Rng::with_seed(1).choose_multiple(0..rated.len() as u32, SAMPLE.min(rated.len()));
    let sample = sample.into_iter().map(|position| rated[position as usize]).collect_vec();
    let mut groups = vec![1; dataset.keys(side).len()];
    sample.iter().for_each(|&record| groups[record] = 0);
    let apart = Partition { groups, meets: vec![vec![0, 1], vec![0]], recall: 1.0 };

    let scope = Scope { owners: Owners::Group(0), partition: Some(&apart), raters: None };
    let options = Options { neighbors: options.neighbors.min(RECALLED), eligible: None, ..options.clone() };
    let lists = neighbors(dataset, side, &options, scope, progress)?;
    let list = |record: usize| lists.neighbors(record as u32).iter().map(|other| other.index() as usize).collect_vec();
    Ok(sample.into_iter().map(|record| (record, list(record))).filter(|(_, list)| !list.is_empty()).collect())
}

/// Takes the closeness of the clusters of each true pair. Returns the highest bar at which recall reaches the target
/// with two standard errors to spare.
fn highest_bar(lists: &[Vec<f32>], target: f64) -> f32 {
    let bars = lists.concat().into_iter().sorted_by(|a, b| b.total_cmp(a)).collect_vec();
    let falls_short = |&bar: &f32| {
        let recall = Recall::at(bar, lists);
        recall.mean - 2.0 * recall.standard_error < target
    };
    bars[bars.partition_point(falls_short).min(bars.len() - 1)]
}

struct Recall {
    mean: f64,
    standard_error: f64,
}

impl Recall {
    /// If just the pairs whose closeness reaches the `bar` were compared.
    fn at(bar: f32, lists: &[Vec<f32>]) -> Self {
        let found = |list: &Vec<f32>| list.iter().filter(|&&pair| pair >= bar).count() as f64 / list.len() as f64;
        let each = lists.iter().map(found).collect_vec();
        let count = lists.len() as f64;
        let mean = each.iter().sum::<f64>() / count;
        let squares: f64 = each.iter().map(|recall| (recall - mean).powi(2)).sum();
        Self { mean, standard_error: squares.sqrt() / count }
    }
}
