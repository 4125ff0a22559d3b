//! What Ruby asks of a list.

use magnus::{Error, RArray};
use recommendable_core::keys::{Keys, OwnedKey};
use recommendable_core::ranking::{Among, Request};

use super::convert;
use super::options::Options;

/// A request that owns its keys, and so can go to another thread.
pub struct OwnedRequest {
    limit: usize,
    among: Option<Vec<OwnedKey>>,
    exclude: Vec<OwnedKey>,
    include_seen: bool,
    fallback: bool,
    rated_only: bool,
}

impl OwnedRequest {
    pub fn new(options: &Options, items: &Keys) -> Result<Self, Error> {
        let keys = |ids| convert::keys_among(options.ruby, items, ids);
        Ok(Self {
            limit: options.get("limit")?,
            among: options.get::<Option<RArray>>("among")?.map(keys).transpose()?,
            exclude: keys(options.get("exclude")?)?,
            include_seen: options.get("include_seen")?,
            fallback: options.get("fallback")?,
            rated_only: options.get("rated_only")?,
        })
    }

    pub fn borrow(&self, items: &Keys) -> Request<'_> {
        Request {
            limit: self.limit,
            among: self.among.as_ref().map(|keys| Among::new(items, keys.iter().map(OwnedKey::key).collect())),
            exclude: self.exclude.iter().map(OwnedKey::key).collect(),
            include_seen: self.include_seen,
            fallback: self.fallback,
            rated_only: self.rated_only,
        }
    }
}
