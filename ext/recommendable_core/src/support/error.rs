//! Everything that can go wrong with data. Broken contracts panic instead.
//!
//! What a user should do about a limit or a stored build depends on the host, so the binding adds that.

use super::allowance::{Allowance, Bound};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Canceled,
    /// Ratings that cannot be understood.
    #[error("{0}")]
    Input(String),
    /// Input past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// Work that would need more bytes than its `MemoryLimit` allows.
    #[error("{task} could take {needed} bytes, with {allowance:?}")]
    OverMemoryLimit { task: String, needed: usize, bound: Bound, allowance: Allowance },
    /// Stored bytes that no version wrote. It holds what is wrong with them, such as "is truncated".
    #[error("a stored list or model {0}")]
    Damaged(&'static str),
    /// Stored bytes that a later version wrote.
    #[error("a stored list or model has the newer format {0}")]
    NewerFormat(u8),
}

impl Error {
    /// Says where in the input the error arose.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{place}: {cause}")),
            Self::OverMemoryLimit { task, needed, bound, allowance } => {
                Self::OverMemoryLimit { task: format!("{place}: {task}"), needed, bound, allowance }
            }
            other => other,
        }
    }
}
