//! What the caller says about the files.

use crate::MemoryLimit;

#[derive(Default)]
pub struct Options {
    pub names: Names,
    /// Whether there is a header, and the decimal mark, where the file leaves them open.
    pub header: Option<bool>,
    pub decimal: Option<u8>,
    pub memory_limit: MemoryLimit,
}

/// The caller's choice of columns, by header. An empty name for the score or the time means that there is none.
#[derive(Default)]
pub struct Names {
    pub user: Option<String>,
    pub item: Option<String>,
    pub score: Option<String>,
    pub time: Option<String>,
}
