//! Recommendations. An algorithm scores the items for a history, and `selection` narrows, orders and fills the list.
//!
//! A `Ranker` knows no users. It is asked about a `History`, so a rating made after the fit counts at once.
//!
//! A new algorithm is a `Scorer` in `algorithms`, a variant of `Algorithm` in `options`, an arm in `method`, and a
//! stored form in `format::ranker`.

pub(crate) mod algorithms;
mod counted;
mod list_source;
mod method;
mod options;
mod ranker;
mod scorer;
mod selection;
mod variation;

pub use counted::Counted;
pub use list_source::{FittedLists, ListKind, ListSource};
pub(crate) use method::Method;
pub use options::{Algorithm, Options};
pub use ranker::{Fitted, Ranker};
pub use selection::{Request, ScoredItems};
pub use variation::vary;
