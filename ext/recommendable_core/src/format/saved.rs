//! A dataset and a fitted ranker, each whole, for a program with no store to keep them in.

use serde::{Deserialize, Serialize};

use super::parts::StoredEntries;
use super::ranker::StoredRanker;
use super::snapshot::StoredSnapshot;
use super::timeline::StoredTimeline;
use crate::dataset::{Dataset, Tally, Unscored};
use crate::lists::Lists;
use crate::ranking::{Fitted, ListKind};

#[derive(Serialize, Deserialize)]
pub struct StoredDataset<'a> {
    snapshot: StoredSnapshot<'a>,
    timeline: Option<StoredTimeline>,
    unscored: Vec<(u32, u32, f64)>,
    tally: [u64; 5],
}

impl<'a> From<&'a Dataset> for StoredDataset<'a> {
    fn from(dataset: &'a Dataset) -> Self {
        let Tally { rows, duplicates, null_key, no_score, orphaned } = dataset.tally;
        Self {
            snapshot: dataset.into(),
            timeline: dataset.timeline.as_ref().map(|timeline| StoredTimeline::new(timeline, dataset.duplicates)),
            unscored: dataset.unscored.iter().map(|row| (row.user, row.item, row.time)).collect(),
            tally: [rows, duplicates, null_key, no_score, orphaned],
        }
    }
}

impl From<StoredDataset<'_>> for Dataset {
    fn from(stored: StoredDataset<'_>) -> Self {
        let [rows, duplicates, null_key, no_score, orphaned] = stored.tally;
        let mut dataset = Self::from(stored.snapshot);
        dataset.tally = Tally { rows, duplicates, null_key, no_score, orphaned };
        dataset.unscored =
            stored.unscored.into_iter().map(|(user, item, time)| Unscored { user, item, time }).collect();
        if let Some(timeline) = stored.timeline {
            timeline.add_to(&mut dataset);
        }
        dataset
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredFitted<'a> {
    ranker: StoredRanker<'a>,
    lists: Vec<StoredLists>,
}

#[derive(Serialize, Deserialize)]
struct StoredLists {
    kind: StoredKind,
    members: usize,
    lists: StoredEntries,
}

#[derive(Serialize, Deserialize)]
enum StoredKind {
    Items,
    Raters,
    Likes,
    Content,
}

impl<'a> From<&'a Fitted> for StoredFitted<'a> {
    fn from(fitted: &'a Fitted) -> Self {
        let lists = fitted.lists.iter().map(|(kind, lists)| StoredLists::new(kind, lists)).collect();
        Self { ranker: (&fitted.ranker).into(), lists }
    }
}

impl StoredLists {
    fn new(kind: ListKind, lists: &Lists) -> Self {
        let kind = match kind {
            ListKind::Items => StoredKind::Items,
            ListKind::Raters => StoredKind::Raters,
            ListKind::Likes => StoredKind::Likes,
            ListKind::Content => StoredKind::Content,
        };
        Self { kind, members: lists.members().len(), lists: lists.into() }
    }
}

impl From<StoredFitted<'_>> for Fitted {
    fn from(stored: StoredFitted<'_>) -> Self {
        let mut fitted = Self { ranker: stored.ranker.into(), lists: Default::default() };
        for StoredLists { kind, members, lists } in stored.lists {
            let kind = match kind {
                StoredKind::Items => ListKind::Items,
                StoredKind::Raters => ListKind::Raters,
                StoredKind::Likes => ListKind::Likes,
                StoredKind::Content => ListKind::Content,
            };
            fitted.lists.add(kind, members, lists.into());
        }
        fitted
    }
}
