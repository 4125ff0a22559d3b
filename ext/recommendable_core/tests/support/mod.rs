//! What the integration tests share.
#![allow(dead_code, reason = "each test file uses a part")]

use proptest::test_runner::{Config, RngSeed};
use recommendable_core::dataset::{Builder, Dataset, Duplicates, Rating, Side};
use recommendable_core::keys::Key;
use recommendable_core::similarity::{Metric, Missing, Options};
use recommendable_core::{Progress, Simd};

/// A row for each user and a column for each item.
pub type Matrix = Vec<Vec<Option<f64>>>;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

pub fn rating(user: usize, item: usize, score: f64) -> Rating<'static> {
    Rating { user: Some(Key::Integer(user as i64)), item: Some(Key::Integer(item as i64)), score, time: None }
}

pub fn dataset_of(ratings: impl IntoIterator<Item = Rating<'static>>) -> Dataset {
    let mut builder = Builder::default();
    ratings.into_iter().for_each(|rating| builder.add(rating).unwrap());
    builder.finish(Duplicates::Last, &Progress::default()).unwrap()
}

/// Every row and column counts, rated or not, so indices are positions in the matrix.
pub fn dataset(matrix: &Matrix, backwards: bool) -> Dataset {
    let mut builder = Builder::new(true, Default::default());
    (0..matrix.len()).for_each(|user| builder.declare(Side::Users, Key::Integer(user as i64)).unwrap());
    (0..matrix[0].len()).for_each(|item| builder.declare(Side::Items, Key::Integer(item as i64)).unwrap());
    let cells = matrix
        .iter()
        .enumerate()
        .flat_map(|(user, row)| row.iter().enumerate().map(move |(item, &score)| (user, item, score)));
    let mut ratings: Vec<_> = cells.filter_map(|(user, item, score)| Some(rating(user, item, score?))).collect();
    if backwards {
        ratings.reverse();
    }
    ratings.into_iter().for_each(|rating| builder.add(rating).unwrap());
    builder.finish(Duplicates::Last, &Progress::default()).unwrap()
}

pub fn transposed(matrix: &Matrix) -> Matrix {
    (0..matrix[0].len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn plain(metric: Metric, missing: Missing) -> Options {
    let simd = Simd::available()[0];
    Options {
        metric,
        missing,
        min_overlap: 1,
        shrinkage: 0.0,
        min_score: -1.5,
        neighbors: 100,
        simd,
        memory_limit: Default::default(),
        head: None,
        scale: None,
        eligible: None,
    }
}
