//! `Native::ScoredItems`: what a ranker makes of one history, which can be ranked for several requests.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, Ruby, TypedData, method, prelude::*};
use recommendable_core::HeapSize;
use recommendable_core::dataset::History;
use recommendable_core::lists::Neighbor;
use recommendable_core::ranking::{self, Counted, Fitted};

use crate::helpers::classes::{define_class, report_size};
use crate::helpers::convert;
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::options::Options;
use crate::helpers::request::OwnedRequest;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "ScoredItems")?;
    class.define_method("rank", method!(ScoredItems::rank, 1))?;
    class.define_method("release", method!(|items: &ScoredItems| items.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::ScoredItems", free_immediately, size)]
pub struct ScoredItems {
    held: Held<Arc<Scoring>>,
}

report_size!(ScoredItems);

/// Where the scores come from.
pub enum Origin {
    Model(Vec<Neighbor>),
    Popularity,
    Trend,
    Database(Counted),
}

struct Scoring {
    fitted: Arc<Fitted>,
    history: History,
    origin: Origin,
}

impl Scoring {
    fn scored_items(&self) -> ranking::ScoredItems<'_, '_> {
        let ranker = &self.fitted.ranker;
        match &self.origin {
            Origin::Model(scores) => ranking::ScoredItems { items: ranker.items(), scores },
            Origin::Popularity => ranking::ScoredItems { items: ranker.items(), scores: ranker.popular() },
            Origin::Trend => ranking::ScoredItems { items: ranker.items(), scores: ranker.trending() },
            Origin::Database(Counted { items, scores }) => ranking::ScoredItems { items, scores },
        }
    }
}

/// The model is left to the `Native::Ranker` that it belongs to.
impl HeapSize for Scoring {
    fn heap_bytes(&self) -> usize {
        match &self.origin {
            Origin::Model(scores) => size_of_val(&scores[..]),
            Origin::Popularity | Origin::Trend => 0,
            Origin::Database(counted) => counted.heap_bytes(),
        }
    }
}

impl ScoredItems {
    pub fn new(fitted: Arc<Fitted>, history: History, origin: Origin) -> Self {
        Self { held: Held::new(Arc::new(Scoring { fitted, history, origin })) }
    }

    /// `[ids, scores]`
    fn rank(ruby: &Ruby, this: &Self, request: RHash) -> Result<(RArray, RArray), Error> {
        let scoring = this.held.get(ruby)?;
        let ranker = &scoring.fitted.ranker;
        let request = OwnedRequest::new(&Options::new(ruby, request), ranker.items())?;
        let request = request.borrow(ranker.items());
        let list = guarded(ruby, || Ok(ranker.rank(&scoring.history, scoring.scored_items(), &request)))?;
        Ok(convert::ids_and_scores(ruby, list.into_iter()))
    }
}
