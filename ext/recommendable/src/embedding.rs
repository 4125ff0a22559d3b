//! `Native::Embedding`: a vector for each user and item.

use std::sync::Arc;

use magnus::{Error, RHash, RModule, Ruby, Symbol, TypedData, Value, function, method, prelude::*};
use recommendable_core::embedding::{self, Clusters};

use crate::dataset::Dataset;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::held::Held;
use crate::helpers::options::{Options, variant};
use crate::helpers::{background, convert};
use crate::lists::Lists;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Embedding")?;
    class.define_singleton_method("fit", function!(Embedding::fit, 2))?;
    class.define_method("singular_values", method!(Embedding::singular_values, 0))?;
    class.define_method("vector", method!(Embedding::vector, 2))?;
    class.define_method("lists", method!(Embedding::lists, 1))?;
    class.define_method("clusters", method!(Embedding::clusters, 2))?;
    class.define_method("release", method!(|embedding: &Embedding| embedding.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Embedding", free_immediately, size)]
struct Embedding {
    held: Held<Arc<embedding::Embedding>>,
}

report_size!(Embedding);

impl Embedding {
    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let dataset = dataset.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let settings = options.embedding()?;
        let fit = move |progress: &_| embedding::Embedding::fit(&dataset, &settings, progress);
        let embedding = background::run(&options, fit)?;
        Ok(Self { held: Held::new(Arc::new(embedding)) })
    }

    fn singular_values(ruby: &Ruby, this: &Self) -> Result<Vec<f32>, Error> {
        Ok(this.held.get(ruby)?.singular_values().to_vec())
    }

    fn vector(ruby: &Ruby, this: &Self, side: Symbol, id: Value) -> Result<Option<Vec<f32>>, Error> {
        let embedding = this.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let Some(key) = convert::key_among(ruby, embedding.keys(side), id)? else { return Ok(None) };
        Ok(embedding.vector(side, key.key()).map(<[f32]>::to_vec))
    }

    fn lists(ruby: &Ruby, this: &Self, side: Symbol) -> Result<Lists, Error> {
        Ok(this.held.get(ruby)?.lists(variant(ruby, side)?).into())
    }

    /// `[assignments, members, inertia]`
    fn clusters(ruby: &Ruby, this: &Self, side: Symbol, options: RHash) -> Result<(Lists, Lists, f64), Error> {
        let embedding = this.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let options = Options::new(ruby, options);
        let count = options.get("clusters")?;
        let seed = options.get("seed")?;
        let Clusters { assignments, members, inertia } =
            background::run(&options, move |progress| embedding.clusters(side, count, seed, progress))?;
        Ok((assignments.into(), members.into(), inertia))
    }
}
