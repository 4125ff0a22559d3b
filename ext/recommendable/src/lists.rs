//! `Native::Lists`: a list for each record.

use std::sync::Arc;

use magnus::{Error, RArray, RModule, Ruby, TypedData, Value, method, prelude::*};
use recommendable_core::{format, lists};

use crate::helpers::classes::{define_class, report_size};
use crate::helpers::convert;
use crate::helpers::held::Held;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Lists")?;
    class.define_method("[]", method!(Lists::get, 1))?;
    class.define_method("ids", method!(Lists::ids, 0))?;
    class.define_method("size", method!(Lists::size, 0))?;
    class.define_method("each_packed", method!(Lists::each_packed, 1))?;
    class.define_method("release", method!(|lists: &Lists| lists.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Lists", free_immediately, size)]
pub struct Lists {
    pub held: Held<Arc<lists::Lists>>,
}

report_size!(Lists);

impl From<lists::Lists> for Lists {
    fn from(lists: lists::Lists) -> Self {
        Self { held: Held::new(Arc::new(lists)) }
    }
}

impl Lists {
    fn get(ruby: &Ruby, this: &Self, id: Value) -> Result<RArray, Error> {
        let lists = this.held.get(ruby)?;
        let owner = convert::key_among(ruby, lists.owners(), id)?.and_then(|key| lists.owners().index(key.key()));
        Ok(convert::scored_ids(ruby, owner.into_iter().flat_map(|owner| lists.keyed(owner))))
    }

    fn ids(ruby: &Ruby, this: &Self) -> Result<RArray, Error> {
        let lists = this.held.get(ruby)?;
        Ok(ruby.ary_from_iter(lists.filled().map(|owner| convert::id(ruby, lists.owners().key(owner)))))
    }

    fn size(ruby: &Ruby, this: &Self) -> Result<usize, Error> {
        Ok(this.held.get(ruby)?.filled().count())
    }

    /// Yields `[[key, packed list], ...]`, about `bytes` at a time.
    fn each_packed(ruby: &Ruby, this: &Self, bytes: usize) -> Result<(), Error> {
        let lists = this.held.get(ruby)?;
        let mut owners = lists.filled().peekable();
        while owners.peek().is_some() {
            let rows = ruby.ary_new();
            let mut size = 0;
            while let Some(owner) = owners.next_if(|_| size < bytes) {
                let key = lists.owners().key(owner).to_string();
                let list = format::list::pack(lists.keyed(owner));
                size += key.len() + list.len();
                rows.push((ruby.str_from_slice(key.as_bytes()), ruby.str_from_slice(&list)))?;
            }
            ruby.yield_value::<_, Value>(rows)?;
        }
        Ok(())
    }
}
