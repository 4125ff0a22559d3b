//! The kernel against the textbook definitions, computed pair by pair in two passes.

mod support;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::{collection, option, sample};
use recommendable_core::Simd;
use recommendable_core::dataset::{Dataset, Side};
use recommendable_core::lists::Neighbor;
use recommendable_core::similarity::{Metric, Missing, Options, Owners, Partition, Scope, Search, neighbors};
use recommendable_core::{Error, Progress};
use support::{Matrix, dataset, dataset_of, plain, rating, seeded, transposed, with_threads};

const METRICS: [Metric; 5] = [Metric::Pearson, Metric::Cosine, Metric::Jaccard, Metric::Euclidean, Metric::Manhattan];
const TOLERANCE: f64 = 1e-5;

fn oracle(x: &[Option<f64>], y: &[Option<f64>], options: &Options) -> Option<f64> {
    let overlap = x.iter().zip(y).filter(|(x, y)| x.is_some() && y.is_some()).count() as f64;
    let either = x.iter().zip(y).filter(|(x, y)| x.is_some() || y.is_some()).count() as f64;
    if overlap < f64::from(options.min_overlap) {
        return None;
    }
    let compared = x.iter().zip(y).filter(|(x, y)| options.missing == Missing::Zero || x.is_some() && y.is_some());
    let (x, y): (Vec<f64>, Vec<f64>) = compared.map(|(x, y)| (x.unwrap_or(0.0), y.unwrap_or(0.0))).unzip();

    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let cosine =
        |x: &[f64], y: &[f64]| Some(dot(x, y) / (dot(x, x) * dot(y, y)).sqrt()).filter(|score| score.is_finite());
    let centered = |x: &[f64]| {
        let mean = x.iter().sum::<f64>() / x.len() as f64;
        (!x.iter().all_equal()).then(|| x.iter().map(|x| x - mean).collect::<Vec<_>>())
    };
    let averaged_over = if options.missing == Missing::Ignore { overlap } else { 1.0 };
    let gaps = |power| x.iter().zip(&y).map(|(x, y)| (x - y).abs().powi(power)).sum::<f64>() / averaged_over;
    let score = match options.metric {
        Metric::Pearson => cosine(&centered(&x)?, &centered(&y)?)?,
        Metric::Cosine => cosine(&x, &y)?,
        Metric::Jaccard => overlap / either,
        Metric::Euclidean => 1.0 / (1.0 + gaps(2).sqrt()),
        Metric::Manhattan => 1.0 / (1.0 + gaps(1)),
    };
    Some(score * overlap / (overlap + options.shrinkage))
}

/// Each list has true scores, in order, and leaves out nothing that is clearly better than its worst.
fn check(lists: &[Vec<Neighbor>], records: &Matrix, options: &Options) {
    for (owner, list) in lists.iter().enumerate() {
        let truth = |other: usize| oracle(&records[owner], &records[other], options).filter(|_| other != owner);
        assert!(list.len() <= options.neighbors && list.iter().map(|neighbor| neighbor.index()).all_unique());
        assert!(list.is_sorted_by(|a, b| a.score() > b.score() || a.score() == b.score() && a.index() < b.index()));
        for neighbor in list {
            let (score, truth) = (f64::from(neighbor.score()), truth(neighbor.index() as usize));
            assert!(truth.is_some_and(|truth| (score - truth).abs() < TOLERANCE), "{score} for {truth:?}: {options:?}");
            assert!(score > options.min_score && score.abs() <= 1.0);
        }
        let bar = list.get(options.neighbors - 1).map_or(options.min_score, |worst| worst.score().into());
        for other in (0..records.len()).filter(|&other| list.iter().all(|neighbor| neighbor.index() as usize != other))
        {
            assert!(truth(other).is_none_or(|truth| truth < bar + TOLERANCE), "{owner} lacks {other}: {options:?}");
        }
    }
}

fn search(dataset: &Dataset, side: Side, options: &Options) -> Vec<Vec<Neighbor>> {
    search_in(Scope::default(), dataset, side, options)
}

fn search_in(scope: Scope, dataset: &Dataset, side: Side, options: &Options) -> Vec<Vec<Neighbor>> {
    let lists = neighbors(dataset, side, options, scope, &Progress::default()).unwrap();
    (0..lists.owners().len() as u32).map(|owner| lists.neighbors(owner).to_vec()).collect()
}

