//! Options as the core's settings.

use std::sync::Arc;

use magnus::{Error, Symbol, Value, prelude::*};
use recommendable_core::dataset::batch::Shape;
use recommendable_core::dataset::{Scale, Side};
use recommendable_core::keys::Keys;
use recommendable_core::ranking::{Dial, TimeOptions};
use recommendable_core::{MemoryLimit, Simd, embedding, evaluation, prediction, ranking, similarity};

use super::options::{Options, unknown};
use super::{memory, scales};

impl Options<'_> {
    pub fn scale(&self) -> Result<Scale, Error> {
        scales::from_hash(self.ruby, self.get("scale")?)
    }

    /// `eligible` has the records that may be shown, if not all may.
    pub fn similarity(&self, side: Side, eligible: Option<Arc<Keys>>) -> Result<similarity::Options, Error> {
        let scale = self.optional("scale")?.map(|hash| scales::from_hash(self.ruby, hash)).transpose()?;
        let by_weight: bool = self.get("by_weight")?;
        Ok(similarity::Options {
            scale: scale.filter(|_| by_weight),
            eligible,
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

    pub fn ranking(&self, eligible: Option<Arc<Keys>>) -> Result<ranking::Options, Error> {
        Ok(ranking::Options {
            algorithm: self.variant("algorithm")?,
            scale: self.scale()?,
            item_similarity: self.similarity(Side::Items, eligible)?,
            user_neighbors: self.get("user_neighbors")?,
            min_friends: self.get("min_friends")?,
            predictors: self.get("predictors")?,
            regularization: self.get("regularization")?,
            popularity: self.get("popularity")?,
            confidence: self.get("confidence")?,
            factors: self.get("factors")?,
            iterations: self.get("iterations")?,
            time: TimeOptions {
                recency: self.dial("recency")?,
                trend: self.dial("trend")?,
                repeats: self.dial("repeats")? != Dial::Off,
                split: self.variant("split")?,
            },
        })
    }

    /// `:auto`, false or a number.
    fn dial(&self, name: &str) -> Result<Dial, Error> {
        match self.get::<Value>(name)? {
            value if !value.to_bool() => Ok(Dial::Off),
            value if Symbol::from_value(value).is_some() => Ok(Dial::Auto),
            _ => self.get(name).map(Dial::Pinned),
        }
    }

    /// Which fields a batch has. Those that are not named are absent.
    pub fn shape(&self) -> Result<Shape, Error> {
        let has = |name| self.optional(name).map(Option::unwrap_or_default);
        Ok(Shape { score: has("scored")?, time: has("timed")?, order: has("ordered")? })
    }

    pub fn prediction(&self) -> Result<prediction::Options, Error> {
        Ok(prediction::Options {
            scale: self.scale()?,
            min_ratings: self.get("min_overlap")?,
            simd: self.simd()?,
            memory_limit: self.memory_limit()?,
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
            goal: self.variant("predict")?,
            seed: self.get("seed")?,
            scale: self.scale()?,
            max_users: self.get("max_users")?,
        })
    }

    pub fn memory_limit(&self) -> Result<MemoryLimit, Error> {
        self.get("memory_limit").map(memory::limit)
    }

    pub fn simd(&self) -> Result<Simd, Error> {
        let symbol: Symbol = self.get("simd")?;
        let name = symbol.name()?;
        Simd::available().into_iter().find(|simd| simd.name() == name).ok_or_else(|| unknown(self.ruby, symbol))
    }
}
