//! A ranker's lists, fetched by the Ruby block. It gets a stored kind and owners, and returns a packed list or nil for
//! each owner.

use std::borrow::Cow;
use std::cell::Cell;

use magnus::{Error, RArray, RString, Ruby};
use recommendable_core::lists::Neighbor;
use recommendable_core::ranking::{Fitted, ListKind, ListSource, Ranker};
use recommendable_core::{self as core, format};

use super::convert;
use super::errors::guarded;

/// Runs `work` with the block as its source of lists, or with the fitted lists if there is no block.
pub fn with_source<T>(
    ruby: &Ruby,
    fitted: &Fitted,
    work: impl FnOnce(&dyn ListSource) -> core::Result<T>,
) -> Result<T, Error> {
    let block = ListBlock { ruby, ranker: &fitted.ranker, raised: Cell::new(None) };
    let source: &dyn ListSource = if ruby.block_given() { &block } else { &fitted.lists };
    let result = guarded(ruby, || work(source));
    block.raised.take().map_or(result, Err)
}

struct ListBlock<'a> {
    ruby: &'a Ruby,
    ranker: &'a Ranker,
    /// The core only learns that it was canceled. This stays on the stack, where the collector sees it.
    raised: Cell<Option<Error>>,
}

impl ListBlock<'_> {
    fn packed(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let kind = self.ruby.to_symbol(format::stored_kind(self.ranker, kind));
        let lists: RArray = self.ruby.yield_values((kind, self.ruby.ary_from_iter(owners.iter().copied())))?;
        let list = |position| Ok(lists.entry::<Option<RString>>(position as isize)?.map(convert::bytes));
        (0..owners.len()).map(list).collect()
    }
}

impl ListSource for ListBlock<'_> {
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> core::Result<Vec<Cow<'_, [Neighbor]>>> {
        let packed = self.packed(kind, owners).map_err(|error| {
            self.raised.set(Some(error));
            core::Error::Canceled
        })?;
        let unpack = |list: Option<Vec<u8>>| match list {
            Some(bytes) => format::list::unpack_indices(&bytes).map(Cow::Owned),
            None => Ok(Cow::default()),
        };
        packed.into_iter().map(unpack).collect()
    }
}
