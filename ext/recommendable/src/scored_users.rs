//! `Native::ScoredUsers`: many histories with the lists that they need, which can be ranked for several requests.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, Ruby, TypedData, method, prelude::*};
use recommendable_core::HeapSize;
use recommendable_core::dataset::History;
use recommendable_core::keys::OwnedKey;
use recommendable_core::ranking::{FetchedLists, Fitted, ListSource};

use crate::helpers::classes::{define_class, report_size};
use crate::helpers::held::Held;
use crate::helpers::options::Options;
use crate::helpers::request::OwnedRequest;
use crate::helpers::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "ScoredUsers")?;
    class.define_method("rank", method!(ScoredUsers::rank, 1))?;
    class.define_method("release", method!(|users: &ScoredUsers| users.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::ScoredUsers", free_immediately, size)]
pub struct ScoredUsers {
    held: Held<Arc<Users>>,
}

report_size!(ScoredUsers);

struct Users {
    fitted: Arc<Fitted>,
    histories: Vec<History>,
    /// None where the ranker has its lists in memory.
    fetched: Option<FetchedLists>,
}

impl HeapSize for Users {
    fn heap_bytes(&self) -> usize {
        self.fetched.as_ref().map_or(0, FetchedLists::heap_bytes)
    }
}

impl ScoredUsers {
    pub fn new(fitted: Arc<Fitted>, histories: Vec<History>, fetched: Option<FetchedLists>) -> Self {
        Self { held: Held::new(Arc::new(Users { fitted, histories, fetched })) }
    }

    /// `[ids, scores]` for the history at each of the request's `positions`.
    fn rank(ruby: &Ruby, this: &Self, request: RHash) -> Result<RArray, Error> {
        let users = this.held.get(ruby)?;
        let options = Options::new(ruby, request);
        let request = OwnedRequest::new(&options, users.fitted.ranker.items())?;
        let positions: Vec<usize> = options.get("positions")?;

        let lists = background::run(&options, move |progress| {
            let Users { fitted, histories, fetched } = &*users;
            let source: &(dyn ListSource + Sync) = match fetched {
                Some(fetched) => fetched,
                None => &fitted.lists,
            };
            let histories: Vec<_> = positions.iter().map(|&position| &histories[position]).collect();
            let lists = fitted.ranker.rank_all(&histories, &request.borrow(fitted.ranker.items()), source, progress)?;
            let owned = |list: Vec<_>| list.into_iter().map(|(key, score)| (OwnedKey::from(key), score)).collect();
            Ok(lists.into_iter().map(owned).collect::<Vec<Vec<_>>>())
        })?;

        let to_ruby = |list: &Vec<(OwnedKey, f32)>| {
            convert::ids_and_scores(ruby, list.iter().map(|(key, score)| (key.key(), *score)))
        };
        Ok(ruby.ary_from_iter(lists.iter().map(to_ruby)))
    }
}
