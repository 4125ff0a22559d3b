//! A dataset packed for other processes to work from, in two or three bytes a rating for stars. It lasts only as long
//! as its build is running, and leaves out unscored rows, which no fit reads. The timeline is packed apart.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parts::{StoredEntries, StoredKeys};
use crate::dataset::{ContentBlend, Dataset, RowWriter, ScoreColumn, Side};
use crate::lists::Lists;

#[derive(Serialize, Deserialize)]
pub struct StoredSnapshot<'a> {
    pub ratings: StoredRatings<'a>,
    pub blend: Option<StoredBlend<'a>>,
    pub idle_users: usize,
    pub idle_items: usize,
}

#[derive(Serialize, Deserialize)]
pub struct StoredRatings<'a> {
    users: StoredKeys<'a>,
    items: StoredKeys<'a>,
    /// Each user's number of ratings.
    lengths: Vec<u32>,
    /// Each item less the one before it in its row, since small numbers take fewer bytes.
    gaps: Vec<u32>,
    scores: StoredScores<'a>,
}

#[derive(Serialize, Deserialize)]
enum StoredScores<'a> {
    Halves(Cow<'a, [i8]>),
    Real(Cow<'a, [f64]>),
}

impl StoredScores<'_> {
    fn get(&self, position: usize) -> f64 {
        match self {
            Self::Halves(halves) => f64::from(halves[position]) / 2.0,
            Self::Real(scores) => scores[position],
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredBlend<'a> {
    pub owners: StoredKeys<'a>,
    pub members: StoredKeys<'a>,
    pub lists: StoredEntries,
    pub even_at: f32,
}

impl<'a> From<&'a Dataset> for StoredSnapshot<'a> {
    fn from(dataset: &'a Dataset) -> Self {
        let lengths = dataset.counts(Side::Users);
        let mut gaps = Vec::with_capacity(dataset.len());
        for user in 0..lengths.len() as u32 {
            let mut previous = 0;
            for &item in &dataset.rated_items()[dataset.row(user)] {
                gaps.push(item - previous);
                previous = item;
            }
        }
        let scores = match dataset.scores() {
            ScoreColumn::Halves(halves) => StoredScores::Halves(Cow::Borrowed(bytemuck::cast_slice(halves))),
            ScoreColumn::Real(scores) => StoredScores::Real(Cow::Borrowed(scores)),
        };
        let users = dataset.keys(Side::Users).as_ref().into();
        let items = dataset.keys(Side::Items).as_ref().into();
        Self {
            ratings: StoredRatings { users, items, lengths, gaps, scores },
            blend: dataset.blend().map(Into::into),
            idle_users: dataset.keys(Side::Users).idle,
            idle_items: dataset.keys(Side::Items).idle,
        }
    }
}

impl From<StoredSnapshot<'_>> for Dataset {
    fn from(stored: StoredSnapshot<'_>) -> Self {
        let StoredRatings { users, items, lengths, gaps, scores } = stored.ratings;
        let mut rows = RowWriter::new(&users.with_idle(stored.idle_users), &items.with_idle(stored.idle_items));
        let mut position = 0;
        for length in lengths {
            let mut item = 0;
            for _ in 0..length {
                item += gaps[position];
                rows.push(item, scores.get(position));
                position += 1;
            }
            rows.end_user();
        }
        let mut dataset = rows.finish();
        dataset.blend = stored.blend.map(|blend| Arc::new(blend.into()));
        dataset
    }
}

impl<'a> From<&'a ContentBlend> for StoredBlend<'a> {
    fn from(blend: &'a ContentBlend) -> Self {
        let content = &blend.content;
        Self {
            owners: content.owners().into(),
            members: content.members().into(),
            lists: content.into(),
            even_at: blend.even_at,
        }
    }
}

impl From<StoredBlend<'_>> for ContentBlend {
    fn from(stored: StoredBlend<'_>) -> Self {
        let content = Lists::new(&stored.owners.into(), &stored.members.into(), stored.lists.into());
        Self { content, even_at: stored.even_at }
    }
}
