//! `Native::Predictor`

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, function, method, prelude::*};
use recommendable_core::keys::OwnedKey;
use recommendable_core::{format::Stored, prediction};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::held::Held;
use crate::history::History;
use crate::options::Options;
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Predictor")?;
    class.define_singleton_method("fit", function!(Predictor::fit, 2))?;
    class.define_singleton_method("load", function!(Predictor::load, 1))?;
    class.define_method("dump", method!(Predictor::dump, 0))?;
    class.define_method("predict", method!(Predictor::predict, 2))?;
    class.define_method("liked?", method!(Predictor::liked, 1))?;
    class.define_method("release", method!(|predictor: &Predictor| predictor.0.release(), 0))
}

#[magnus::wrap(class = "Recommendable::Native::Predictor", free_immediately)]
pub struct Predictor(pub Held<Arc<prediction::Predictor>>);

impl Predictor {
    fn new(predictor: prediction::Predictor) -> Self {
        Self(Held::new(Arc::new(predictor)))
    }

    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let (dataset, options) = (dataset.0.get(ruby)?, Options(ruby, options));
        let settings = prediction::Options {
            scale: options.scale()?,
            min_ratings: options.get("min_overlap")?,
            simd: options.simd()?,
            memory_limit: options.memory_limit()?,
        };
        background::run(&options, move |progress| prediction::Predictor::fit(&dataset, &settings, progress))
            .map(Self::new)
    }

    fn load(ruby: &Ruby, bytes: RString) -> Result<Self, Error> {
        let bytes = convert::bytes(bytes);
        guarded(ruby, || prediction::Predictor::load(&bytes)).map(Self::new)
    }

    fn dump(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        Ok(ruby.str_from_slice(&this.0.get(ruby)?.dump()))
    }

    /// A rating for each id, which is nil only if the model saw no ratings at all.
    fn predict(ruby: &Ruby, this: &Self, history: &History, ids: RArray) -> Result<Vec<Option<f64>>, Error> {
        let predictor = this.0.get(ruby)?;
        let items =
            (0..ids.len()).map(|position| convert::key_among(ruby, predictor.items(), ids.entry(position as isize)?));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        guarded(ruby, || {
            let user = predictor.user(&history.among(predictor.items(), f64::NAN)?);
            Ok(items.iter().map(|item| predictor.predict(&user, item.as_ref().map(OwnedKey::key))).collect())
        })
    }

    fn liked(ruby: &Ruby, this: &Self, score: f64) -> Result<bool, Error> {
        Ok(this.0.get(ruby)?.is_liked(score))
    }
}
