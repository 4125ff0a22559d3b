//! Lists and models as they are stored.

mod envelope;
pub mod list;

pub use envelope::{Stored, VERSION};
