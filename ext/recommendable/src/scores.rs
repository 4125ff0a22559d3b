//! `Native::Scores`: what a ranker makes of one history, which can be ranked in several ways.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, Ruby, method, prelude::*};
use recommendable_core::keys::OwnedKey;
use recommendable_core::lists::Neighbor;
use recommendable_core::{dataset::History, ranking::Request};

use crate::convert;
use crate::errors::guarded;
use crate::held::Held;
use crate::options::Options;
use crate::ranker::Model;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Scores")?;
    class.define_method("rank", method!(Scores::rank, 1))?;
    class.define_method("release", method!(|scores: &Scores| scores.0.release(), 0))
}

pub enum Scored {
    Modeled(Vec<Neighbor>),
    Popular,
    Counted(Vec<(OwnedKey, f32)>),
}

#[magnus::wrap(class = "Recommendable::Native::Scores", free_immediately)]
pub struct Scores(Held<Arc<(Model, History, Scored)>>);

impl Scores {
    pub fn new(model: Model, history: History, scored: Scored) -> Self {
        Self(Held::new(Arc::new((model, history, scored))))
    }

    /// `[ids, scores]`
    fn rank(ruby: &Ruby, this: &Self, request: RHash) -> Result<(RArray, RArray), Error> {
        let (held, options) = (this.0.get(ruby)?, Options(ruby, request));
        let (model, history, scored) = &*held;
        let among = options
            .get::<Option<RArray>>("among")?
            .map(|ids| convert::keys_among(ruby, model.0.items(), ids))
            .transpose()?;
        let exclude = convert::keys_among(ruby, model.0.items(), options.get("exclude")?)?;
        let request = Request {
            limit: options.get("limit")?,
            among: among.as_ref().map(|keys| keys.iter().map(OwnedKey::key).collect()),
            exclude: exclude.iter().map(OwnedKey::key).collect(),
            include_seen: options.get("include_seen")?,
            fallback: options.get("fallback")?,
        };
        let list = guarded(ruby, || {
            Ok(match scored {
                Scored::Modeled(scores) => model.0.rank(history, scores, &request),
                Scored::Popular => model.0.rank(history, model.0.popular(), &request),
                Scored::Counted(counted) => model.0.rank_counted(history, counted, &request),
            })
        })?;
        Ok(convert::ids_and_scores(ruby, list.into_iter()))
    }
}
