//! `Native::Corpus`: takes the fields of items, and becomes a `Native::Content`.

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, TypedData, Value, function, method, prelude::*};
use recommendable_core::content::{self, ContentField};
use recommendable_core::dataset::batch;

use crate::content::Content;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::options::Options;
use crate::helpers::{background, convert, memory};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Corpus")?;
    class.define_singleton_method("new", function!(Corpus::new, 1))?;
    class.define_method("add", method!(Corpus::add, 3))?;
    class.define_method("add_batch", method!(Corpus::add_batch, 3))?;
    class.define_method("finish", method!(Corpus::finish, 1))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Corpus", free_immediately, size)]
struct Corpus {
    held: Held<content::Corpus>,
}

report_size!(Corpus);

impl Corpus {
    fn new(memory_limit: usize) -> Self {
        Self { held: Held::new(content::Corpus::new(memory::limit(memory_limit))) }
    }

    fn add(ruby: &Ruby, this: &Self, field: RHash, id: Value, texts: RArray) -> Result<(), Error> {
        let field = content_field(ruby, field)?;
        let texts = texts.to_vec::<String>()?;
        let Some(item) = convert::key(ruby, id)? else { return Ok(()) };
        let add = |corpus: &mut content::Corpus| texts.iter().try_for_each(|text| corpus.add(item.key(), field, text));
        this.held.update(ruby, |corpus| guarded(ruby, || add(corpus)))?
    }

    fn add_batch(ruby: &Ruby, this: &Self, field: RHash, texts: RString, rows: usize) -> Result<(), Error> {
        let field = content_field(ruby, field)?;
        let texts = convert::bytes(texts);
        let add =
            |corpus: &mut content::Corpus| batch::each_text(&texts, rows, |item, text| corpus.add(item, field, text));
        this.held.update(ruby, |corpus| guarded(ruby, || add(corpus)))?
    }

    fn finish(ruby: &Ruby, this: &Self, options: RHash) -> Result<Content, Error> {
        let corpus = this.held.take(ruby)?;
        background::run(&Options::new(ruby, options), move |progress| corpus.finish(progress)).map(Content::from)
    }
}

fn content_field(ruby: &Ruby, field: RHash) -> Result<ContentField, Error> {
    let field = Options::new(ruby, field);
    Ok(ContentField { kind: field.variant("kind")?, number: field.get("number")?, weight: field.get("weight")? })
}
