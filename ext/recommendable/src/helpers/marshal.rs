//! What Marshal asks of a class.

use std::sync::Arc;

use magnus::{Error, RString, Ruby};
use recommendable_core::format::Model;

use super::convert;
use super::errors::guarded;
use super::held::Held;

pub fn dump<T: Model>(ruby: &Ruby, held: &Held<Arc<T>>) -> Result<RString, Error> {
    Ok(ruby.str_from_slice(&held.get(ruby)?.dump()))
}

pub fn load<T: Model, Class: From<T>>(ruby: &Ruby, bytes: RString) -> Result<Class, Error> {
    let bytes = convert::bytes(bytes);
    guarded(ruby, || T::load(&bytes)).map(Class::from)
}

/// Defines `_dump` and `_load` for a class that holds a `Model`.
macro_rules! define_marshal {
    ($class:expr, $wrapper:ty, $model:ty) => {{
        use $crate::helpers::marshal;

        fn dump(ruby: &magnus::Ruby, this: &$wrapper, _depth: i64) -> Result<magnus::RString, magnus::Error> {
            marshal::dump(ruby, &this.held)
        }
        $class.define_method("_dump", magnus::method!(dump, 1))?;
        $class.define_singleton_method("_load", magnus::function!(marshal::load::<$model, $wrapper>, 1))?;
    }};
}

pub(crate) use define_marshal;
