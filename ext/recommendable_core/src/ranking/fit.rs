//! A whole fit: the backtest chooses what to make of time, and the ranker is then learned from all ratings.

use super::backtest::{self, Backtest};
use super::options::Options;
use super::ranker::{Fitted, Ranker};
use crate::dataset::{Dataset, Split};
use crate::{Progress, Result};

impl Ranker {
    /// Learns from `dataset`, which is the `whole` or some of its users.
    pub fn fit(
        dataset: &Dataset,
        whole: &Dataset,
        options: &Options,
        progress: &Progress,
    ) -> Result<(Fitted, Backtest)> {
        let (choice, backtest) = backtest::choose(dataset, options, progress)?;

        // The papers that hold out each user's last event never learn from the one before it, which they validate on.
        let leaves_one_out = options.time.split == Split::Last && dataset.has_order();
        let sides = leaves_one_out.then(|| dataset.split(Split::Last, 0.0, 0, progress)).transpose()?;
        let (dataset, whole) = sides.as_ref().map_or((dataset, whole), |(earlier, _)| (earlier, earlier));

        let mut fitted = Self::learn(dataset, whole, options, choice.uses_order(), progress)?;
        fitted.ranker.keep_time(whole, &choice, options, progress)?;
        Ok((fitted, backtest))
    }
}
