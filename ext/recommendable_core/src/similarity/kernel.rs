//! One search for neighbors, from columns to lists.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::block::Kept;
use super::cell::{Cell, Grid};
use super::columns::Columns;
use super::measure::{Measure, Profile, UNDEFINED};
use super::plan::{Plan, block_cost};
use super::schedule::Schedule;
use super::{Options, Scope, dense, sparse};
use crate::lists::{Lists, Top};
use crate::pages::Pages;
use crate::{Progress, Result};

#[derive(Clone, Copy)]
pub struct Kernel<'a, C, const LANES: usize> {
    pub columns: &'a Columns<C>,
    pub grid: Grid,
    pub options: &'a Options,
    pub scope: Scope<'a>,
    pub progress: &'a Progress,
}

impl<C: Cell, const LANES: usize> Kernel<'_, C, LANES> {
    pub fn run<M: Measure<SUMS>, const SUMS: usize>(self, measure: M) -> Result<Lists> {
        Ok(self.run_keeping(measure, 0)?.0)
    }

    /// Also returns the first sum of every pair with a record among the first `keep`.
    pub fn run_keeping<M: Measure<SUMS>, const SUMS: usize>(
        self,
        measure: M,
        keep: usize,
    ) -> Result<(Lists, Vec<Kept<LANES>>)> {
        let Self { columns, options, scope, progress, .. } = self;
        let mut records = Pages::zeroed(columns.len())?;
        records.par_iter_mut().enumerate().for_each(|(rank, record)| {
            *record = Record { index: columns.indices[rank], profile: measure.profile(columns.column(rank)) };
        });
        let scorer = Scorer {
            columns,
            measure,
            records,
            min_overlap: options.min_overlap.max(1).into(),
            shrinkage: options.shrinkage,
        };
        let schedule = Schedule::new(columns, scope, LANES);
        // The sparse path finds its own pairs, and has no use for a partition.
        let least_head = if scope.partition.is_some() { columns.len() } else { keep };
        let plan = Plan::new(columns, LANES, least_head, options.head);
        let tail_cost = plan.tail_cost * scope.owners.among(1000) as u64 / 1000;
        progress.expect(self.dense_cost(&schedule, plan.head) + tail_cost);

        let mut tops = vec![Top::closed(); columns.len()];
        let open = options.top(&columns.keys);
        schedule.owned_in(0..columns.len()).for_each(|ranks| tops[ranks].fill(open.clone()));
        let kept = dense::search(&self, &scorer, &schedule, (plan.head, keep), &mut tops)?;
        sparse::search(&self, &scorer, &plan, &mut tops[plan.head..])?;

        let sorted = tops.into_par_iter().map(|top| progress.check().map(|()| top.into_sorted()));
        let mut lists = vec![Vec::new(); columns.keys.len()];
        for (&index, list) in columns.indices.iter().zip(sorted.collect::<Result<Vec<_>>>()?) {
            lists[index as usize] = list;
        }
        Ok((Lists::new(&columns.keys, &columns.keys, lists), kept))
    }

    fn dense_cost(&self, schedule: &Schedule<C>, head: usize) -> u64 {
        let partners = schedule.blocks(head).into_iter().flat_map(|(group, block)| schedule.partners(group, &block));
        partners.map(|ranks| block_cost(self.columns, ranks, LANES)).sum()
    }
}

/// What scoring needs of a record, kept together so that it costs one cache miss.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Record {
    pub index: u32,
    pub profile: Profile,
}

/// A measure with the options that apply to every measure.
pub struct Scorer<'a, C, M, const SUMS: usize> {
    columns: &'a Columns<C>,
    measure: M,
    pub records: Pages<Record>,
    min_overlap: f64,
    shrinkage: f64,
}

impl<C: Cell, M: Measure<SUMS>, const SUMS: usize> Scorer<'_, C, M, SUMS> {
    /// Scores the record at `rank` against a vector of others, whose ranks `other` gives. Scores are rounded to f32
    /// before anything is ranked, so that equal values tie.
    #[inline(always)]
    pub fn scores<const LANES: usize>(
        &self,
        rank: usize,
        sums: &[[C::Total; LANES]; SUMS],
        profiles: &[[f64; LANES]; 2],
        other: impl Fn(usize) -> usize,
    ) -> [f32; LANES] {
        let overlaps = &sums[SUMS - 1];
        let profile = self.records[rank].profile;
        let mut scores = [0.0; LANES];
        for lane in 0..LANES {
            let mut lane_sums = [0.0; SUMS];
            for sum in 0..SUMS {
                lane_sums[sum] = sums[sum][lane].into();
            }
            let score = self.measure.score::<C>(lane_sums, [profiles[0][lane], profiles[1][lane]], profile);
            scores[lane] = if overlaps[lane].into() >= self.min_overlap { score } else { UNDEFINED };
        }

        if !C::EXACT && scores.iter().fold(false, |any, score| any | score.is_nan()) {
            for (lane, score) in scores.iter_mut().enumerate().filter(|(_, score)| score.is_nan()) {
                *score = self.measure.careful_score(self.columns.column(other(lane)), self.columns.column(rank));
            }
        }

        if self.shrinkage > 0.0 {
            for (score, &overlap) in scores.iter_mut().zip(overlaps) {
                let overlap = overlap.into();
                *score = if overlap > 0.0 { *score * (overlap / (overlap + self.shrinkage)) } else { UNDEFINED };
            }
        }

        let mut rounded = [0.0; LANES];
        for (rounded, &score) in rounded.iter_mut().zip(&scores) {
            *rounded = score as f32;
        }
        rounded
    }
}
