//! Exact nearest neighbors of every item, or of every user.
//!
//! The side being compared is called *records*, and the other side *raters*. Records are ranked by their number of
//! ratings. The popular ones, the head, go through the SIMD kernel in `dense`; pairs within the long tail go through
//! `sparse`; `plan` draws the line. Both take their arithmetic from a `Measure`.

mod block;
mod cell;
mod columns;
mod dense;
mod gram;
mod kernel;
mod measure;
mod plan;
mod sparse;

use cell::{Cell, Grid};
use columns::Columns;
pub(crate) use gram::{Gram, Reader as GramReader};
use kernel::Kernel;
use measure::{Angle, CoCosine, CoDistance, CoPearson, Distance, Jaccard};

use crate::dataset::{Dataset, Halves, Scores, Side};
use crate::lists::Lists;
use crate::simd::Simd;
use crate::{Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    Pearson,
    Cosine,
    Jaccard,
    Euclidean,
    Manhattan,
}

/// What stands in for a rating that was not given.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Missing {
    Zero,
    Ignore,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub metric: Metric,
    pub missing: Missing,
    pub min_overlap: u32,
    pub shrinkage: f64,
    pub min_score: f64,
    pub neighbors: usize,
    pub simd: Simd,
    /// How many records take the dense path. It changes speed alone, and is best left to the plan.
    pub head: Option<usize>,
}

impl Options {
    fn counts_overlap(&self) -> bool {
        self.min_overlap > 1 || self.shrinkage > 0.0
    }
}

/// Memory is O(ratings + records × neighbors).
pub fn neighbors(dataset: &Dataset, side: Side, options: &Options, progress: &Progress) -> Result<Lists> {
    let most_ratings = dataset.counts(side).into_iter().max().unwrap_or(0);
    let can_shift = options.missing == Missing::Ignore && options.metric != Metric::Cosine;

    match (dataset.scores(), Grid::fit(dataset.scores(), can_shift, most_ratings)) {
        _ if options.metric == Metric::Jaccard => {
            let columns = Columns::new(dataset, side, options.neighbors, |_, _| 1, progress)?;
            Kernel::<u8, 64> { columns: &columns, grid: Grid::BINARY, options, progress }.run(Jaccard)
        }
        (Scores::Halves(scores), Some(grid)) => {
            let cells: [u8; 256] = std::array::from_fn(|bits| grid.cell(Halves(bits as i8)));
            let columns = Columns::new(
                dataset,
                side,
                options.neighbors,
                |_, rating| cells[scores[rating].0 as u8 as usize],
                progress,
            )?;
            measure(Kernel::<u8, 64> { columns: &columns, grid, options, progress })
        }
        (scores, _) => {
            let mut columns =
                Columns::new(dataset, side, options.neighbors, |_, rating| scores.get(rating) + 0.0, progress)?;
            if options.metric == Metric::Pearson {
                columns.shift_toward_zero(options.missing);
            }
            measure(Kernel::<f64, 16> { columns: &columns, grid: Grid::NONE, options, progress })
        }
    }
}

/// Picks the measure that needs the fewest sums.
fn measure<C: Cell, const LANES: usize>(kernel: Kernel<C, LANES>) -> Result<Lists> {
    let Kernel { columns, grid, options, .. } = kernel;
    let angle = Angle::new(options.metric == Metric::Pearson, columns.raters);
    // Products of positive cells tell whether there is an overlap, and products of ones count it.
    let products_suffice = C::EXACT && (!options.counts_overlap() || grid.largest == 1);

    match (options.metric, options.missing) {
        (Metric::Pearson | Metric::Cosine, Missing::Zero) if products_suffice => kernel.run::<_, 1>(angle),
        (Metric::Pearson | Metric::Cosine, Missing::Zero) => kernel.run::<_, 2>(angle),
        (Metric::Euclidean, Missing::Zero) => kernel.run(Distance::<2> { unit: grid.unit }),
        (Metric::Manhattan, Missing::Zero) => kernel.run(Distance::<1> { unit: grid.unit }),
        (Metric::Pearson, Missing::Ignore) => kernel.run(CoPearson),
        (Metric::Cosine, Missing::Ignore) => kernel.run(CoCosine),
        (Metric::Euclidean, Missing::Ignore) => kernel.run(CoDistance::<2> { unit: grid.unit }),
        (Metric::Manhattan, Missing::Ignore) => kernel.run(CoDistance::<1> { unit: grid.unit }),
        (Metric::Jaccard, _) => unreachable!("it reads no scores"),
    }
}
