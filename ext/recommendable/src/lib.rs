//! `Recommendable::Native`: conversions, the GVL and errors. All arithmetic is in the core, and all defaults in Ruby.

mod background;
mod builder;
mod convert;
mod dataset;
mod errors;
mod evaluation;
mod file_rows;
mod held;
mod history;
mod lists;
mod options;
mod predictor;
mod ranker;
mod shelf;

use magnus::{Error, Module, Ruby};

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), Error> {
    let native = ruby.define_module("Recommendable")?.define_module("Native")?;
    options::define(ruby, native)?;
    builder::define(ruby, native)?;
    file_rows::define(ruby, native)?;
    dataset::define(ruby, native)?;
    history::define(ruby, native)?;
    ranker::define(ruby, native)?;
    predictor::define(ruby, native)?;
    evaluation::define(ruby, native)?;
    lists::define(ruby, native)
}
