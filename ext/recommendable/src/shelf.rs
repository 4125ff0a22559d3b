//! A ranker's lists, fetched by the Ruby block: it gets a kind and owners, and returns a packed list or nil for each.

use std::borrow::Cow;
use std::cell::Cell;

use magnus::{Error, RArray, RString, Ruby};
use recommendable_core as core;
use recommendable_core::ranking::{Shelf, Shelves};
use recommendable_core::{format, lists::Neighbor};

use crate::convert;
use crate::errors::guarded;

/// Runs `work` with the block as its shelf, or with the lists in `memory` if there is no block.
pub fn with<T>(ruby: &Ruby, memory: &Shelves, work: impl FnOnce(&dyn Shelf) -> core::Result<T>) -> Result<T, Error> {
    let block = BlockShelf { ruby, raised: Cell::new(None) };
    let result = guarded(ruby, || work(if ruby.block_given() { &block } else { memory }));
    block.raised.take().map_or(result, Err)
}

struct BlockShelf<'a> {
    ruby: &'a Ruby,
    /// The core only learns that it was cancelled. This stays on the stack, where the collector sees it.
    raised: Cell<Option<Error>>,
}

impl BlockShelf<'_> {
    fn packed(&self, kind: usize, owners: &[u32]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let lists: RArray = self.ruby.yield_values((kind, self.ruby.ary_from_iter(owners.iter().copied())))?;
        (0..owners.len())
            .map(|position| Ok(lists.entry::<Option<RString>>(position as isize)?.map(convert::bytes)))
            .collect()
    }
}

impl Shelf for BlockShelf<'_> {
    fn fetch(&self, kind: usize, owners: &[u32]) -> core::Result<Vec<Cow<'_, [Neighbor]>>> {
        let packed = self.packed(kind, owners).map_err(|error| {
            self.raised.set(Some(error));
            core::Error::Cancelled
        })?;
        packed
            .iter()
            .map(|list| Ok(list.as_deref().map_or(Ok(Vec::new()), format::list::unpack_indices)?.into()))
            .collect()
    }
}
