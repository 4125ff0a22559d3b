//! A partition as it is stored, for the jobs that share one search.

use serde::{Deserialize, Serialize};

use crate::similarity::Partition;

#[derive(Serialize, Deserialize)]
pub struct StoredPartition {
    groups: Vec<u16>,
    meets: Vec<Vec<usize>>,
    recall: f64,
}

impl From<&Partition> for StoredPartition {
    fn from(partition: &Partition) -> Self {
        Self { groups: partition.groups.clone(), meets: partition.meets.clone(), recall: partition.recall }
    }
}

impl From<StoredPartition> for Partition {
    fn from(stored: StoredPartition) -> Self {
        Self { groups: stored.groups, meets: stored.meets, recall: stored.recall }
    }
}
