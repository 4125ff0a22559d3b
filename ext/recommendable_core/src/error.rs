//! Everything that can go wrong with data. Broken contracts panic instead.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    /// Ratings that cannot be understood.
    #[error("{0}")]
    Input(String),
    /// Input past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// Stored bytes that this version did not write.
    #[error("{0}")]
    Format(String),
}

impl Error {
    /// Says where in the input the error arose.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{place}: {cause}")),
            other => other,
        }
    }
}
