//! Nearest neighbors of items or of users, with exact scores.
//!
//! The side being compared is called *records*, and the other side *raters*. Records are ranked by their number of
//! ratings. The popular ones, the head, go through the SIMD kernel in `dense`; pairs within the long tail go through
//! `sparse`; `plan` draws the line. Both take their arithmetic from a `Measure`. A `Scope` narrows a search to some
//! of the lists, or through a `Partition` to the likeliest pairs.

mod block;
mod cell;
mod columns;
mod dense;
mod gram;
mod kernel;
mod measure;
mod partition;
mod plan;
mod schedule;
mod scope;
mod sparse;

use std::sync::Arc;

use cell::{Cell, Grid};
use columns::Columns;
pub(crate) use gram::{Gram, Reader as GramReader};
use kernel::Kernel;
use measure::{Angle, CoCosine, CoDistance, CoPearson, Distance, Jaccard};
pub use partition::{Partition, Search};
pub use scope::{Owners, Scope};

use crate::dataset::{Dataset, Halves, Scale, Scores, Side};
use crate::keys::Keys;
use crate::lists::{Lists, Top};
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

#[derive(Clone, Debug)]
pub struct Options {
    /// With a scale, likes are compared by their weights. With none, scores are compared as they are.
    pub scale: Option<Scale>,
    pub metric: Metric,
    pub missing: Missing,
    pub min_overlap: u32,
    pub shrinkage: f64,
    pub min_score: f64,
    pub neighbors: usize,
    /// The records that may be shown. A list also has the best `neighbors` of these.
    pub eligible: Option<Arc<Keys>>,
    pub simd: Simd,
    /// How many records take the dense path. It changes speed alone, and is best left to the plan.
    pub head: Option<usize>,
}

impl Options {
    /// An empty list of some `members`.
    pub(crate) fn top(&self, members: &Keys) -> Top {
        Top::new(self.neighbors, self.min_score as f32).with_room_for(self.eligible.as_deref(), members)
    }

    fn counts_overlap(&self) -> bool {
        self.min_overlap > 1 || self.shrinkage > 0.0
    }
}

/// The lists as an app gets them. Where items have content, it counts for more the fewer ratings an item has.
pub fn lists(dataset: &Dataset, side: Side, options: &Options, scope: Scope, progress: &Progress) -> Result<Lists> {
    let Some(blend) = dataset.blend().filter(|_| side == Side::Items) else {
        return neighbors(dataset, side, options, scope, progress);
    };
    let counts = dataset.counts(side);
    let share = |item: usize| blend.even_at / (blend.even_at + counts[item] as f32);
    let by_ratings = neighbors(dataset, side, options, scope, progress)?;
    Ok(by_ratings.blend(&blend.content, share, &options.top(dataset.keys(side))))
}

/// From ratings alone. Memory is O(ratings + records × neighbors).
pub fn neighbors(dataset: &Dataset, side: Side, options: &Options, scope: Scope, progress: &Progress) -> Result<Lists> {
    let likes = options.scale.map(|scale| dataset.likes(&scale, progress)).transpose()?.flatten();
    let dataset = likes.as_ref().unwrap_or(dataset);
    let kept = (options.neighbors, scope);
    match (dataset.scores(), grid(dataset, side, options)) {
        _ if options.metric == Metric::Jaccard => {
            let columns = Columns::new(dataset, side, kept, |_, _| 1, progress)?;
            Kernel::<u8, 64> { columns: &columns, grid: Grid::BINARY, options, scope, progress }.run(Jaccard)
        }
        (Scores::Halves(scores), Some(grid)) => {
            let cells: [u8; 256] = std::array::from_fn(|bits| grid.cell(Halves(bits as i8)));
            let cell = |_, rating: usize| cells[scores[rating].0 as u8 as usize];
            let columns = Columns::new(dataset, side, kept, cell, progress)?;
            measure(Kernel::<u8, 64> { columns: &columns, grid, options, scope, progress })
        }
        (scores, _) => {
            let mut columns = Columns::new(dataset, side, kept, |_, rating| scores.get(rating) + 0.0, progress)?;
            if options.metric == Metric::Pearson {
                columns.shift_toward_zero(options.missing);
            }
            measure(Kernel::<f64, 16> { columns: &columns, grid: Grid::NONE, options, scope, progress })
        }
    }
}

fn grid(dataset: &Dataset, side: Side, options: &Options) -> Option<Grid> {
    let most_ratings = dataset.counts(side).into_iter().max().unwrap_or(0);
    Grid::fit(dataset.scores(), options.missing == Missing::Ignore && options.metric != Metric::Cosine, most_ratings)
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
