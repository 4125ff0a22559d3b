//! `Native::Content`: what items are, ready to be searched.

use std::sync::Arc;

use magnus::{Error, RHash, RModule, Ruby, TypedData, Value, method, prelude::*};
use recommendable_core::content;
use recommendable_core::dataset::Side;
use recommendable_core::keys::OwnedKey;

use crate::dataset::eligible_keys;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::held::Held;
use crate::helpers::options::Options;
use crate::helpers::{background, convert};
use crate::lists::Lists;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Content")?;
    class.define_method("neighbors", method!(Content::neighbors, 2))?;
    class.define_method("release", method!(|content: &Content| content.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Content", free_immediately, size)]
pub struct Content {
    pub held: Held<Arc<content::Content>>,
}

report_size!(Content);

impl From<content::Content> for Content {
    fn from(content: content::Content) -> Self {
        Self { held: Held::new(Arc::new(content)) }
    }
}

impl Content {
    /// For all items, or for `only` one.
    fn neighbors(ruby: &Ruby, this: &Self, only: Value, options: RHash) -> Result<Lists, Error> {
        let content = this.held.get(ruby)?;
        let only = convert::key(ruby, only)?;
        let options = Options::new(ruby, options);
        let settings = options.similarity(Side::Items, eligible_keys(&options, Side::Items)?)?;
        let search = move |progress: &_| content.neighbors(&settings, only.as_ref().map(OwnedKey::key), progress);
        background::run(&options, search).map(Lists::from)
    }
}
