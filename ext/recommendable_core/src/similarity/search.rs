//! Where a search starts: picks the type of cell and the measure that suit the scores and the metric.

use super::cell::{Cell, Grid};
use super::columns::RecordColumns;
use super::inputs::Inputs;
use super::kernel;
use super::measure::{Angle, CoCosine, CoDistance, CoPearson, Distance, Jaccard};
use super::options::{Metric, Missing, Options};
use super::scope::Scope;
use crate::dataset::{Dataset, Side};
use crate::lists::Lists;
use crate::{Progress, Result};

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
    let likes = options.scale.map(|scale| dataset.likes(&scale, options.memory_limit, progress)).transpose()?.flatten();
    let dataset = likes.as_ref().unwrap_or(dataset);

    let scores = dataset.scores();
    match grid(dataset, side, options) {
        _ if options.metric == Metric::Jaccard => {
            let columns = RecordColumns::new(dataset, side, options, scope, |_, _| 1, progress)?;
            kernel::run(Inputs::<u8, 64> { columns: &columns, grid: Grid::BINARY, options, scope, progress }, Jaccard)
        }
        Some(grid) => {
            let cell = scores.map(|score| grid.cell(score));
            let columns = RecordColumns::new(dataset, side, options, scope, |_, rating| cell(rating), progress)?;
            measure(Inputs::<u8, 64> { columns: &columns, grid, options, scope, progress })
        }
        None => {
            let mut columns =
                RecordColumns::new(dataset, side, options, scope, |_, rating| scores.get(rating) + 0.0, progress)?;
            if options.metric == Metric::Pearson {
                columns.shift_toward_zero(options.missing);
            }
            measure(Inputs::<f64, 16> { columns: &columns, grid: Grid::NONE, options, scope, progress })
        }
    }
}

fn grid(dataset: &Dataset, side: Side, options: &Options) -> Option<Grid> {
    let most_ratings = dataset.counts(side).into_iter().max().unwrap_or(0);
    Grid::fit(dataset.scores(), options.missing == Missing::Ignore && options.metric != Metric::Cosine, most_ratings)
}

/// Picks the measure that needs the fewest sums.
fn measure<C: Cell, const LANES: usize>(inputs: Inputs<C, LANES>) -> Result<Lists> {
    let Inputs { columns, grid, options, .. } = inputs;
    let angle = Angle::new(options.metric == Metric::Pearson, columns.raters);
    // Products of positive cells tell whether there is an overlap, and products of ones count it.
    let products_suffice = C::EXACT && (!options.counts_overlap() || grid.largest == 1);

    match (options.metric, options.missing) {
        (Metric::Pearson | Metric::Cosine, Missing::Zero) if products_suffice => {
            kernel::run::<_, _, 1, LANES>(inputs, angle)
        }
        (Metric::Pearson | Metric::Cosine, Missing::Zero) => kernel::run::<_, _, 2, LANES>(inputs, angle),
        (Metric::Euclidean, Missing::Zero) => kernel::run(inputs, Distance::<2> { unit: grid.unit }),
        (Metric::Manhattan, Missing::Zero) => kernel::run(inputs, Distance::<1> { unit: grid.unit }),
        (Metric::Pearson, Missing::Ignore) => kernel::run(inputs, CoPearson),
        (Metric::Cosine, Missing::Ignore) => kernel::run(inputs, CoCosine),
        (Metric::Euclidean, Missing::Ignore) => kernel::run(inputs, CoDistance::<2> { unit: grid.unit }),
        (Metric::Manhattan, Missing::Ignore) => kernel::run(inputs, CoDistance::<1> { unit: grid.unit }),
        (Metric::Jaccard, _) => unreachable!("it reads no scores"),
    }
}
