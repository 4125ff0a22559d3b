//! Options that Ruby has checked and filled in, as the core's types.

use std::str::FromStr;

use magnus::{Error, RHash, RModule, Ruby, Symbol, TryConvert, function, prelude::*};
use recommendable_core::Simd;
use recommendable_core::dataset::{Scale, Side};
use recommendable_core::{MemoryLimit, embedding, evaluation, ranking, similarity};

use crate::dataset::Dataset;
use crate::errors::error;
use crate::scale;

pub fn define(_ruby: &Ruby, native: RModule) -> Result<(), Error> {
    native.define_singleton_method("simd_paths", function!(simd_paths, 0))
}

fn simd_paths(ruby: &Ruby) -> magnus::RArray {
    ruby.ary_from_iter(Simd::available().into_iter().map(|simd| ruby.to_symbol(simd.name())))
}

/// The variant of an enum that a Symbol names.
pub fn variant<T: FromStr>(ruby: &Ruby, name: Symbol) -> Result<T, Error> {
    name.name()?.parse().map_err(|_| unknown(ruby, name))
}

fn unknown(ruby: &Ruby, name: Symbol) -> Error {
    error(ruby, "OptionError", format!("unknown value {}", name.inspect()))
}

pub struct Options<'a>(pub &'a Ruby, pub RHash);

impl Options<'_> {
    pub fn get<T: TryConvert>(&self, name: &str) -> Result<T, Error> {
        self.1.fetch(self.0.to_symbol(name))
    }

    pub fn optional<T: TryConvert>(&self, name: &str) -> Result<Option<T>, Error> {
        self.1.lookup(self.0.to_symbol(name))
    }

    pub fn variant<T: FromStr>(&self, name: &str) -> Result<T, Error> {
        variant(self.0, self.get(name)?)
    }

    pub fn scale(&self) -> Result<Scale, Error> {
        scale::from_hash(self.0, self.get("scale")?)
    }

    /// `eligible`, if it is given, is a dataset whose records may be shown.
    pub fn similarity(&self, side: Side) -> Result<similarity::Options, Error> {
        let eligible = self.optional::<&Dataset>("eligible")?.map(|dataset| dataset.0.get(self.0)).transpose()?;
        let scale = self.optional("scale")?.map(|hash| scale::from_hash(self.0, hash)).transpose()?;
        let by_weight: bool = self.get("by_weight")?;
        Ok(similarity::Options {
            scale: scale.filter(|_| by_weight),
            eligible: eligible.map(|dataset| dataset.keys(side).clone()),
            metric: self.variant("metric")?,
            missing: self.variant("missing")?,
            min_overlap: self.get("min_overlap")?,
            shrinkage: self.get("shrinkage")?,
            min_score: self.get("min_score")?,
            neighbors: self.get(if side == Side::Items { "item_neighbors" } else { "user_neighbors" })?,
            simd: self.simd()?,
            memory_limit: self.memory_limit()?,
            head: None,
        })
    }

    pub fn model(&self) -> Result<ranking::Options, Error> {
        Ok(ranking::Options {
            algorithm: self.variant("algorithm")?,
            scale: self.scale()?,
            item_similarity: self.similarity(Side::Items)?,
            user_neighbors: self.get("user_neighbors")?,
            min_friends: self.get("min_friends")?,
            predictors: self.get("predictors")?,
            regularization: self.get("regularization")?,
            popularity: self.get("popularity")?,
            confidence: self.get("confidence")?,
            factors: self.get("factors")?,
            iterations: self.get("iterations")?,
        })
    }

    pub fn embedding(&self) -> Result<embedding::Options, Error> {
        Ok(embedding::Options {
            factors: self.get("factors")?,
            damped: !matches!(self.scale()?, Scale::Opinions(_)),
            min_ratings: self.get("min_overlap")?,
            seed: self.get("seed")?,
            simd: self.simd()?,
            memory_limit: self.memory_limit()?,
        })
    }

    pub fn evaluation(&self) -> Result<evaluation::Options, Error> {
        Ok(evaluation::Options {
            k: self.get("k")?,
            relevant: self.variant("relevant")?,
            scale: self.scale()?,
            max_users: self.get("max_users")?,
        })
    }

    pub fn memory_limit(&self) -> Result<MemoryLimit, Error> {
        Ok(MemoryLimit { bytes: self.get("memory_limit")? })
    }

    pub fn simd(&self) -> Result<Simd, Error> {
        let symbol: Symbol = self.get("simd")?;
        let name = symbol.name()?;
        Simd::available().into_iter().find(|simd| simd.name() == name).ok_or_else(|| unknown(self.0, symbol))
    }
}
