//! `Recommendable::Native`: conversions, the GVL and errors. All arithmetic is in the core, and all defaults in Ruby.

mod background;
mod builder;
mod content;
mod convert;
mod dataset;
mod embedding;
mod errors;
mod evaluation;
mod file_rows;
mod held;
mod history;
mod lists;
mod options;
mod predictor;
mod ranker;
mod scale;
mod scores;
mod search;
mod shelf;
mod totals;

use magnus::{Class, Error, Module, RClass, RModule, Ruby};

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), Error> {
    let native = ruby.define_module("Recommendable")?.define_module("Native")?;
    let definitions = [
        builder::define,
        content::define,
        dataset::define,
        embedding::define,
        evaluation::define,
        file_rows::define,
        history::define,
        lists::define,
        options::define,
        predictor::define,
        ranker::define,
        scale::define,
        scores::define,
        search::define,
        totals::define,
    ];
    definitions.into_iter().try_for_each(|define| define(ruby, native))
}

/// A class whose objects only Rust can make.
fn class(ruby: &Ruby, native: RModule, name: &str) -> Result<RClass, Error> {
    native.define_class(name, ruby.class_object()).inspect(|class| class.undef_default_alloc_func())
}