/// Checks one run against the oracle, and that every other way to run gives the same bits.
fn check_every_path(matrix: &Matrix, side: Side, options: Options) {
    let (forwards, backwards) = (dataset(matrix, false), dataset(matrix, true));
    let expected = with_threads(1, || search(&forwards, side, &options));
    check(&expected, &if side == Side::Users { matrix.clone() } else { transposed(matrix) }, &options);

    for threads in [1, 3] {
        with_threads(threads, || {
            for (simd, head) in iproduct!(Simd::available(), [0, 16, usize::MAX]) {
                let options = Options { simd, head: Some(head), ..options.clone() };
                assert!(
                    search(&backwards, side, &options) == expected,
                    "{threads} threads differ, with {simd:?} and a head of {head}"
                );
            }
        });
    }
}

fn scores() -> impl Strategy<Value = BoxedStrategy<f64>> {
    let among = |scores: &[f64]| sample::select(scores.to_vec()).boxed();
    sample::select(vec![
        among(&[1.0]),
        among(&[1.0, 2.0, 3.0, 4.0, 5.0]),
        among(&[0.5, 2.0, 3.5, 63.5]),
        among(&[0.0, 0.0, 7.0, 10.0]),
        among(&[-1.0, 1.0]),
        among(&[-64.0, 0.0, 63.5]),
        among(&[0.1]),
        among(&[0.1, 0.1, 0.1, 0.3]),
        among(&[1e8, 1e8 + 1.0, 1e8 + 2.5]),
        among(&[1e8, 1e8, 1e8 + 0.1, -1e8, 0.0, 1.0]),
        (-10.0..10.0).boxed(),
    ])
}

