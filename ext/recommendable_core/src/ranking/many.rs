//! Lists for many users at once, on all threads.

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::list_source::{ListKind, ListSource};
use super::ranker::Ranker;
use super::selection::{Request, ScoredItems};
use crate::dataset::History;
use crate::keys::Key;
use crate::lists::Neighbor;
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Progress, Result};

/// Keeps one fetch to a size that any database takes.
const OWNERS_AT_A_TIME: usize = 20_000;

impl Ranker {
    /// The list of each history, just as `scores` and `rank` give it.
    pub fn rank_all<'a>(
        &'a self,
        histories: &[&History],
        request: &Request<'a>,
        source: &(dyn ListSource + Sync),
        progress: &Progress,
    ) -> Result<Vec<Vec<(Key<'a>, f32)>>> {
        progress.expect(histories.len() as u64);
        let rank = |history: &&History| {
            let scores = self.scores(history, source)?;
            progress.advance(1)?;
            Ok(self.rank(history, ScoredItems { items: self.items(), scores: &scores }, request))
        };
        histories.par_iter().map(rank).collect()
    }
}

/// All the lists that some histories need, from a source that is slow or belongs to one thread.
#[derive(Default)]
pub struct FetchedLists {
    lists: HashMap<(ListKind, u32), Vec<Neighbor>>,
}

impl FetchedLists {
    /// Some lists say which others are needed, so this asks in rounds until nothing is missing.
    pub fn for_all(ranker: &Ranker, histories: &[History], source: &dyn ListSource) -> Result<Self> {
        let tastes: Vec<_> = histories.iter().map(|history| ranker.taste(history)).collect();
        let mut fetched = Self::default();
        loop {
            let rehearsal = Rehearsal { fetched: &fetched, missing: RefCell::default() };
            for (history, taste) in histories.iter().zip(&tastes) {
                ranker.ask_for_lists(history, taste, &rehearsal)?;
            }
            let missing = rehearsal.missing.into_inner();
            if missing.is_empty() {
                return Ok(fetched);
            }
            for (kind, owners) in missing.into_iter().into_group_map() {
                fetched.add(kind, &owners, source)?;
            }
        }
    }

    fn add(&mut self, kind: ListKind, owners: &[u32], source: &dyn ListSource) -> Result<()> {
        for some in owners.chunks(OWNERS_AT_A_TIME) {
            let lists = source.fetch(kind, some)?.into_iter().map(Cow::into_owned);
            self.lists.extend(some.iter().map(|&owner| (kind, owner)).zip(lists));
        }
        Ok(())
    }
}

impl ListSource for FetchedLists {
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>> {
        let list = |&owner| self.lists.get(&(kind, owner)).map_or(&[][..], Vec::as_slice);
        Ok(owners.iter().map(list).map(Cow::Borrowed).collect())
    }
}

impl HeapSize for FetchedLists {
    fn heap_bytes(&self) -> usize {
        self.lists.values().map(vec_bytes).sum()
    }
}

/// Gives the lists that have been fetched, and notes the others.
struct Rehearsal<'a> {
    fetched: &'a FetchedLists,
    missing: RefCell<HashSet<(ListKind, u32)>>,
}

impl ListSource for Rehearsal<'_> {
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>> {
        let wanted = owners.iter().map(|&owner| (kind, owner));
        self.missing.borrow_mut().extend(wanted.filter(|list| !self.fetched.lists.contains_key(list)));
        self.fetched.fetch(kind, owners)
    }
}
