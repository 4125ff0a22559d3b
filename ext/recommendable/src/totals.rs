//! `Native::Totals`: what the database has added up for each user or item.

use std::sync::Arc;

use magnus::{Error, RModule, RString, Ruby, Symbol, TypedData, function, method, prelude::*};
use recommendable_core::dataset::{self, health};

use crate::dataset::Dataset;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::convert;
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::options::variant;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Totals")?;
    class.define_singleton_method("of_batch", function!(Totals::of_batch, 4))?;
    class.define_method("too_few", method!(Totals::too_few, 1))?;
    class.define_method("spread", method!(Totals::spread, 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Totals", free_immediately, size)]
pub struct Totals {
    pub held: Held<Arc<dataset::Totals>>,
}

report_size!(Totals);

impl Totals {
    /// For the records of one side of `keys`.
    fn of_batch(ruby: &Ruby, keys: &Dataset, side: Symbol, batch: RString, rows: usize) -> Result<Self, Error> {
        let dataset = keys.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let batch = convert::bytes(batch);
        let totals = guarded(ruby, || dataset::Totals::of_batch(dataset.keys(side), &batch, rows))?;
        Ok(Self { held: Held::new(Arc::new(totals)) })
    }

    fn too_few(ruby: &Ruby, this: &Self, least: u32) -> Result<usize, Error> {
        Ok(health::too_few(&this.held.get(ruby)?.counts, least))
    }

    fn spread(ruby: &Ruby, this: &Self) -> Result<Vec<usize>, Error> {
        Ok(health::spread(&this.held.get(ruby)?.counts, 0))
    }
}
