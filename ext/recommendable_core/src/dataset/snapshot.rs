//! A dataset packed for other processes to work from, in two or three bytes a rating for stars. It lasts only as long
//! as its build is running, and leaves out times and unscored rows, which no fit reads.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ratings::{ContentBlend, Dataset};
use super::row_writer::RowWriter;
use super::score_column::ScoreColumn;
use crate::keys::Keys;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    users: Arc<Keys>,
    items: Arc<Keys>,
    lengths: Vec<u32>,
    /// Each item less the one before it in its row, since small numbers take fewer bytes.
    gaps: Vec<u32>,
    scores: ScoreColumn,
    blend: Option<Arc<ContentBlend>>,
}

impl From<&Dataset> for Snapshot {
    fn from(dataset: &Dataset) -> Self {
        let (lengths, mut gaps) = (dataset.counts(super::ratings::Side::Users), Vec::with_capacity(dataset.len()));
        for user in 0..lengths.len() as u32 {
            let mut last = 0;
            gaps.extend(
                dataset.rated_items()[dataset.row(user)].iter().map(|&item| item - std::mem::replace(&mut last, item)),
            );
        }
        let Dataset { users, items, scores, blend, .. } = dataset;
        Self { users: users.clone(), items: items.clone(), lengths, gaps, scores: scores.clone(), blend: blend.clone() }
    }
}

impl From<Snapshot> for Dataset {
    fn from(snapshot: Snapshot) -> Self {
        let (mut rows, mut position) = (RowWriter::new(&snapshot.users, &snapshot.items), 0);
        for length in snapshot.lengths {
            let mut item = 0;
            for _ in 0..length {
                item += snapshot.gaps[position];
                rows.push(item, snapshot.scores.get(position), None);
                position += 1;
            }
            rows.end_user();
        }
        Self { blend: snapshot.blend, ..rows.finish() }
    }
}
