//! `Native::FileRows`: the rows of some files, read but not yet sorted.

use std::path::PathBuf;

use magnus::{Error, RHash, RModule, Ruby, TypedData, function, method, prelude::*};
use recommendable_core::files::{self, Names};

use crate::dataset::Dataset;
use crate::helpers::background;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::held::Held;
use crate::helpers::options::Options;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "FileRows")?;
    class.define_singleton_method("read", function!(FileRows::read, 2))?;
    class.define_method("scored?", method!(FileRows::scored, 0))?;
    class.define_method("finish", method!(FileRows::finish, 1))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::FileRows", free_immediately, size)]
struct FileRows {
    held: Held<files::FileRows>,
}

report_size!(FileRows);

impl FileRows {
    fn read(ruby: &Ruby, paths: Vec<PathBuf>, options: RHash) -> Result<Self, Error> {
        let options = Options::new(ruby, options);
        let names = Names {
            user: options.get("user")?,
            item: options.get("item")?,
            score: options.get("score")?,
            time: options.get("timestamp")?,
        };
        let settings = files::Options {
            names,
            header: options.get("header")?,
            decimal: options.get::<Option<char>>("decimal")?.map(|mark| mark as u8),
            memory_limit: options.memory_limit()?,
        };
        let rows = background::run(&options, move |progress| files::FileRows::read(&paths, &settings, progress))?;
        Ok(Self { held: Held::new(rows) })
    }

    fn scored(ruby: &Ruby, this: &Self) -> Result<bool, Error> {
        this.held.with(ruby, |rows| rows.scored())
    }

    fn finish(ruby: &Ruby, this: &Self, options: RHash) -> Result<Dataset, Error> {
        let options = Options::new(ruby, options);
        let rows = this.held.take(ruby)?;
        let duplicates = options.variant("duplicates")?;
        background::run(&options, move |progress| rows.finish(duplicates, progress)).map(Dataset::from)
    }
}
