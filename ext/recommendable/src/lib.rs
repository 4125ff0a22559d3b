//! `Recommendable::Native`: a file for each Ruby class or module, and the `helpers` that they share. All arithmetic is
//! in the core, and all defaults are in Ruby.

mod builder;
mod chunks;
mod content;
mod corpus;
mod dataset;
mod embedding;
mod evaluation;
mod file_rows;
mod helpers;
mod history;
mod lists;
mod native;
mod partition;
mod predictor;
mod ranker;
mod scale;
mod scored_items;
mod scored_users;
mod totals;

use magnus::{Error, Module, Ruby};

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), Error> {
    let module = ruby.define_module("Recommendable")?.define_module("Native")?;
    builder::define(ruby, module)?;
    chunks::define(ruby, module)?;
    content::define(ruby, module)?;
    corpus::define(ruby, module)?;
    dataset::define(ruby, module)?;
    embedding::define(ruby, module)?;
    evaluation::define(ruby, module)?;
    file_rows::define(ruby, module)?;
    history::define(ruby, module)?;
    lists::define(ruby, module)?;
    native::define(ruby, module)?;
    partition::define(ruby, module)?;
    predictor::define(ruby, module)?;
    ranker::define(ruby, module)?;
    scale::define(ruby, module)?;
    scored_items::define(ruby, module)?;
    scored_users::define(ruby, module)?;
    totals::define(ruby, module)?;
    Ok(())
}
