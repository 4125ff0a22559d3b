//! Defining Ruby classes.

use magnus::{Class, Error, Module, RClass, RModule, Ruby};

/// A class whose objects only Rust can make.
pub fn define_class(ruby: &Ruby, native: RModule, name: &str) -> Result<RClass, Error> {
    let class = native.define_class(name, ruby.class_object())?;
    class.undef_default_alloc_func();
    Ok(class)
}

/// Lets `ObjectSpace.memsize_of` see what a class keeps in its `held` field.
macro_rules! report_size {
    ($class:ty) => {
        impl magnus::DataTypeFunctions for $class {
            fn size(&self) -> usize {
                size_of::<Self>() + self.held.bytes()
            }
        }
    };
}

pub(crate) use report_size;
