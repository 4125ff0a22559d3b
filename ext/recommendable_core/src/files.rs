//! Ratings in text files: delimited, MovieLens's or the Netflix Prize's, gzipped or not.
//!
//! Where a file could mean two things, the error says which option settles it.

mod header;
mod layout;
mod options;
mod reader;
mod roles;
mod values;

pub use options::{Choice, Columns, Options};
pub use reader::FileRows;
