//! `Native::Totals`: what the database has added up for each user or item.

use magnus::{Error, RModule, RString, Ruby, function, method, prelude::*};
use recommendable_core::dataset::health;

use crate::convert;
use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::options::variant;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Totals")?;
    class.define_singleton_method("of_batch", function!(Totals::of_batch, 4))?;
    class.define_method("too_few", method!(|totals: &Totals, least| health::too_few(&totals.0.counts, least), 1))?;
    class.define_method("spread", method!(|totals: &Totals| health::spread(&totals.0.counts), 0))
}

#[magnus::wrap(class = "Recommendable::Native::Totals", free_immediately)]
pub struct Totals(pub recommendable_core::dataset::Totals);

impl Totals {
    /// For the records of one side of `keys`.
    fn of_batch(ruby: &Ruby, keys: &Dataset, side: magnus::Symbol, batch: RString, rows: usize) -> Result<Self, Error> {
        let (dataset, side, batch) = (keys.0.get(ruby)?, variant(ruby, side)?, convert::bytes(batch));
        guarded(ruby, || recommendable_core::dataset::Totals::of_batch(dataset.keys(side), &batch, rows)).map(Self)
    }
}
