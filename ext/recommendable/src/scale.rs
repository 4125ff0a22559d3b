//! `Native::Scale`: what scores say. It is a Hash in Ruby, so that a build can keep it.

use magnus::{Error, RHash, RModule, Ruby, Symbol, function, prelude::*};
use recommendable_core::dataset::{
    Hints, QUANTILES,
    scale::{self, Opinions, Scale},
};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::options::Options;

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
    let (dataset, hints) = (dataset.0.get(ruby)?, hints(&Options(ruby, options))?);
    to_hash(ruby, guarded(ruby, || Ok(Scale::of(&dataset, &hints)))?)
}

fn of_quantiles(ruby: &Ruby, mut scores: Vec<f64>, options: RHash) -> Result<RHash, Error> {
    let hints = hints(&Options(ruby, options))?;
    scores.sort_unstable_by(f64::total_cmp);
    to_hash(ruby, guarded(ruby, || Ok(Scale::of_quantiles(&scores, &hints)))?)
}

fn hints(options: &Options) -> Result<Hints, Error> {
    Ok(Hints { feedback: options.variant("feedback")?, range: options.get("range")?, fresh: options.get("fresh")? })
}

fn to_hash(ruby: &Ruby, scale: Scale) -> Result<RHash, Error> {
    let (kind, figures) = match scale {
        Scale::Opinions(Opinions { low, high, neutral, liked, .. }) => {
            ("opinions", vec![("low", low), ("high", high), ("neutral", neutral), ("liked", liked)])
        }
        Scale::Amounts { typical } => ("amounts", vec![("typical", typical)]),
        Scale::Faded { typical } => ("faded", vec![("typical", typical)]),
        Scale::Picks => ("picks", Vec::new()),
    };
    let hash = ruby.hash_from_iter(figures.into_iter().map(|(name, figure)| (ruby.to_symbol(name), figure)));
    hash.aset(ruby.to_symbol("kind"), ruby.to_symbol(kind))?;
    if let Scale::Opinions(opinions) = scale {
        hash.aset(ruby.to_symbol("unrated"), opinions.unrated)?;
    }
    Ok(hash)
}

pub fn from_hash(ruby: &Ruby, hash: RHash) -> Result<Scale, Error> {
    let fields = Options(ruby, hash);
    Ok(match &*fields.get::<Symbol>("kind")?.name()? {
        "opinions" => Scale::Opinions(Opinions {
            low: fields.get("low")?,
            high: fields.get("high")?,
            neutral: fields.get("neutral")?,
            liked: fields.get("liked")?,
            unrated: fields.get("unrated")?,
        }),
        "amounts" => Scale::Amounts { typical: fields.get("typical")? },
        "faded" => Scale::Faded { typical: fields.get("typical")? },
        _ => Scale::Picks,
    })
}
