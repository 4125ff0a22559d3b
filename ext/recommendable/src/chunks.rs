//! `Native::Chunks`: the bytes of a stored model, gathered outside Ruby's heap as they come from the database.

use magnus::{Error, RModule, RString, Ruby, TypedData, function, method, prelude::*};
use recommendable_core::format::{self, Model};

use crate::helpers::classes::{define_class, report_size};
use crate::helpers::convert;
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Chunks")?;
    class.define_singleton_method("new", function!(|| Chunks { held: Held::new(Default::default()) }, 0))?;
    class.define_method("<<", method!(Chunks::push, 1))?;
    class.define_method("empty?", method!(|chunks: &Chunks| chunks.held.bytes() == 0, 0))?;
    class.define_method("release", method!(|chunks: &Chunks| chunks.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Chunks", free_immediately, size)]
pub struct Chunks {
    pub held: Held<format::Chunks<'static>>,
}

report_size!(Chunks);

impl Chunks {
    fn push(ruby: &Ruby, this: &Self, chunk: RString) -> Result<(), Error> {
        let chunk = convert::bytes(chunk);
        let pushed = this.held.update(ruby, |chunks| chunks.push(&chunk))?;
        guarded(ruby, || pushed)
    }

    /// Uses the chunks up.
    pub fn load<T: Model>(&self, ruby: &Ruby) -> Result<T, Error> {
        let chunks = self.held.take(ruby)?;
        guarded(ruby, || T::read(chunks))
    }
}
