//! `Native::Scale`: finds out what scores say.

use magnus::{Error, RHash, RModule, Ruby, function, prelude::*};
use recommendable_core::dataset::{Hints, QUANTILES, Scale, scale};

use crate::dataset::Dataset;
use crate::helpers::errors::guarded;
use crate::helpers::options::Options;
use crate::helpers::scales;

pub fn define(_ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let module = native.define_module("Scale")?;
    module.const_set("QUANTILES", QUANTILES)?;
    module.const_set("STEPS", scale::STEPS)?;
    module.const_set("DISLIKE", scale::DISLIKE)?;
    module.const_set("UNRATED", scale::UNRATED)?;
    module.const_set("LARGEST_RATIO", scale::LARGEST_RATIO)?;
    module.define_singleton_method("of_dataset", function!(of_dataset, 2))?;
    module.define_singleton_method("of_quantiles", function!(of_quantiles, 2))
}

fn of_dataset(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<RHash, Error> {
    let dataset = dataset.held.get(ruby)?;
    let hints = hints(&Options::new(ruby, options))?;
    scales::to_hash(ruby, guarded(ruby, || Ok(Scale::of(&dataset, &hints)))?)
}

fn of_quantiles(ruby: &Ruby, mut scores: Vec<f64>, options: RHash) -> Result<RHash, Error> {
    let hints = hints(&Options::new(ruby, options))?;
    scores.sort_unstable_by(f64::total_cmp);
    scales::to_hash(ruby, guarded(ruby, || Ok(Scale::of_quantiles(&scores, &hints)))?)
}

fn hints(options: &Options) -> Result<Hints, Error> {
    Ok(Hints { feedback: options.variant("feedback")?, range: options.get("range")?, fresh: options.get("fresh")? })
}
