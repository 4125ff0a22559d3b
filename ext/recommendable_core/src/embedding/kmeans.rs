//! k-means on unit vectors: Lloyd's rounds from a greedy k-means++ start (Arthur and Vassilvitskii, 2007).
//!
//! Work is cut into chunks of a fixed size and added up in order, so the result depends on the seed and not on threads.

use std::cmp::Reverse;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use fastrand::Rng;
use itertools::Itertools;
use pulp::Scalar;
use rayon::prelude::*;

use crate::algebra::factors::Factors;
use crate::algebra::vectors::{add_scaled, dot};
use crate::{Progress, Result};

const CHUNK: usize = 512;
const MOST_ROUNDS: usize = 100;
/// Rounds end when they take less than this share off the inertia.
const TOLERANCE: f64 = 1e-4;
/// Starts are tried on this many points, or on 20 for each cluster.
const SEEDING_POINTS: usize = 10_000;
/// A few clusters can settle badly, so several starts are tried. Among many, such accidents even out.
const STARTS: usize = 3;
const FEW_CLUSTERS: usize = 50;

pub struct Member {
    pub record: u32,
    pub cluster: u32,
    pub cosine: f32,
}

/// The cluster whose center is nearest to a point.
#[derive(Clone, Copy)]
struct Nearest {
    cluster: u32,
    /// Squared.
    distance: f32,
}

/// Centers that have stopped moving.
struct Settled {
    centers: Points,
    inertia: f64,
}

/// What each of some trial centers would make of one chunk of points.
struct Outcomes {
    /// For each trial in turn, each point's squared distance from its nearest center.
    distances: Vec<f32>,
    /// Their sum, for each trial.
    totals: Vec<f64>,
}

pub struct KMeans {
    /// Every record whose vector is not zero, in order.
    pub members: Vec<Member>,
    pub inertia: f64,
    /// Unit vectors. No cluster is empty, and the largest comes first.
    centers: Points,
}

impl KMeans {
    /// How many points the centers are fitted to, at most, for all but the largest counts of clusters.
    pub const THOROUGH: usize = 200_000;
    pub const QUICK: usize = 20_000;

    /// O(points × clusters × width) a round.
    pub fn fit(vectors: &Factors, clusters: usize, most_points: usize, seed: u64, progress: &Progress) -> Result<Self> {
        let (records, points) = Points::directions(vectors);
        if records.is_empty() {
            return Ok(Self { members: Vec::new(), inertia: 0.0, centers: points });
        }
        let mut random = Rng::with_seed(seed);
        let few = points.sample(SEEDING_POINTS.max(20 * clusters), &mut random);
        let starts = if clusters <= FEW_CLUSTERS { STARTS } else { 1 };
        progress.expect(starts as u64 + 1);
        let start = |_| few.settle(few.seed(clusters, &mut random, progress)?, progress);
        let starts = (0..starts).map(start).collect::<Result<Vec<_>>>()?;
        let best = starts.into_iter().min_by(|a, b| a.inertia.total_cmp(&b.inertia)).expect("there was a start");
        let mut centers = best.centers;
        if few.len() < points.len().min(most_points) {
            centers = points.sample(most_points, &mut random).settle(centers, progress)?.centers;
        }

        let nearest = points.nearest(&centers, progress)?;
        let sizes = nearest.iter().map(|near| near.cluster).counts();
        let order = sizes.keys().copied().sorted_by_key(|cluster| (Reverse(sizes[cluster]), *cluster)).collect_vec();
        let mut numbers = vec![0; centers.len()];
        for (&cluster, number) in order.iter().zip(0..) {
            numbers[cluster as usize] = number;
        }
        let centers = Points::of(centers.width, order.iter().map(|&cluster| centers.row(cluster as usize))).unit();

        let member = |(position, (&record, near)): (usize, (&u32, &Nearest))| {
            let cluster = numbers[near.cluster as usize];
            Member { record, cluster, cosine: dot(Scalar, points.row(position), centers.row(cluster as usize)) }
        };
        let members = records.par_iter().zip(&nearest).enumerate().map(member).collect();
        Ok(Self { members, inertia: inertia(&nearest), centers })
    }

    pub fn len(&self) -> usize {
        self.centers.len()
    }

    /// The cosine of two clusters' centers.
    pub fn closeness(&self, a: usize, b: usize) -> f32 {
        dot(Scalar, self.centers.row(a), self.centers.row(b))
    }
}

#[derive(Clone)]
struct Points {
    width: usize,
    values: Vec<f32>,
}

