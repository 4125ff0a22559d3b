//! Ratings in text files: delimited, MovieLens's or the Netflix Prize's, gzipped or not.

mod header;
mod layout;
mod options;
mod reader;
mod roles;
mod values;

pub use options::{Names, Options};
pub use reader::FileRows;
