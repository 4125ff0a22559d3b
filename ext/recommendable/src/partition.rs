//! `Native::Partition`: narrows a search to the likeliest pairs.

use std::sync::Arc;

use magnus::{Error, RModule, RString, Ruby, TypedData, function, method, prelude::*};
use recommendable_core::format::Model;
use recommendable_core::similarity;

use crate::chunks::Chunks;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::held::Held;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Partition")?;
    class.define_singleton_method("load", function!(Partition::load, 1))?;
    class.define_method("dump", method!(Partition::dump, 0))?;
    class.define_method("recall", method!(Partition::recall, 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Partition", free_immediately, size)]
pub struct Partition {
    pub held: Held<Arc<similarity::Partition>>,
}

report_size!(Partition);

impl From<similarity::Partition> for Partition {
    fn from(partition: similarity::Partition) -> Self {
        Self { held: Held::new(Arc::new(partition)) }
    }
}

impl Partition {
    fn load(ruby: &Ruby, chunks: &Chunks) -> Result<Self, Error> {
        chunks.load::<similarity::Partition>(ruby).map(Self::from)
    }

    fn dump(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        Ok(ruby.str_from_slice(&this.held.get(ruby)?.dump()))
    }

    fn recall(ruby: &Ruby, this: &Self) -> Result<f64, Error> {
        Ok(this.held.get(ruby)?.recall)
    }
}
