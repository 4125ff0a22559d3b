//! Directed lists and trends agree with their formulas, worked out the slow way.

mod support;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use recommendable_core::Progress;
use recommendable_core::dataset::{Dataset, History, Rating, Scale, Side, Split};
use recommendable_core::format::{self, Model};
use recommendable_core::keys::Key;
use recommendable_core::ranking::{self, Algorithm, Dial, Fitted, ListKind, ListSource, Ranker, TimeOptions};
use recommendable_core::similarity::{self, Metric, Missing};
use support::{dataset_of, plain, rating, seeded};

const ITEMS: usize = 26;
const HALF_LIFE: f64 = 7.0;

/// Each user's items, oldest first. The nth has the time n.
type Users = Vec<Vec<usize>>;

fn users() -> impl Strategy<Value = Users> {
    // The first user has every item, so that indices are the items themselves.
    vec(vec(0..ITEMS, 0..40), 1..10).prop_map(|others| [vec![(0..ITEMS).collect()], others].concat())
}

/// The rows come newest first, so that only their times can tell the order.
fn timed(users: &Users) -> Dataset {
    let of_user = |(user, items): (usize, &Vec<usize>)| {
        let row = |(time, &item): (usize, &usize)| Rating { time: Some(time as f64), ..rating(user, item, 1.0) };
        items.iter().enumerate().rev().map(row).collect_vec()
    };
    dataset_of(users.iter().enumerate().flat_map(of_user))
}

fn fit(dataset: &Dataset, min_overlap: u32) -> Fitted {
    let time =
        TimeOptions { recency: Dial::Pinned(0.5), trend: Dial::Pinned(HALF_LIFE), repeats: true, split: Split::Time };
    let options = ranking::Options {
        algorithm: Algorithm::Ridge,
        scale: Scale::Picks,
        item_similarity: similarity::Options { min_overlap, ..plain(Metric::Cosine, Missing::Zero) },
        user_neighbors: 1,
        min_friends: 1,
        predictors: None,
        regularization: None,
        popularity: 0.0,
        confidence: 0.0,
        factors: 16,
        iterations: 1,
        time,
    };
    Ranker::fit(dataset, dataset, &options, &Progress::default()).unwrap().0
}

fn directed_weight(fitted: &Fitted, from: usize, to: usize) -> f64 {
    let lists = fitted.lists.fetch(ListKind::Items, &[(fitted.ranker.items().len() + from) as u32]).unwrap();
    lists[0].iter().find(|entry| entry.index() as usize == to).map_or(0.0, |entry| entry.score().into())
}

