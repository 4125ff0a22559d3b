//! Packed batches, stored lists and files: what was written is read back, and nothing else makes them panic.

mod support;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::{collection, sample};
use recommendable_core::Simd;
use recommendable_core::dataset::batch::{self, Shape};
use recommendable_core::dataset::{Builder, Dataset, Duplicates, Scale, Side};
use recommendable_core::files;
use recommendable_core::format;
use recommendable_core::format::Model;
use recommendable_core::keys::Key;
use recommendable_core::keys::OwnedKey;
use recommendable_core::prediction::{Options, Predictor};
use recommendable_core::{Progress, Result};
use support::{dataset_of, rating, seeded};

static PREDICTOR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let dataset = dataset_of([rating(0, 0, 1.0), rating(0, 1, 5.0)]);
    let options =
        Options { scale: Scale::Picks, min_ratings: 1, simd: Simd::widest(), memory_limit: Default::default() };
    Predictor::fit(&dataset, &options, &Progress::default()).unwrap().dump()
});

type Pairs = BTreeMap<(String, String), f64>;

fn pairs(dataset: &Dataset) -> Pairs {
    let name = |side, index| dataset.keys(side).key(index).to_string();
    let users = 0..dataset.keys(Side::Users).len() as u32;
    users
        .flat_map(|user| {
            dataset.ratings(user).map(move |(item, score)| ((name(Side::Users, user), name(Side::Items, item)), score))
        })
        .collect()
}

fn read(bytes: &[u8]) -> Result<Dataset> {
    let (file, progress) = (tempfile::NamedTempFile::new().unwrap(), Progress::default());
    std::fs::write(&file, bytes).unwrap();
    files::FileRows::read(&[file.path().into()], &files::Options::default(), &progress)?
        .finish(Duplicates::Last, &progress)
}

fn keys() -> impl Strategy<Value = Vec<OwnedKey>> {
    let text = |pattern: &'static str| pattern.prop_map(|text| OwnedKey::Text(text.into_bytes().into())).boxed();
    sample::select(vec![
        (0..1000i64).prop_map(OwnedKey::Integer).boxed(),
        any::<i64>().prop_map(OwnedKey::Integer).boxed(),
        text("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
        text("[0-9a-fA]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
        text(".{0,12}"),
    ])
    .prop_flat_map(|key| collection::vec(key, 0..20))
}

/// Bytes that are likely to mean something to a parser.
fn noise() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "1", "23", "0", "-", ".", ",", ",", ";", "\t", "::", ":", "\n", "\n", "\r\n", "\"", "'", "%", "%2C", " ",
        "e99", "user", "item", "date", "NaN", "é",
    ];
    let piece = prop_oneof![20 => sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_stored_list_comes_back_whole_or_not_at_all(keys in keys(), score in -2f32..2.0, cut in any::<sample::Index>()) {
        let packed = format::list::pack(keys.iter().map(|key| (key.key(), score)));
        prop_assert_eq!(format::list::unpack(&packed).unwrap(), keys.iter().map(|key| (key.clone(), score)).collect_vec());
        prop_assert!(format::list::unpack(&packed[..cut.index(packed.len())]).is_err());
    }

    #[test]
    fn a_damaged_list_is_refused_or_well_formed(keys in keys(), at in any::<sample::Index>(), byte: u8) {
        let mut packed = format::list::pack(keys.iter().map(|key| (key.key(), 0.5)));
        *at.get_mut(&mut packed) = byte;
        if let Ok(list) = format::list::unpack(&packed) {
            prop_assert!(list.iter().all(|entry| entry.1.is_finite()));
        }
    }

    #[test]
    fn a_damaged_model_is_refused(at in any::<sample::Index>(), change in 1..=u8::MAX) {
        let mut bytes = PREDICTOR.clone();
        prop_assert!(Predictor::load(&bytes).is_ok());
        *at.get_mut(&mut bytes) ^= change;
        prop_assert!(Predictor::load(&bytes).is_err());
    }

    #[test]
    fn a_model_is_the_same_in_chunks_of_any_size(size in 1..100usize) {
        let mut chunks = format::Chunks::default();
        PREDICTOR.chunks(size).for_each(|chunk| chunks.push(chunk).unwrap());
        prop_assert_eq!(&Predictor::read(chunks).unwrap().dump(), &*PREDICTOR);
    }

    #[test]
    fn a_batch_keeps_any_text(rows in collection::btree_map((any::<i64>(), "[0-9,%'a é]{0,4}"), -1e9..1e9f64, 0..20)) {
        let escaped = |text: &str| text.replace('%', "%25").replace(',', "%2C");
        let packed = rows.iter().map(|((user, item), score)| format!("{user},'{},{score}", escaped(item))).join(",");
        let mut builder = Builder::default();
        batch::each_rating(packed.as_bytes(), rows.len(), Shape { score: true, time: false, order: false }, |rating| builder.add(rating)).unwrap();
        let expected: Pairs = rows.into_iter().map(|((user, item), score)| ((user.to_string(), item), score)).collect();
        prop_assert_eq!(pairs(&builder.finish(Duplicates::Last, &Progress::default()).unwrap()), expected);
    }

    #[test]
    fn any_batch_is_refused_or_accounted_for(bytes in noise(), score: bool, time: bool) {
        let rows = (bytes.iter().filter(|&&byte| byte == b',').count() + 1) / (2 + usize::from(score) + usize::from(time));
        let mut builder = Builder::default();
        if batch::each_rating(&bytes, rows, Shape { score, time, order: time }, |rating| builder.add(rating)).is_ok() {
            let dataset = builder.finish(Duplicates::Sum, &Progress::default()).unwrap();
            let tally = dataset.tally();
            prop_assert_eq!(dataset.len() as u64 + tally.duplicates + tally.null_key + tally.no_score, rows as u64);
        }
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved(
        rows in collection::btree_map((1..50u8, "[a-c]{2}[0-9]"), (1..=10).prop_map(|halves| f64::from(halves) / 2.0), 1..20),
        delimiter in sample::select(vec![",", ";", "\t", "::", ", "]),
        newline in sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        top in sample::select(vec!["", "\u{feff}", "header", "\u{feff}Ratings, as of 2024; all\n\nheader"]),
    ) {
        let top = top.replace("header", &format!("User ID{delimiter}ISBN{delimiter}Rating{newline}"));
        let decimal = if delimiter == ";" { "," } else { "." };
        let line = |((user, item), score): (&(u8, String), &f64)| format!("{user}{delimiter}{item}{delimiter}{}", score.to_string().replace('.', decimal));
        let dataset = read((top + &rows.iter().map(line).join(newline)).as_bytes()).unwrap();
        prop_assert!(matches!(dataset.keys(Side::Users).key(0), Key::Integer(_)));
        prop_assert_eq!(pairs(&dataset), rows.into_iter().map(|((user, item), score)| ((user.to_string(), item), score)).collect::<Pairs>());
    }

    #[test]
    fn any_file_is_refused_or_has_finite_scores(bytes in noise()) {
        if let Ok(dataset) = read(&bytes) {
            prop_assert!(pairs(&dataset).values().all(|score| score.is_finite()));
        }
    }
}
