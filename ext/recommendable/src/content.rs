//! `Native::Corpus`, which takes the fields of items, and the `Native::Content` that it becomes.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Value, function, method, prelude::*};
use recommendable_core::MemoryLimit;
use recommendable_core::content::{self, ContentField};
use recommendable_core::dataset::Side;
use recommendable_core::dataset::batch;
use recommendable_core::keys::OwnedKey;

use crate::errors::guarded;
use crate::held::Held;
use crate::lists::Lists;
use crate::options::Options;
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Corpus")?;
    class.define_singleton_method("new", function!(Corpus::new, 1))?;
    class.define_method("add", method!(Corpus::add, 3))?;
    class.define_method("add_batch", method!(Corpus::add_batch, 3))?;
    class.define_method("finish", method!(Corpus::finish, 1))?;

    let class = crate::class(ruby, native, "Content")?;
    class.define_method("neighbors", method!(Content::neighbors, 2))?;
    class.define_method("release", method!(|content: &Content| content.0.release(), 0))
}

#[magnus::wrap(class = "Recommendable::Native::Corpus", free_immediately)]
struct Corpus(Held<content::Corpus>);

impl Corpus {
    fn new(memory_limit: usize) -> Self {
        Self(Held::new(content::Corpus::new(MemoryLimit { bytes: memory_limit })))
    }

    fn add(ruby: &Ruby, this: &Self, field: RHash, id: Value, texts: RArray) -> Result<(), Error> {
        let (field, texts) = (self::field(ruby, field)?, texts.to_vec::<String>()?);
        let Some(item) = convert::key(ruby, id)? else { return Ok(()) };
        this.0.with(ruby, |corpus| {
            guarded(ruby, || texts.iter().try_for_each(|text| corpus.add(item.key(), field, text)))
        })?
    }

    fn add_batch(ruby: &Ruby, this: &Self, field: RHash, texts: RString, rows: usize) -> Result<(), Error> {
        let (field, texts) = (self::field(ruby, field)?, convert::bytes(texts));
        this.0.with(ruby, |corpus| {
            guarded(ruby, || batch::each_text(&texts, rows, |item, text| corpus.add(item, field, text)))
        })?
    }

    fn finish(ruby: &Ruby, this: &Self, options: RHash) -> Result<Content, Error> {
        let corpus = this.0.take(ruby)?;
        let content = background::run(&Options(ruby, options), move |progress| corpus.finish(progress))?;
        Ok(Content(Held::new(Arc::new(content))))
    }
}

fn field(ruby: &Ruby, field: RHash) -> Result<ContentField, Error> {
    let field = Options(ruby, field);
    Ok(ContentField { kind: field.variant("kind")?, number: field.get("number")?, weight: field.get("weight")? })
}

#[magnus::wrap(class = "Recommendable::Native::Content", free_immediately)]
struct Content(Held<Arc<content::Content>>);

impl Content {
    /// For all items, or for `only` one.
    fn neighbors(ruby: &Ruby, this: &Self, only: Value, options: RHash) -> Result<Lists, Error> {
        let (content, only, options) = (this.0.get(ruby)?, convert::key(ruby, only)?, Options(ruby, options));
        let settings = options.similarity(Side::Items)?;
        let search = move |progress: &_| content.neighbors(&settings, only.as_ref().map(OwnedKey::key), progress);
        background::run(&options, search).map(Lists::from)
    }
}
