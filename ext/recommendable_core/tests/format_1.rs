//! Models that format 1 stored give the answers that they gave then, and again once they are stored in the newest.
//!
//! The fixtures were written by the release that had format 1, and are never remade. Each line has a name and either
//! stored bytes in hex or an answer as `key:score` pairs. `spec/store/format_spec.rb` has whole builds of other algorithms.

mod support;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use itertools::Itertools;
use recommendable_core::dataset::{History, Side};
use recommendable_core::format::{self, Model};
use recommendable_core::keys::Key;
use recommendable_core::lists::Neighbor;
use recommendable_core::prediction::Predictor;
use recommendable_core::ranking::{ListKind, ListSource, Ranker, Request, ScoredItems};
use recommendable_core::similarity::{self, Metric, Missing, Options, Partition, Scope};
use recommendable_core::{Progress, Result};
use support::{dataset_of, plain, rating};

struct Fixture {
    name: &'static str,
    lines: HashMap<String, String>,
}

impl Fixture {
    fn read(name: &'static str) -> Self {
        let path = format!("{}/tests/fixtures/format_1/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let lines = text.lines().map(|line| line.split_once(' ').unwrap());
        Self { name, lines: lines.map(|(name, value)| (name.into(), value.into())).collect() }
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        let hex = self.lines.get(name)?;
        Some((0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect())
    }

    /// As format 1 stored it, and after it has been stored again.
    fn models<T: Model>(&self) -> [T; 2] {
        let old = T::load(&self.bytes("model").unwrap()).unwrap();
        let new = T::load(&old.dump()).unwrap();
        [old, new]
    }

    fn check(&self, answer: &str, found: &[(Key, f32)]) {
        let expected = self.lines[answer].split(' ').map(|pair| pair.split_once(':').unwrap()).collect_vec();
        let agree = |((key, score), (expected_key, expected_score)): (&(Key, f32), &(&str, &str))| {
            key.to_string() == *expected_key && (score - expected_score.parse::<f32>().unwrap()).abs() < 1e-4
        };
        let all_agree = found.len() == expected.len() && found.iter().zip(&expected).all(agree);
        assert!(all_agree, "{} {answer} {found:?}, not {expected:?}", self.name);
    }
}

struct StoredLists<'a> {
    fixture: &'a Fixture,
    ranker: &'a Ranker,
    fetched: RefCell<Vec<&'static str>>,
}

impl ListSource for StoredLists<'_> {
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>> {
        let kind = format::stored_kind(self.ranker, kind);
        self.fetched.borrow_mut().push(kind);
        let list = |owner| match self.fixture.bytes(&format!("{kind}/{owner}")) {
            Some(bytes) => format::list::unpack_indices(&bytes).map(Cow::Owned),
            None => Ok(Cow::default()),
        };
        owners.iter().map(list).collect()
    }
}

#[test]
fn rankers_recommend_and_explain_as_they_did() {
    for name in ["svd", "friends_of_friends", "blended_ridge", "blended_user_knn", "blended_svd", "blended_als"] {
        let fixture = Fixture::read(name);
        for ranker in fixture.models::<Ranker>() {
            let lists = StoredLists { fixture: &fixture, ranker: &ranker, fetched: RefCell::default() };
            let visitor = History::of_items(ranker.items(), [1, 2].map(Key::Integer).into_iter(), ranker.full_score());
            let scores = ranker.scores(&visitor, &lists).unwrap();
            let scored = ScoredItems { items: ranker.items(), scores: &scores };
            let recommended = ranker.rank(&visitor, scored, &Request { limit: 10, ..Request::default() });
            fixture.check("recommended", &recommended);

            let (best, _) = recommended[0];
            lists.fetched.take();
            fixture.check("explained", &ranker.explain(&visitor, best, &lists).unwrap());
            assert!(lists.fetched.take().iter().all_unique(), "{name} fetches the same lists twice");
        }
    }
}

#[test]
fn a_predictor_that_was_fitted_on_unrated_marks_still_reads_them() {
    let fixture = Fixture::read("predictor_with_marks");
    let ratings = dataset_of([rating(1, 1, 0.0), rating(1, 2, 8.0), rating(1, 3, 0.0)]);
    for predictor in fixture.models::<Predictor>() {
        let user = predictor.user(&History::of_user(&ratings, Key::Integer(1)));
        let predict = |item| (item, predictor.predict(&user, Some(item)).unwrap() as f32);
        fixture.check("predicted", &[1, 2, 3].map(Key::Integer).map(predict));
    }
}

#[test]
fn a_snapshot_keeps_its_ratings_and_its_content() {
    let fixture = Fixture::read("snapshot");
    let old = format::load_snapshot(fixture.bytes("model").unwrap()[..].into()).unwrap();
    let new = format::load_snapshot(format::dump_snapshot(&old)[..].into()).unwrap();
    let options = Options { min_score: 0.0, ..plain(Metric::Cosine, Missing::Zero) };
    for dataset in [old, new] {
        let lists = similarity::lists(&dataset, Side::Items, &options, Scope::default(), &Progress::default()).unwrap();
        fixture.check("similar", &lists.keyed(0).collect_vec());
    }
}

#[test]
fn a_partition_is_stored_as_it_was() {
    let fixture = Fixture::read("partition");
    for partition in fixture.models::<Partition>() {
        assert_eq!(partition.recall, fixture.lines["recall"].parse::<f64>().unwrap());
        assert_eq!(partition.dump()[1..], fixture.bytes("model").unwrap()[1..]);
    }
}
