//! Ratings in memory: one score for each pair of user and item, in five bytes where the scores are stars.
//!
//! A `Builder` makes a `Dataset` of everyone's rows, and a `History` holds one user's. A `Scale` says what scores mean.
//! Where rows have times, the dataset also keeps them all in a `Timeline`.

pub mod batch;
pub mod binary_batch;
mod builder;
mod cases;
mod clock;
mod duplicates;
pub mod health;
mod history;
pub mod history_rows;
mod merging;
mod ratings;
mod reshape;
mod row_writer;
pub mod scale;
mod scale_inference;
mod score_column;
mod split;
mod time_column;
mod timeline;
mod totals;

pub use builder::{Builder, MAX_SCORE, Rating};
pub use cases::Goal;
pub(crate) use cases::{Case, Cases, even_sample};
pub use clock::Clock;
pub use duplicates::Duplicates;
pub(crate) use history::RECENT;
pub use history::{History, Moment};
pub(crate) use ratings::{ContentBlend, Unscored};
pub use ratings::{Dataset, Side, Tally};
pub(crate) use row_writer::RowWriter;
pub use scale::Scale;
pub use scale_inference::{Feedback, Hints, QUANTILES};
pub(crate) use score_column::{Halves, ScoreColumn};
pub use split::Split;
pub(crate) use time_column::UNKNOWN;
pub(crate) use timeline::{Event, Timeline, keep_newest_of_each_item};
pub use totals::Totals;
