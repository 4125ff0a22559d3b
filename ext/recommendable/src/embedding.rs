//! `Native::Embedding` and `Native.layout`

use std::sync::Arc;

use magnus::{Error, RHash, RModule, Ruby, Symbol, Value, function, method, prelude::*};
use recommendable_core::embedding::{self, Clusters};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::held::Held;
use crate::lists::Lists;
use crate::options::{Options, variant};
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    native.define_singleton_method("layout", function!(layout, 1))?;

    let class = crate::class(ruby, native, "Embedding")?;
    class.define_singleton_method("fit", function!(Embedding::fit, 2))?;
    class.define_method("singular_values", method!(Embedding::singular_values, 0))?;
    class.define_method("vector", method!(Embedding::vector, 2))?;
    class.define_method("lists", method!(Embedding::lists, 1))?;
    class.define_method("clusters", method!(Embedding::clusters, 2))?;
    class.define_method("release", method!(|embedding: &Embedding| embedding.0.release(), 0))
}

/// `[[x, y], ...]`
fn layout(ruby: &Ruby, vectors: Vec<Vec<f32>>) -> Result<Vec<(f32, f32)>, Error> {
    guarded(ruby, || Ok(embedding::layout(&vectors).into_iter().map(Into::into).collect()))
}

#[magnus::wrap(class = "Recommendable::Native::Embedding", free_immediately)]
struct Embedding(Held<Arc<embedding::Embedding>>);

impl Embedding {
    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let (dataset, options) = (dataset.0.get(ruby)?, Options(ruby, options));
        let settings = options.embedding()?;
        let fit = move |progress: &_| embedding::Embedding::fit(&dataset, &settings, progress);
        background::run(&options, fit).map(|embedding| Self(Held::new(Arc::new(embedding))))
    }

    fn singular_values(ruby: &Ruby, this: &Self) -> Result<Vec<f32>, Error> {
        Ok(this.0.get(ruby)?.singular_values().to_vec())
    }

    fn vector(ruby: &Ruby, this: &Self, side: Symbol, id: Value) -> Result<Option<Vec<f32>>, Error> {
        let (embedding, side) = (this.0.get(ruby)?, variant(ruby, side)?);
        Ok(convert::key_among(ruby, embedding.keys(side), id)?
            .and_then(|key| embedding.vector(side, key.key()).map(<[f32]>::to_vec)))
    }

    fn lists(ruby: &Ruby, this: &Self, side: Symbol) -> Result<Lists, Error> {
        Ok(this.0.get(ruby)?.lists(variant(ruby, side)?).into())
    }

    /// `[assignments, members, inertia]`
    fn clusters(ruby: &Ruby, this: &Self, side: Symbol, options: RHash) -> Result<(Lists, Lists, f64), Error> {
        let (embedding, side, options) = (this.0.get(ruby)?, variant(ruby, side)?, Options(ruby, options));
        let (count, seed) = (options.get("clusters")?, options.get("seed")?);
        let Clusters { assignments, members, inertia } =
            background::run(&options, move |progress| embedding.clusters(side, count, seed, progress))?;
        Ok((assignments.into(), members.into(), inertia))
    }
}
