//! `Native::FileRows`: the rows of some files, read but not yet sorted.

use std::path::PathBuf;

use magnus::{Error, Integer, RHash, RModule, Ruby, TypedData, Value, function, method, prelude::*};
use recommendable_core::files::{self, Choice, Columns};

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
        let columns = Columns {
            user: choice(options.get("user")?)?,
            item: choice(options.get("item")?)?,
            score: choice(options.get("score")?)?,
            time: choice(options.get("timestamp")?)?,
        };
        let settings = files::Options {
            columns,
            encoding: options.get("encoding")?,
            time_format: options.get("time_format")?,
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

/// From nil, false, a position or a name.
fn choice(column: Option<Value>) -> Result<Choice, Error> {
    match column {
        None => Ok(Choice::Usual),
        Some(column) if !column.to_bool() => Ok(Choice::Absent),
        Some(column) => match Integer::from_value(column) {
            Some(position) => position.to_usize().map(Choice::Position),
            None => column.funcall("to_s", ()).map(Choice::Named),
        },
    }
}
