//! Groups of records, and which groups are compared with which. `partitioning` finds them.

use std::ops::Range;

use crate::HeapSize;
use crate::support::memory::{nested_vec_bytes, vec_bytes};

pub struct Partition {
    /// Each record's group.
    pub(crate) groups: Vec<u16>,
    /// For each group, those whose members its own are compared with.
    pub(crate) meets: Vec<Vec<usize>>,
    /// As measured on the sample.
    pub recall: f64,
}

impl Partition {
    pub(super) fn met_by(&self, group: usize) -> &[usize] {
        &self.meets[group]
    }

    /// Sorts records by group, keeping their order within each, and returns where each group lies.
    pub(super) fn arrange(&self, records: &mut [u32]) -> Vec<Range<usize>> {
        let group = |&record: &u32| usize::from(self.groups[record as usize]);
        records.sort_by_key(group);
        let start = |number| records.partition_point(|record| group(record) < number);
        (0..self.meets.len()).map(|number| start(number)..start(number + 1)).collect()
    }
}

impl HeapSize for Partition {
    fn heap_bytes(&self) -> usize {
        vec_bytes(&self.groups) + nested_vec_bytes(&self.meets)
    }
}
