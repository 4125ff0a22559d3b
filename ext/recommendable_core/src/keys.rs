//! The app's own ids, and the dense indices that stand for them everywhere else.

mod interner;
mod key;
mod sorted;

pub(crate) use interner::Interner;
pub use key::{Key, OwnedKey};
pub use sorted::Keys;
