//! Each user's and item's vector, and clusters of them.

use std::sync::Arc;

use super::kmeans::KMeans;
use super::options::Options;
use super::svd::{Effort, Svd};
use crate::algebra::factors::Factors;
use crate::dataset::{Dataset, Side};
use crate::keys::{Key, Keys};
use crate::lists::{Lists, Neighbor, sort_best_first};

use crate::{HeapSize, Progress, Result};

/// With ratings ≈ UΣVᵀ, the rows of UΣ for users and of VΣ for items.
pub struct Embedding {
    singular_values: Vec<f32>,
    users: RecordVectors,
    items: RecordVectors,
}

/// A vector for each user, or for each item.
pub(crate) struct RecordVectors {
    keys: Arc<Keys>,
    pub vectors: Factors,
}

/// Both hold each record's cosine with its center. Clusters are numbered from the largest.
pub struct Clusters {
    /// For each record, its cluster alone.
    pub assignments: Lists,
    /// For each cluster, its records from the center out. The first is its prototype.
    pub members: Lists,
    /// The sum of squared distances from unit vectors to their centers.
    pub inertia: f64,
}

impl Embedding {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        Self::with_effort(Effort::ACCURATE, dataset, options, progress)
    }

    pub(crate) fn with_effort(
        effort: Effort,
        dataset: &Dataset,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self> {
        // Otherwise a few huge play counts would each take a factor for themselves.
        let value = |score: f64| if options.damped { (1.0 + score.abs()).log2().copysign(score) } else { score };
        let svd = Svd::fit(dataset, value, effort, options, progress)?;
        let mut users = svd.users(progress)?;
        users.clear_rows(&dataset.counts(Side::Users), options.min_ratings);
        let users = RecordVectors { keys: dataset.keys(Side::Users).clone(), vectors: users };
        let singular_values = svd.singular_values();
        let mut items = svd.into_directions()?;
        items.clear_rows(&dataset.counts(Side::Items), options.min_ratings);
        for row in items.rows_mut() {
            row.iter_mut().zip(&singular_values).for_each(|(entry, size)| *entry *= size);
        }
        let items = RecordVectors { keys: dataset.keys(Side::Items).clone(), vectors: items };
        Ok(Self { singular_values, users, items })
    }

    /// Descending, and zero past the rank of the ratings.
    pub fn singular_values(&self) -> &[f32] {
        &self.singular_values
    }

    pub fn keys(&self, side: Side) -> &Keys {
        &self.side(side).keys
    }

    /// None for a record of which the ratings say nothing.
    pub fn vector(&self, side: Side, key: Key) -> Option<&[f32]> {
        self.row(side, self.side(side).keys.index(key)?)
    }

    /// Each vector as a list of its entries, which is how it is stored.
    pub fn lists(&self, side: Side) -> Lists {
        let entries = |row: &[f32]| (0..).zip(row).map(|(position, &entry)| Neighbor::new(position, entry)).collect();
        let keys = &self.side(side).keys;
        let lists = (0..keys.len() as u32).map(|record| self.row(side, record).map_or_else(Vec::new, entries));
        Lists::new(keys, &Arc::new(Keys::serial(self.singular_values.len())), lists.collect())
    }

    /// At most `count` clusters of the vectors' directions. Their lengths would only tell popularity.
    pub fn clusters(&self, side: Side, count: usize, seed: u64, progress: &Progress) -> Result<Clusters> {
        let RecordVectors { keys, vectors } = self.side(side);
        let means = KMeans::fit(vectors, count, KMeans::THOROUGH, seed, progress)?;
        let mut assignments = vec![Vec::new(); keys.len()];
        let mut members = vec![Vec::new(); means.len()];
        for member in &means.members {
            assignments[member.record as usize].push(Neighbor::new(member.cluster, member.cosine));
            members[member.cluster as usize].push(Neighbor::new(member.record, member.cosine));
        }
        members.iter_mut().for_each(|list| sort_best_first(list));
        let numbers = Arc::new(Keys::serial(means.len()));
        Ok(Clusters {
            assignments: Lists::new(keys, &numbers, assignments),
            members: Lists::new(&numbers, keys, members),
            inertia: means.inertia,
        })
    }

    pub(crate) fn side(&self, side: Side) -> &RecordVectors {
        if side == Side::Users { &self.users } else { &self.items }
    }

    fn row(&self, side: Side, record: u32) -> Option<&[f32]> {
        let row = &self.side(side).vectors.row(record)[..self.singular_values.len()];
        row.iter().any(|&entry| entry != 0.0).then_some(row)
    }
}

impl HeapSize for Embedding {
    fn heap_bytes(&self) -> usize {
        let side = |side: &RecordVectors| side.keys.heap_bytes() + side.vectors.heap_bytes();
        side(&self.users) + side(&self.items)
    }
}
