//! Recommendations. An algorithm scores the items for a history, and `selection` narrows, orders and fills the list.
//!
//! A `Ranker` knows no users. It is asked about a `History`, so a rating made after the fit counts at once.
//!
//! Where ratings have times, `time` weighs their order, trends and repeats, as far as the `backtest` finds that it helps.
//!
//! A new algorithm is a `Scorer` in `algorithms`, a variant of `Algorithm` in `options`, an arm in `method`, and a
//! stored form in `format::ranker`.

pub(crate) mod algorithms;
mod backtest;
mod contest;
mod counted;
mod fit;
mod list_source;
mod many;
mod menu;
mod method;
mod options;
mod ranker;
mod scorer;
mod selection;
pub(crate) mod time;
mod variation;

pub use backtest::Backtest;
pub use contest::Scorecard;
pub use counted::Counted;
pub use list_source::{FittedLists, ListKind, ListSource};
pub use many::FetchedLists;
pub(crate) use method::Method;
pub use options::{Algorithm, Dial, Options, TimeOptions};
pub use ranker::{Fitted, Ranker};
pub use selection::{Among, Request, ScoredItems};
pub use time::mix::Mix;
pub use time::timing::Timing;
pub use variation::vary;
