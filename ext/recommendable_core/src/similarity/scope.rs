//! The part of a search that one call does.

use super::partition::Partition;
use crate::keys::{Key, Keys};

#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub owners: Owners,
    /// Without one, every pair is compared.
    pub partition: Option<&'a Partition>,
    /// The N of the definitions, for a dataset that holds only some of the raters.
    pub raters: Option<usize>,
}

/// Whose lists are wanted. Each is just what a search for all would have given.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Owners {
    #[default]
    All,
    Only(u32),
    /// One of `of` shares of about equal work, counted from 0. Its halves are shares 2n and 2n + 1 of twice as many.
    Share {
        number: usize,
        of: usize,
    },
    /// One group of the partition.
    Group(usize),
}

impl Owners {
    /// One record, or nobody if `keys` lack it.
    pub fn only(keys: &Keys, key: Key) -> Self {
        Self::Only(keys.index(key).unwrap_or(u32::MAX))
    }

    /// About what share of so many `records` they are.
    pub(crate) fn share_of(self, records: usize) -> f64 {
        self.among(records) as f64 / records.max(1) as f64
    }

    /// About how many of so many `records` they are.
    pub(crate) fn among(self, records: usize) -> usize {
        match self {
            Self::All | Self::Group(_) => records,
            Self::Only(_) => 1,
            Self::Share { of, .. } => records.div_ceil(of),
        }
    }
}