impl Points {
    fn of<'a>(width: usize, rows: impl Iterator<Item = &'a [f32]>) -> Self {
        let mut values = Vec::new();
        rows.for_each(|row| values.extend_from_slice(row));
        Self { width, values }
    }

    /// The rows that have a direction, and those directions.
    fn directions(vectors: &Factors) -> (Vec<u32>, Self) {
        let has_one = |&row: &u32| vectors.row(row).iter().any(|&entry| entry != 0.0);
        let records = (0..vectors.len() as u32).filter(has_one).collect_vec();
        let points = Self::of(vectors.width, records.iter().map(|&record| vectors.row(record)));
        (records, points.unit())
    }

    fn unit(mut self) -> Self {
        self.values.par_chunks_mut(self.width).with_min_len(CHUNK).for_each(|row| {
            let length = row.iter().map(|&entry| f64::from(entry).powi(2)).sum::<f64>().sqrt();
            row.iter_mut().for_each(|entry| *entry = (f64::from(*entry) / length.max(f64::MIN_POSITIVE)) as f32);
        });
        self
    }

    fn len(&self) -> usize {
        self.values.len() / self.width
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    fn sample(&self, count: usize, random: &mut Rng) -> Self {
        let mut picked = random.choose_multiple(0..self.len() as u32, count.min(self.len()));
        picked.sort_unstable();
        Self::of(self.width, picked.iter().map(|&row| self.row(row as usize)))
    }

    /// Each next center is the best of a few points, drawn by their squared distance from the centers so far.
    fn seed(&self, clusters: usize, random: &mut Rng, progress: &Progress) -> Result<Self> {
        let mut centers = Self::of(self.width, std::iter::empty());
        let mut distances = vec![4.0f32; self.len()];
        while centers.len() < clusters.min(self.len()) {
            progress.check()?;
            let mut total = 0.0;
            let mut sums = Vec::with_capacity(distances.len());
            for &distance in &distances {
                total += f64::from(distance);
                sums.push(total);
            }
            // What is left is copies of the centers, and rounding.
            if distances.iter().all(|&distance| distance < 1e-5) {
                break;
            }
            let mut draw = || {
                let mark = total * f64::from(random.u32(..)) / 2f64.powi(32);
                self.row(sums.partition_point(|&sum| sum <= mark).min(self.len() - 1))
            };
            let trials = Self::of(self.width, (0..2 + (clusters as f64).ln() as usize).map(|_| draw()));
            let chunks = self.with_dots(&trials, |first, len, dots| {
                let mut after = dots.to_vec();
                for trial in after.chunks_mut(len) {
                    let pairs = trial.iter_mut().zip(&distances[first..]);
                    pairs.for_each(|(dot, &before)| *dot = (2.0 - 2.0 * *dot).clamp(0.0, before));
                }
                let totals = after.chunks(len).map(|trial| f64::from(trial.iter().sum::<f32>())).collect_vec();
                Outcomes { distances: after, totals }
            });
            let left = (0..trials.len()).map(|trial| chunks.iter().map(|chunk| chunk.totals[trial]).sum::<f64>());
            let best = left.position_min_by(f64::total_cmp).expect("there are trials");
            for (distances, chunk) in distances.chunks_mut(CHUNK).zip(&chunks) {
                distances.copy_from_slice(&chunk.distances[best * distances.len()..][..distances.len()]);
            }
            centers.values.extend_from_slice(trials.row(best));
        }
        Ok(centers)
    }

    /// Lloyd's rounds.
    fn settle(&self, mut centers: Self, progress: &Progress) -> Result<Settled> {
        let mut before = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            let nearest = self.nearest(&centers, progress)?;
            let mut sums = vec![0.0; centers.values.len()];
            let mut sizes = vec![0u32; centers.len()];
            for (row, &Nearest { cluster, .. }) in self.values.chunks(self.width).zip(&nearest) {
                add_scaled(Scalar, &mut sums[cluster as usize * self.width..][..self.width], 1.0, row);
                sizes[cluster as usize] += 1;
            }
            let moves = centers.values.chunks_mut(self.width).zip(sums.chunks(self.width)).zip(sizes);
            for ((center, sum), size) in moves.filter(|&(_, size)| size > 0) {
                center.iter_mut().zip(sum).for_each(|(entry, sum)| *entry = sum / size as f32);
            }
            let inertia = inertia(&nearest);
            let gain = before - inertia;
            before = inertia;
            if gain <= TOLERANCE * inertia {
                break;
            }
        }
        progress.advance(1)?;
        Ok(Settled { centers, inertia: before })
    }

    /// Each point's nearest center, and its squared distance: 1 − 2x·c + |c|².
    fn nearest(&self, centers: &Self, progress: &Progress) -> Result<Vec<Nearest>> {
        let offsets = centers.values.chunks(self.width).map(|center| 1.0 + dot(Scalar, center, center)).collect_vec();
        let chunks = self.with_dots(centers, |_, len, dots| {
            let mut clusters = [0; CHUNK];
            let mut distances = [f32::INFINITY; CHUNK];
            for ((dots, offset), number) in dots.chunks(len).zip(&offsets).zip(0..) {
                for ((cluster, distance), dot) in clusters.iter_mut().zip(&mut distances).zip(dots) {
                    let own = offset - 2.0 * dot;
                    (*cluster, *distance) = if own < *distance { (number, own) } else { (*cluster, *distance) };
                }
            }
            progress.check()?;
            let nearest = clusters.into_iter().zip(distances).map(|(cluster, distance)| Nearest { cluster, distance });
            Ok(nearest.take(len).collect_vec())
        });
        Ok(chunks.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// Gives `use_dots` each chunk's first point, its length, and its dot products with each of `others` in turn.
    fn with_dots<T: Send>(&self, others: &Self, use_dots: impl Fn(usize, usize, &[f32]) -> T + Sync) -> Vec<T> {
        let others = MatRef::from_column_major_slice(&others.values, self.width, others.len());
        let chunk = |dots: &mut Vec<f32>, (number, points): (usize, &[f32])| {
            let len = points.len() / self.width;
            dots.resize(len * others.ncols(), 0.0);
            let product = MatMut::from_column_major_slice_mut(dots, len, others.ncols());
            matmul(
                product,
                Accum::Replace,
                MatRef::from_row_major_slice(points, len, self.width),
                others,
                1.0,
                Par::Seq,
            );
            use_dots(number * CHUNK, len, dots)
        };
        self.values.par_chunks(CHUNK * self.width).enumerate().map_init(Vec::new, chunk).collect()
    }
}

fn inertia(nearest: &[Nearest]) -> f64 {
    nearest.iter().map(|near| f64::from(near.distance.max(0.0))).sum()
}
