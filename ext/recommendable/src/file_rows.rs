//! `Native::FileRows`: the rows of some files, read but not yet sorted.

use std::path::PathBuf;

use magnus::{Error, RHash, RModule, Ruby, function, method, prelude::*};
use recommendable_core::files::{self as file, FileRows as Rows, Names};

use crate::background;
use crate::dataset::Dataset;
use crate::held::Held;
use crate::options::Options;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "FileRows")?;
    class.define_singleton_method("read", function!(FileRows::read, 2))?;
    class.define_method("scored?", method!(FileRows::scored, 0))?;
    class.define_method("finish", method!(FileRows::finish, 1))
}

#[magnus::wrap(class = "Recommendable::Native::FileRows", free_immediately)]
struct FileRows(Held<Rows>);

impl FileRows {
    fn read(ruby: &Ruby, paths: Vec<PathBuf>, options: RHash) -> Result<Self, Error> {
        let options = Options(ruby, options);
        let names = Names {
            user: options.get("user")?,
            item: options.get("item")?,
            score: options.get("score")?,
            time: options.get("timestamp")?,
        };
        let decimal = options.get::<Option<char>>("decimal")?.map(|mark| mark as u8);
        let memory_limit = options.memory_limit()?;
        let header = options.get("header")?;
        let rows = background::run(&options, move |progress| {
            Rows::read(&paths, &file::Options { names, header, decimal, memory_limit }, progress)
        });
        rows.map(|rows| Self(Held::new(rows)))
    }

    fn scored(ruby: &Ruby, this: &Self) -> Result<bool, Error> {
        this.0.with(ruby, |rows| rows.scored())
    }

    fn finish(ruby: &Ruby, this: &Self, options: RHash) -> Result<Dataset, Error> {
        let options = Options(ruby, options);
        let (rows, duplicates) = (this.0.take(ruby)?, options.variant("duplicates")?);
        background::run(&options, move |progress| rows.finish(duplicates, progress)).map(Dataset::new)
    }
}
