//! One search for neighbors, from columns to lists: the dense path for the head, and then another for the tail.

use rayon::prelude::*;

use super::cell::Cell;
use super::hubs::Hubs;
use super::inputs::Inputs;
use super::kept::Kept;
use super::measure::Measure;
use super::pair_scorer::PairScorer;
use super::plan::{Plan, block_cost};
use super::schedule::Schedule;
use super::{anchored, dense, hubs, room, sparse};
use crate::Result;
use crate::lists::{Lists, Top};

#[derive(Clone, Copy)]
pub struct Wanted {
    /// How many of the first records' sums to keep, if there is room.
    pub sums: usize,
    /// Shortens the lists of records with few ratings.
    pub neighbors_a_rating: usize,
}

pub struct Found<const LANES: usize> {
    pub lists: Lists,
    pub kept: Kept<LANES>,
}

pub fn run<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: Inputs<C, LANES>,
    measure: M,
) -> Result<Lists> {
    Ok(run_keeping(inputs, measure, Wanted { sums: 0, neighbors_a_rating: usize::MAX })?.lists)
}

pub fn run_keeping<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: Inputs<C, LANES>,
    measure: M,
    wanted: Wanted,
) -> Result<Found<LANES>> {
    let Inputs { columns, options, scope, progress, .. } = inputs;
    let scorer = PairScorer::new(columns, measure, options)?;
    let schedule = Schedule::new(columns, scope, LANES);
    // The sparse path finds its own pairs, and has no use for a partition.
    let least_head = if scope.partition.is_some() { columns.len() } else { wanted.sums };
    let rater_counts = columns.rater_counts();
    let hubs = hubs::among(&rater_counts, C::EXACT, options);
    let plan = Plan::new(columns, &hubs, LANES, least_head, options.head);

    let open = options.top(&columns.keys);
    let list = |rank| open.up_to(wanted.neighbors_a_rating.saturating_mul(columns.ratings(rank..rank + 1)));
    let lists = room::of_lists(&inputs, &schedule, &rater_counts, list);
    let tail = columns.len() - plan.head;
    let shared = lists + sparse::shared_bytes(columns, plan.head) + tail * Hubs::<C>::record_bytes(hubs.len());
    let each = dense::thread_bytes::<C, SUMS, LANES>(&inputs, &open).max(sparse::thread_bytes::<C, SUMS>(tail));
    let may_anchor = hubs.is_empty() && anchored::may_pay(&inputs, &plan);
    let anchoring = if may_anchor { anchored::thread_bytes::<C, SUMS>(columns, plan.head, &rater_counts) } else { 0 };
    let room::Room { threads, keep } = room::share_out(&inputs, shared, each.max(anchoring), wanted.sums)?;

    let partners = schedule.blocks(plan.head).into_iter().flat_map(|(group, block)| schedule.partners(group, &block));
    let head_cost: u64 = partners.map(|ranks| block_cost(columns, ranks, LANES)).sum();
    let tail_cost = (plan.tail_cost as f64 * scope.owners.share_of(columns.len())) as u64;
    progress.expect(head_cost + tail_cost);

    let mut tops = vec![Top::closed(); columns.len()];
    for rank in schedule.owned_in(0..columns.len()).flatten() {
        tops[rank] = list(rank);
    }
    let kept = dense::search(&inputs, &scorer, &schedule, plan.head, keep, threads, &mut tops)?;
    let rows = columns.rows_from(plan.head, progress)?;
    if may_anchor && anchored::pays(&inputs, plan.head, &rows) {
        anchored::search(&inputs, &scorer, &plan, &rows, threads, &mut tops[plan.head..])?;
    } else {
        let hubs = Hubs::new(&hubs, plan.head, columns, &scorer, options);
        sparse::search(&inputs, &scorer, &plan, &rows, &hubs, threads, &mut tops[plan.head..])?;
    }
    drop(rows);

    let sorted = tops.into_par_iter().map(|top| progress.check().map(|()| top.into_sorted()));
    let sorted = sorted.collect::<Result<Vec<_>>>()?;
    let mut lists = vec![Vec::new(); columns.keys.len()];
    for (&index, list) in columns.indices.iter().zip(sorted) {
        lists[index as usize] = list;
    }
    Ok(Found { lists: Lists::new(&columns.keys, &columns.keys, lists), kept })
}
