//! Lists and models as they are stored.
//!
//! Only the plain `Stored` structs of this module know serde, so a type in memory can change without changing a byte.
//! Their fields are written in order and their variants by position: to change a released one, raise `VERSION`, and
//! keep the old struct in a file for its version, as `version_1` does.

mod chunks;
mod envelope;
pub mod list;
mod list_kinds;
mod models;
mod partition;
mod parts;
mod predictor;
mod ranker;
mod saved;
mod snapshot;
mod timeline;
mod timing;
mod version_1;

pub use chunks::Chunks;
pub use envelope::VERSION;
pub use list_kinds::stored_kind;
pub use models::{Model, dump_snapshot, dump_timeline, load_snapshot, load_timeline};
