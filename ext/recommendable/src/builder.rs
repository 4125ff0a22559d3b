//! `Native::Builder`: takes ratings a batch at a time.

use std::thread::{self, JoinHandle};

use magnus::{
    Error, Float, Integer, RArray, RHash, RModule, RString, Ruby, Symbol, TypedData, Value, function, method,
    prelude::*,
};
use recommendable_core::dataset::{self, Rating, batch, binary_batch};
use recommendable_core::keys::OwnedKey;
use recommendable_core::{self as core, HeapSize};

use crate::dataset::Dataset;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::errors::{error, guarded, raised};
use crate::helpers::held::Held;
use crate::helpers::options::{Options, variant};
use crate::helpers::{background, convert, memory};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Builder")?;
    class.define_singleton_method("new", function!(Builder::new, 2))?;
    class.define_method("declare", method!(Builder::declare, 3))?;
    class.define_method("count_idle", method!(Builder::count_idle, 2))?;
    class.define_method("add_batch", method!(Builder::add_batch, 3))?;
    class.define_method("add_rows", method!(Builder::add_rows, 2))?;
    class.define_method("finish", method!(Builder::finish, 1))?;
    class.define_method("release", method!(|builder: &Builder| builder.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Builder", free_immediately, size)]
struct Builder {
    held: Held<State>,
}

report_size!(Builder);

/// A batch is parsed on a thread of its own, while the database packs the next.
enum State {
    Idle(Box<dataset::Builder>),
    Parsing {
        thread: JoinHandle<core::Result<Box<dataset::Builder>>>,
        /// What the builder held before this batch.
        bytes: usize,
    },
}

impl HeapSize for State {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Idle(builder) => builder.heap_bytes(),
            Self::Parsing { bytes, .. } => *bytes,
        }
    }
}

impl State {
    /// Waits for the last batch, and raises what was wrong with it.
    fn into_builder(self, ruby: &Ruby) -> Result<Box<dataset::Builder>, Error> {
        match self {
            Self::Idle(builder) => Ok(builder),
            Self::Parsing { thread, .. } => raised(ruby, thread.join()),
        }
    }
}

impl Builder {
    fn new(closed: bool, memory_limit: usize) -> Self {
        let builder = dataset::Builder::new(closed, memory::limit(memory_limit));
        Self { held: Held::new(State::Idle(Box::new(builder))) }
    }

    fn parse(
        &self,
        ruby: &Ruby,
        work: impl FnOnce(&mut dataset::Builder) -> core::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        let mut builder = self.held.lend(ruby)?.into_builder(ruby)?;
        let bytes = builder.heap_bytes();
        let thread = thread::Builder::new().spawn(move || work(&mut builder).map(|()| builder));
        let thread = thread.map_err(|cause| error(ruby, "LimitError", format!("could not start a thread: {cause}")))?;
        self.held.put(State::Parsing { thread, bytes });
        Ok(())
    }

    fn declare(ruby: &Ruby, this: &Self, side: Symbol, keys: RString, rows: usize) -> Result<(), Error> {
        let side = variant(ruby, side)?;
        let keys = convert::bytes(keys);
        this.parse(ruby, move |builder| batch::each_key(&keys, rows, |key, []| builder.declare(side, key)))
    }

    fn count_idle(ruby: &Ruby, this: &Self, side: Symbol, records: usize) -> Result<(), Error> {
        let side = variant(ruby, side)?;
        let mut builder = this.held.lend(ruby)?.into_builder(ruby)?;
        builder.count_idle(side, records);
        this.held.put(State::Idle(builder));
        Ok(())
    }

    fn add_batch(ruby: &Ruby, this: &Self, batch: RString, rows: usize, shape: RHash) -> Result<(), Error> {
        let batch = convert::bytes(batch);
        let options = Options::new(ruby, shape);
        let shape = options.shape()?;
        let is_binary = options.optional("binary")?.unwrap_or(false);
        this.parse(ruby, move |builder| match is_binary {
            true => binary_batch::each_rating(&batch, rows, shape, |rating| builder.add(rating)),
            false => batch::each_rating(&batch, rows, shape, |rating| builder.add(rating)),
        })
    }

    /// Rows are arrays, all `width` long.
    fn add_rows(ruby: &Ruby, this: &Self, rows: RArray, width: usize) -> Result<(), Error> {
        let mut builder = this.held.lend(ruby)?.into_builder(ruby)?;
        for position in 0..rows.len() {
            let row = Row::new(ruby, rows.entry(position as isize)?, width, builder.rows() + 1)?;
            guarded(ruby, || builder.add(row.rating()))?;
        }
        this.held.put(State::Idle(builder));
        Ok(())
    }

    fn finish(ruby: &Ruby, this: &Self, options: RHash) -> Result<Dataset, Error> {
        let options = Options::new(ruby, options);
        let builder = this.held.take(ruby)?.into_builder(ruby)?;
        let duplicates = options.variant("duplicates")?;
        background::run(&options, move |progress| builder.finish(duplicates, progress)).map(Dataset::from)
    }
}

/// One row that was given as an Array.
struct Row {
    user: Option<OwnedKey>,
    item: Option<OwnedKey>,
    score: f64,
    time: Option<f64>,
}

impl Row {
    fn new(ruby: &Ruby, row: Value, width: usize, row_number: usize) -> Result<Self, Error> {
        let refused =
            |reason: &str| error(ruby, "InputError", format!("row {row_number}, {}, {reason}", row.inspect()));
        let fields = RArray::from_value(row).filter(|fields| (2..=4).contains(&fields.len()));
        let fields = fields.ok_or_else(|| refused("is not [user_id, item_id] or [user_id, item_id, score]"))?;
        if fields.len() != width {
            return Err(refused(&format!("has {} fields, but the first row has {width}", fields.len())));
        }
        let number = |position, reason| match fields.entry::<Value>(position)? {
            value if value.is_nil() => Ok(None),
            value if Integer::from_value(value).is_some() || Float::from_value(value).is_some() => {
                f64::try_convert(value).map(Some)
            }
            value if value.is_kind_of(ruby.class_numeric()) && value.funcall("real?", ())? => {
                value.funcall("to_f", ()).map(Some)
            }
            value if position == 3 && value.respond_to("strftime", false)? => {
                value.funcall::<_, _, Value>("strftime", ("%s.%6N",))?.funcall("to_f", ()).map(Some)
            }
            _ => Err(refused(reason)),
        };
        Ok(Self {
            user: convert::key(ruby, fields.entry(0)?)?,
            item: convert::key(ruby, fields.entry(1)?)?,
            score: if width == 2 { 1.0 } else { number(2, "has a score that is not a number")?.unwrap_or(f64::NAN) },
            time: number(3, "has a time that is neither a Time nor a number")?.filter(|time: &f64| !time.is_nan()),
        })
    }

    fn rating(&self) -> Rating<'_> {
        let user = self.user.as_ref().map(OwnedKey::key);
        let item = self.item.as_ref().map(OwnedKey::key);
        Rating { user, item, score: self.score, time: self.time }
    }
}
