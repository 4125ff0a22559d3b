//! What the caller says about the files.

use crate::MemoryLimit;

#[derive(Default)]
pub struct Options {
    pub columns: Columns,
    pub header: Option<bool>,
    pub decimal: Option<u8>,
    /// A label of the Encoding Standard, such as `latin1`.
    pub encoding: Option<String>,
    /// As for strptime.
    pub time_format: Option<String>,
    pub memory_limit: MemoryLimit,
}

#[derive(Default)]
pub struct Columns {
    pub user: Choice,
    pub item: Choice,
    pub score: Choice,
    pub time: Choice,
}

/// Which column has a role.
#[derive(Default, PartialEq)]
pub enum Choice {
    /// The one with a usual name, or without a header the one in the usual place.
    #[default]
    Usual,
    Absent,
    Named(String),
    Position(usize),
}
