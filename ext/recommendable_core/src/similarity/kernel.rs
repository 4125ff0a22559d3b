//! One search for neighbors, from columns to lists: the dense path for the head, and then the sparse one for the tail.

use rayon::prelude::*;

use super::block::Kept;
use super::cell::Cell;
use super::inputs::Inputs;
use super::measure::Measure;
use super::pair_scorer::PairScorer;
use super::plan::{Plan, block_cost};
use super::schedule::Schedule;
use super::{dense, sparse};
use crate::Result;
use crate::lists::{Lists, Top};

pub struct Found<const LANES: usize> {
    pub lists: Lists,
    /// The first sum of every pair with a record among those to keep, a block at a time.
    pub kept: Vec<Kept<LANES>>,
}

pub fn run<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: Inputs<C, LANES>,
    measure: M,
) -> Result<Lists> {
    Ok(run_keeping(inputs, measure, 0)?.lists)
}

/// Keeps the sums of the first `keep` records.
pub fn run_keeping<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: Inputs<C, LANES>,
    measure: M,
    keep: usize,
) -> Result<Found<LANES>> {
    let Inputs { columns, options, scope, progress, .. } = inputs;
    let scorer = PairScorer::new(columns, measure, options)?;
    let schedule = Schedule::new(columns, scope, LANES);
    // The sparse path finds its own pairs, and has no use for a partition.
    let least_head = if scope.partition.is_some() { columns.len() } else { keep };
    let plan = Plan::new(columns, LANES, least_head, options.head);

    let partners = schedule.blocks(plan.head).into_iter().flat_map(|(group, block)| schedule.partners(group, &block));
    let head_cost: u64 = partners.map(|ranks| block_cost(columns, ranks, LANES)).sum();
    let tail_cost = plan.tail_cost * scope.owners.among(1000) as u64 / 1000;
    progress.expect(head_cost + tail_cost);

    let mut tops = vec![Top::closed(); columns.len()];
    let open = options.top(&columns.keys);
    for ranks in schedule.owned_in(0..columns.len()) {
        tops[ranks].fill(open.clone());
    }
    let kept = dense::search(&inputs, &scorer, &schedule, plan.head, keep, &mut tops)?;
    sparse::search(&inputs, &scorer, &plan, &mut tops[plan.head..])?;

    let sorted = tops.into_par_iter().map(|top| progress.check().map(|()| top.into_sorted()));
    let sorted = sorted.collect::<Result<Vec<_>>>()?;
    let mut lists = vec![Vec::new(); columns.keys.len()];
    for (&index, list) in columns.indices.iter().zip(sorted) {
        lists[index as usize] = list;
    }
    Ok(Found { lists: Lists::new(&columns.keys, &columns.keys, lists), kept })
}