/// Gauss and Jordan's elimination, of rows that end with their right-hand side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let unit = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect_vec();
        for row in &mut rows {
            *row = row.iter().zip(&unit).map(|(entry, unit)| entry - row[pivot] * unit).collect();
        }
        rows[pivot] = unit;
    }
    rows.iter().map(|row| row[row.len() - 1]).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn directed_lists_solve_their_regressions(users in users(), min_overlap in 1..4u32) {
        let mut k = [[0.0; ITEMS]; ITEMS];
        let mut overlap = [[0; ITEMS]; ITEMS];
        for items in &users {
            let newest_first = items.iter().rev().unique().collect_vec();
            for (later, earlier) in (0..newest_first.len()).tuple_combinations().filter(|(a, b)| b - a <= 20) {
                let (i, j) = (*newest_first[earlier], *newest_first[later]);
                k[i][j] += 2f64.powf(-((earlier - later) as f64) / 4.0);
                overlap[i][j] += 1;
                overlap[j][i] += 1;
            }
        }
        let count = |item| users.iter().filter(|items| items.contains(&item)).count() as f64;
        let entry = |a: usize, b: usize| match overlap[a][b] {
            _ if a == b => 2.0 * count(a) + 100.0,
            shared if shared >= min_overlap => k[a][b] + k[b][a],
            _ => 0.0,
        };

        let fitted = fit(&timed(&users), min_overlap);
        for j in 0..ITEMS {
            let predictors = (0..ITEMS).filter(|&i| overlap[i][j] >= min_overlap).collect_vec();
            let row = |&i: &usize| predictors.iter().map(|&other| entry(i, other)).chain([k[i][j] + 0.3 * k[j][i]]).collect();
            let weights = solve(predictors.iter().map(row).collect());
            for i in 0..ITEMS {
                let expected = predictors.iter().position(|&other| other == i).map_or(0.0, |at| weights[at]);
                prop_assert!((directed_weight(&fitted, i, j) - expected).abs() < 1e-4, "{i} to {j} is not {expected}");
            }
        }
    }

    #[test]
    fn trends_count_each_user_once(users in users()) {
        let now = (users.iter().map(Vec::len).max().unwrap() - 1) as f64;
        let faded = |time: usize| 2f64.powf((time as f64 - now) / HALF_LIFE);
        let sums = |time: fn(&[usize], usize) -> Option<usize>, value: &dyn Fn(usize) -> f64| {
            let sum = |item| users.iter().filter_map(|items| time(items, item)).map(value).sum::<f64>();
            (0..ITEMS).map(sum).collect_vec()
        };
        let by_first = sums(|items, item| items.iter().position(|&own| own == item), &faded);
        let by_latest = sums(|items, item| items.iter().rposition(|&own| own == item), &faded);
        let counts = sums(|items, item| items.iter().position(|&own| own == item), &|_| 1.0);
        let usual = by_first.iter().sum::<f64>() / counts.iter().sum::<f64>();
        let hottest = by_latest.iter().copied().fold(0.0, f64::max);

        let ranker = Ranker::load(&fit(&timed(&users), 1).ranker.dump()).unwrap();
        let mix = &ranker.timing().returning;
        for item in 0..ITEMS {
            let lift = ((by_first[item] + 1.0) / (usual * counts[item] + 1.0)).powf(1.0 - 0.5 / 3.0);
            prop_assert!((f64::from(mix.lift(item as u32)) - lift).abs() < 1e-5);
            prop_assert!((f64::from(mix.trend.heat(item as u32)) - by_latest[item] / hottest).abs() < 1e-5);
        }
    }

    #[test]
    fn a_snapshot_with_its_timeline_gives_the_same_model(users in users()) {
        let dataset = timed(&users);
        let mut loaded = format::load_snapshot(format::dump_snapshot(&dataset)[..].into()).unwrap();
        format::load_timeline(&mut loaded, format::dump_timeline(&dataset).unwrap()[..].into()).unwrap();
        prop_assert_eq!(fit(&loaded, 2).ranker.dump(), fit(&dataset, 2).ranker.dump());
    }
}

#[test]
fn a_history_adds_both_lists_by_its_places() {
    let users = (0..60).map(|user| (0..8).map(|step| (user * 7 + step * (1 + user % 2)) % ITEMS).collect()).collect();
    let fitted = fit(&timed(&users), 2);
    let picked = [3, 9, 3, 20];
    let history = History::of_items(fitted.ranker.items(), picked.map(Key::Integer).into_iter(), 1.0);
    let undirected = |from: usize, to: u32| {
        let lists = fitted.lists.fetch(ListKind::Items, &[from as u32]).unwrap();
        lists[0].iter().find(|entry| entry.index() == to).map_or(0.0, |entry| f64::from(entry.score()))
    };

    let scores = fitted.ranker.scores(&history, &fitted.lists).unwrap();
    assert!(scores.len() > 10);
    let w = 1.0 - (-1.5f64).exp();
    for scored in scores {
        let term = |(item, place): (usize, f64)| {
            let directed = directed_weight(&fitted, item, scored.index() as usize);
            (1.0 - w) * undirected(item, scored.index()) / (1.0 + place).sqrt() + w * 2f64.powf(-place / 2.0) * directed
        };
        let expected: f64 = [(20, 0.0), (3, 1.0), (9, 2.0)].into_iter().map(term).sum();
        assert!((f64::from(scored.score()) - expected).abs() < 1e-6);
    }
}

#[test]
fn a_sample_of_a_popular_item_stands_for_all_of_it() {
    let users = iproduct!(0..5000, [1, 1, 1, 2]).map(|(_, next)| vec![0, next]).collect();
    let dataset = timed(&users);
    assert_eq!(dataset.counts(Side::Items), [20_000, 15_000, 5000]);
    let expected = 15_000.0 * 2f64.powf(-0.25) / (2.0 * 20_000.0 + 100.0);
    assert!((directed_weight(&fit(&dataset, 2), 0, 1) / expected - 1.0).abs() < 0.01);
}
