//! From the sums of pairs to their scores, on every path.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::cell::Cell;
use super::columns::RecordColumns;
use super::measure::{Measure, Profile, ROUNDING, UNDEFINED};
use super::options::Options;
use crate::Result;
use crate::support::pages::Pages;

/// What scoring needs of a record, kept together so that it costs one cache miss.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Record {
    pub index: u32,
    pub profile: Profile,
}

/// The profiles of some records, side by side for vectors to read.
pub struct Profiles<const LANES: usize> {
    exact: [[f64; LANES]; 2],
    rough: [[f32; LANES]; 2],
}

impl<const LANES: usize> Profiles<LANES> {
    pub fn of(records: [Record; LANES]) -> Self {
        let exact = [0, 1].map(|part| records.map(|record| record.profile[part]));
        Self { exact, rough: exact.map(|lanes| lanes.map(|value| value as f32)) }
    }
}

/// A measure with the options that apply to every measure.
pub struct PairScorer<'a, C, M, const SUMS: usize> {
    columns: &'a RecordColumns<C>,
    measure: M,
    pub records: Pages<Record>,
    min_overlap: f64,
    shrinkage: f64,
}

impl<'a, C: Cell, M: Measure<SUMS>, const SUMS: usize> PairScorer<'a, C, M, SUMS> {
    pub fn new(columns: &'a RecordColumns<C>, measure: M, options: &Options) -> Result<Self> {
        let mut records = Pages::zeroed(columns.len())?;
        records.par_iter_mut().enumerate().for_each(|(rank, record)| {
            *record = Record { index: columns.indices[rank], profile: measure.profile(columns.column(rank)) };
        });
        let min_overlap = options.min_overlap.max(1).into();
        Ok(Self { columns, measure, records, min_overlap, shrinkage: options.shrinkage })
    }

    /// Whether a pair with these sums has raters enough in common to get a score.
    #[inline(always)]
    pub fn overlaps_enough(&self, sums: &[C::Total; SUMS]) -> bool {
        sums[SUMS - 1].into() >= self.min_overlap
    }

    /// The score of one pair.
    #[inline(always)]
    pub fn score(&self, rank: usize, other: usize, sums: [C::Total; SUMS]) -> f32 {
        let profile = self.records[other].profile;
        let [score] = self.scores(rank, &sums.map(|sum| [sum]), &profile.map(|part| [part]), |_| other);
        score
    }

    /// For each of the `others`, no less than its score with the record at `rank`, or NaN if that is in doubt.
    #[inline(always)]
    pub fn ceilings<const LANES: usize>(
        &self,
        rank: usize,
        sums: &[[C::Total; LANES]; SUMS],
        others: &Profiles<LANES>,
    ) -> [f32; LANES] {
        let overlap = |lane: usize| sums[SUMS - 1][lane].into() as f32;
        let profile = self.records[rank].profile;
        let rough_profile = [profile[0] as f32, profile[1] as f32];
        let min_overlap = self.min_overlap as f32;
        let mut ceilings = [0.0; LANES];
        for lane in 0..LANES {
            let mut lane_sums = [0.0; SUMS];
            for sum in 0..SUMS {
                lane_sums[sum] = sums[sum][lane].into();
            }
            let exact = [[others.exact[0][lane], others.exact[1][lane]], profile];
            let rough = [[others.rough[0][lane], others.rough[1][lane]], rough_profile];
            let ceiling = self.measure.ceiling::<C>(lane_sums, exact, rough);
            ceilings[lane] = if overlap(lane) >= min_overlap { ceiling } else { UNDEFINED as f32 };
        }

        if self.shrinkage > 0.0 {
            let shrinkage = self.shrinkage as f32;
            for (lane, ceiling) in ceilings.iter_mut().enumerate() {
                let share = overlap(lane) / (overlap(lane) + shrinkage);
                let slack = if *ceiling > 0.0 { 1.0 + ROUNDING } else { 1.0 - ROUNDING };
                *ceiling = if share > 0.0 { *ceiling * share * slack + f32::MIN_POSITIVE } else { *ceiling };
            }
        }
        ceilings
    }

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
