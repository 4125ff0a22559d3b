//! Similarity from what items are, and not from who rated them: their words and tags, or the spelling of a name.

mod corpus;
mod field;
mod spelling;
mod terms;
mod words;

pub use corpus::{Content, Corpus};
pub use field::{ContentField, ContentKind};
