//! The lists of a ranker, which are too many to load for one user, and are fetched a few at a time.

use std::borrow::Cow;
use std::sync::Arc;

use crate::Result;
use crate::lists::{Lists, Neighbor};

pub trait Shelf {
    /// The lists of some `owners`, in the same order. A ranker has up to three `kind`s, numbered from 0.
    fn fetch(&self, kind: usize, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>>;
}

/// The lists in memory, as they were fitted.
#[derive(Default)]
pub struct Shelves(pub Vec<Arc<Lists>>);

impl Shelves {
    pub(super) fn new(lists: Vec<Lists>) -> Self {
        Self(lists.into_iter().map(Arc::new).collect())
    }
}

impl Shelf for Shelves {
    fn fetch(&self, kind: usize, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>> {
        Ok(owners.iter().map(|&owner| self.0[kind].neighbors(owner).into()).collect())
    }
}