fn matrices() -> impl Strategy<Value = Matrix> {
    let sizes = prop_oneof![(1..8usize, 1..8usize), (1..12usize, 60..140usize), (60..140usize, 1..12usize)];
    (sizes, scores(), sample::select(vec![0.1, 0.5, 0.999_999])).prop_flat_map(|((users, items), scores, density)| {
        collection::vec(collection::vec(option::weighted(density, scores), items), users)
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn agrees_with_the_oracle_on_every_path(
        matrix in matrices(),
        side in sample::select(vec![Side::Items, Side::Users]),
        min_overlap in sample::select(vec![1, 1, 2, 4]),
        shrinkage in sample::select(vec![0.0, 0.0, 10.0, 0.5]),
        min_score in sample::select(vec![0.0, -1.5, 0.25]),
        neighbors in sample::select(vec![1, 3, 25, 200]),
    ) {
        for (metric, missing) in iproduct!(METRICS, [Missing::Zero, Missing::Ignore]) {
            check_every_path(&matrix, side, Options { min_overlap, shrinkage, min_score, neighbors, ..plain(metric, missing) });
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn shares_and_single_records_get_the_lists_of_a_whole_search(
        matrix in matrices(),
        side in sample::select(vec![Side::Items, Side::Users]),
        head in sample::select(vec![0, 64, usize::MAX]),
        search in sample::select(vec![Search::Exact, Search::Partitioned]),
        of in 2..5usize,
    ) {
        let data = dataset(&matrix, false);
        let options = Options { neighbors: 5, head: Some(head), ..plain(Metric::Pearson, Missing::Zero) };
        let partition = Partition::plan(&data, side, search, 0.5, &options, &Progress::default()).unwrap();
        let lists = |owners| search_in(Scope { owners, partition: partition.as_ref(), raters: None }, &data, side, &options);
        let whole = lists(Owners::All);

        let shares = (0..of).map(|number| lists(Owners::Share { number, of })).collect_vec();
        for (record, list) in whole.iter().enumerate() {
            prop_assert_eq!(&shares.iter().flat_map(|share| share[record].clone()).collect_vec(), list);
        }
        let last = whole.len() - 1;
        prop_assert_eq!(&lists(Owners::Only(last as u32)).concat(), &whole[last]);
    }
}

/// Several tiles, and columns on both sides of the length at which narrow sums would overflow.
#[test]
fn agrees_with_the_oracle_on_long_columns() {
    for scale in [1.0, 12.5, 0.3] {
        let score = |user: usize, item: usize| {
            let noise = (user * 31 + item * 17).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
            noise.is_multiple_of([1, 2, 3, 20, 500, 9000][item]).then_some(scale * (1 + noise / 9000 % 5) as f64)
        };
        let matrix: Matrix = (0..40_000).map(|user| (0..6).map(|item| score(user, item)).collect()).collect();
        for (metric, missing) in iproduct!([Metric::Pearson, Metric::Manhattan], [Missing::Zero, Missing::Ignore]) {
            check_every_path(&matrix, Side::Items, Options { shrinkage: 10.0, ..plain(metric, missing) });
        }
        check_every_path(&transposed(&matrix), Side::Users, plain(Metric::Cosine, Missing::Zero));
    }
}

#[test]
fn widens_sums_that_would_overflow_32_bits() {
    let matrix: Matrix = (0..140_000).map(|user| vec![Some(63.5), Some(if user == 0 { 0.5 } else { 63.5 })]).collect();
    check_every_path(&matrix, Side::Items, plain(Metric::Cosine, Missing::Zero));
}

#[test]
fn gives_the_same_lists_for_more_records_than_one_span() {
    let data =
        dataset_of((0..34_000).flat_map(|item| [rating(item % 5003, item, 2.0), rating(item % 4999, item, 5.0)]));
    let options = plain(Metric::Cosine, Missing::Zero);
    let sparse = search(&data, Side::Items, &Options { head: Some(0), ..options.clone() });
    assert!(sparse.iter().all(|list| !list.is_empty()));
    assert!(search(&data, Side::Items, &Options { head: Some(640), ..options.clone() }) == sparse);
}

#[test]
fn keeps_the_lowest_keys_among_ties() {
    let data = dataset_of((0..300).rev().map(|item| rating(0, item, 1.0)));
    let lists = search(&data, Side::Items, &Options { neighbors: 3, ..plain(Metric::Jaccard, Missing::Zero) });
    assert_eq!(lists[1].iter().map(|neighbor| neighbor.index()).collect_vec(), [0, 2, 3]);
    assert_eq!(lists[299].iter().map(|neighbor| neighbor.index()).collect_vec(), [0, 1, 2]);
}

#[test]
fn stops_when_canceled() {
    let (data, progress) = (dataset_of([rating(0, 0, 1.0), rating(0, 1, 1.0)]), Progress::default());
    progress.cancel();
    let result = neighbors(&data, Side::Items, &plain(Metric::Cosine, Missing::Zero), Scope::default(), &progress);
    assert!(matches!(result, Err(Error::Canceled)));
}

/// Every user has item 0, and most have item 1.
#[test]
fn gives_the_same_lists_where_a_few_raters_are_hubs() {
    let ratings = |user: usize| {
        let own = (0..user % 4).map(move |pick| 2 + (user * 7 + pick * 131) % 900);
        let items = [0].into_iter().chain((!user.is_multiple_of(5)).then_some(1)).chain(own);
        items.map(move |item| rating(user, item, (1 + (user / 7 + item) % 3) as f64))
    };
    let data = dataset_of((0..1500).flat_map(ratings));
    for (metric, missing, min_overlap) in iproduct!(METRICS, [Missing::Zero, Missing::Ignore], [1, 2, 3]) {
        let options = Options { min_overlap, neighbors: 7, ..plain(metric, missing) };
        let lists = |head| search(&data, Side::Users, &Options { head: Some(head), ..options.clone() });
        let dense = lists(usize::MAX);
        assert!(dense.iter().any(|list| !list.is_empty()));
        assert!(lists(0) == dense && lists(128) == dense, "{options:?}");
    }
}

/// Users have few of many items, so most that meet share just one, and the tail is searched by anchors.
#[test]
fn gives_the_same_lists_in_a_long_tail() {
    for unit in [1.0, 0.3] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut ratings = Vec::new();
        for user in 0..1500 {
            for _ in 0..random.usize(1..7) {
                let item = (300.0 * random.f64().powi(3)) as usize;
                ratings.push(rating(user, item, unit * f64::from(random.u8(1..=5))));
            }
        }
        let data = dataset_of(ratings);
        for (metric, missing, min_overlap) in iproduct!(METRICS, [Missing::Zero, Missing::Ignore], [2, 3]) {
            let options = Options { min_overlap, neighbors: 7, ..plain(metric, missing) };
            let options = |head| Options { head: Some(head), ..options.clone() };
            let dense = search(&data, Side::Users, &options(usize::MAX));
            assert!(dense.iter().any(|list| !list.is_empty()));
            assert!(search(&data, Side::Users, &options(0)) == dense, "{:?}", options(0));

            let half = |number| Scope { owners: Owners::Share { number, of: 2 }, ..Scope::default() };
            let [first, second] = [0, 1].map(|number| search_in(half(number), &data, Side::Users, &options(128)));
            let halves = first.into_iter().zip(second).map(|(first, second)| [first, second].concat());
            assert!(halves.eq(dense), "{:?}", options(128));
        }
    }
}

/// Few ratings from many raters make one large tile, whose empty rows the dense path passes over.
#[test]
fn gives_the_same_lists_where_a_panel_is_large() {
    let ratings = |user: usize| [user % 2500, user * user % 2477].map(|item| rating(user, item, (1 + item % 4) as f64));
    let data = dataset_of((0..70_000).flat_map(ratings));
    let lists =
        |head| search(&data, Side::Items, &Options { head: Some(head), ..plain(Metric::Cosine, Missing::Zero) });
    assert!(lists(0).iter().all(|list| !list.is_empty()));
    assert!(lists(640) == lists(0));
}
