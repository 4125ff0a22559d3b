//! Fits a search into memory. Its lists have to fit. With what is left it may keep fewer sums and use fewer threads,
//! which only costs time.

use rayon::prelude::*;

use super::cell::Cell;
use super::inputs::Inputs;
use super::schedule::Schedule;
use crate::Result;
use crate::lists::Top;

pub struct Room {
    pub threads: usize,
    /// How many of the first records' sums to keep.
    pub keep: usize,
}

/// The most that the lists can take. A record meets no more others than its raters have ratings.
pub fn of_lists<C: Cell, const LANES: usize>(
    inputs: &Inputs<C, LANES>,
    schedule: &Schedule<C>,
    rater_counts: &[u32],
    list: impl Fn(usize) -> Top + Sync,
) -> usize {
    let columns = inputs.columns;
    let overlap = inputs.options.min_overlap.max(1) as usize;
    let bytes = |rank| {
        let meetings: usize = columns.column(rank).map(|(rater, _)| rater_counts[rater] as usize - 1).sum();
        let others = if columns.ratings(rank..rank + 1) < overlap { 0 } else { meetings / overlap };
        list(rank).most_bytes(others.min(columns.len()))
    };
    let owned: Vec<_> = schedule.owned_in(0..columns.len()).collect();
    let entries: usize = owned.into_par_iter().flatten().map(bytes).sum();
    entries + columns.len() * size_of::<Top>() + (columns.len() + columns.keys.len()) * size_of::<Vec<()>>()
}

/// Takes the bytes that are `shared`, those for `each` thread, and how many records' sums are worth keeping.
pub fn share_out<C: Cell, const LANES: usize>(
    inputs: &Inputs<C, LANES>,
    shared: usize,
    each: usize,
    worth_keeping: usize,
) -> Result<Room> {
    let records = inputs.columns.len();
    let neighbors = inputs.options.neighbors;
    let limit = inputs.options.memory_limit;
    limit.afford(shared + each, format_args!("finding {neighbors} neighbors for each of {records} records"))?;

    let threads = rayon::current_num_threads();
    let record = records * size_of::<f32>();
    let spare = limit.room_for(shared + threads * each + 2 * worth_keeping * record).saturating_sub(shared);
    let threads = (spare / each.max(1)).clamp(1, threads);
    // Half is left to whoever reads the sums.
    let keep = spare.saturating_sub(threads * each) / 2 / record.max(1) / LANES * LANES;
    Ok(Room { threads, keep: keep.min(worth_keeping) })
}
