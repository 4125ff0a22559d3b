//! `Native::Predictor`: a model for predicted ratings.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, TypedData, function, method, prelude::*};
use recommendable_core::keys::OwnedKey;
use recommendable_core::prediction;

use crate::chunks::Chunks;
use crate::dataset::Dataset;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::marshal::{self, define_marshal};
use crate::helpers::options::Options;
use crate::helpers::{background, convert};
use crate::history::History;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Predictor")?;
    define_marshal!(class, Predictor, prediction::Predictor);
    class.define_singleton_method("fit", function!(Predictor::fit, 2))?;
    class.define_singleton_method("afford", function!(Predictor::afford, 2))?;
    class.define_singleton_method("load", function!(Predictor::load, 1))?;
    class.define_method("bytesize", method!(|predictor: &Predictor| predictor.held.bytes(), 0))?;
    class.define_method("dump", method!(Predictor::dump, 0))?;
    class.define_method("predict", method!(Predictor::predict, 2))?;
    class.define_method("liked?", method!(Predictor::liked, 1))?;
    class.define_method("release", method!(|predictor: &Predictor| predictor.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Predictor", free_immediately, size)]
pub struct Predictor {
    pub held: Held<Arc<prediction::Predictor>>,
}

report_size!(Predictor);

impl From<prediction::Predictor> for Predictor {
    fn from(predictor: prediction::Predictor) -> Self {
        Self { held: Held::new(Arc::new(predictor)) }
    }
}

impl Predictor {
    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let dataset = dataset.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let settings = options.prediction()?;
        background::run(&options, move |progress| prediction::Predictor::fit(&dataset, &settings, progress))
            .map(Self::from)
    }

    fn afford(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<(), Error> {
        let dataset = dataset.held.get(ruby)?;
        let memory_limit = Options::new(ruby, options).memory_limit()?;
        guarded(ruby, || prediction::Predictor::afford(&dataset, memory_limit))
    }

    fn load(ruby: &Ruby, chunks: &Chunks) -> Result<Self, Error> {
        chunks.load::<prediction::Predictor>(ruby).map(Self::from)
    }

    fn dump(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        marshal::dump(ruby, &this.held)
    }

    /// A rating for each id, which is nil only if the model saw no ratings at all.
    fn predict(ruby: &Ruby, this: &Self, history: &History, ids: RArray) -> Result<Vec<Option<f64>>, Error> {
        let predictor = this.held.get(ruby)?;
        let items =
            (0..ids.len()).map(|position| convert::key_among(ruby, predictor.items(), ids.entry(position as isize)?));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        guarded(ruby, || {
            let user = predictor.user(&history.among(predictor.items(), f64::NAN)?);
            Ok(items.iter().map(|item| predictor.predict(&user, item.as_ref().map(OwnedKey::key))).collect())
        })
    }

    fn liked(ruby: &Ruby, this: &Self, score: f64) -> Result<bool, Error> {
        Ok(this.held.get(ruby)?.is_liked(score))
    }
}
