//! Which records each block of the dense path meets.
//!
//! A pair falls to the block with the more ratings, so that the shorter column is the one that is walked. It is left
//! out if its groups do not meet, or if neither of its lists is wanted.

use std::cmp::Reverse;
use std::ops::Range;

use super::cell::Cell;
use super::columns::RecordColumns;
use super::scope::{Owners, Scope};

/// Shares take turns at runs of this many ranks, which evens out their work whatever the shape of the data.
const TURN: usize = 64;

type Ranks = Range<usize>;

pub struct Schedule<'a, C> {
    columns: &'a RecordColumns<C>,
    scope: Scope<'a>,
    /// The blocks of each group.
    blocks: Vec<Vec<Ranks>>,
    /// Ascending.
    owned: Vec<Ranks>,
}

impl<'a, C: Cell> Schedule<'a, C> {
    pub fn new(columns: &'a RecordColumns<C>, scope: Scope<'a>, lanes: usize) -> Self {
        let len = columns.len();
        let groups = &columns.groups;
        let owned = match scope.owners {
            Owners::All => Vec::from_iter(Some(0..len)),
            Owners::Group(group) => vec![groups[group].clone()],
            Owners::Only(record) => {
                Vec::from_iter(columns.indices.iter().position(|&index| index == record).map(|rank| rank..rank + 1))
            }
            // A pair that straddles two shares is computed by both, so groups are kept together.
            Owners::Share { number, of } if scope.partition.is_some() => {
                Vec::from_iter(Some(len * number / of..len * (number + 1) / of))
            }
            Owners::Share { number, of } => {
                runs(&(0..len), TURN).filter(|run| share_of(run.start / TURN, of) == number).collect()
            }
        };
        Self { columns, scope, owned, blocks: groups.iter().map(|group| runs(group, lanes).collect()).collect() }
    }

    /// The blocks that start before `head`, each with its group.
    pub fn blocks(&self, head: usize) -> Vec<(usize, Ranks)> {
        let all =
            self.blocks.iter().enumerate().flat_map(|(group, own)| own.iter().map(move |run| (group, run.clone())));
        all.filter(|(_, block)| block.start < head).collect()
    }

    pub fn partners(&self, group: usize, block: &Ranks) -> Vec<Ranks> {
        let order = |block: &Ranks| (Reverse(self.columns.ratings(block.start..block.start + 1)), block.start);
        let later = |other: &usize| {
            let blocks = &self.blocks[*other];
            let first = blocks.get(blocks.partition_point(|other| order(other) < order(block)))?;
            Some(first.start..self.columns.groups[*other].end)
        };
        let groups = self.scope.partition.map_or(&[0][..], |partition| partition.met_by(group));
        let partners = groups.iter().filter_map(later);
        if self.owned_in(block.clone()).next().is_some() {
            partners.collect()
        } else {
            partners.flat_map(|ranks| self.owned_in(ranks)).collect()
        }
    }

    pub fn owned_in(&self, ranks: Ranks) -> impl Iterator<Item = Ranks> {
        let reaching = &self.owned[self.owned.partition_point(|run| run.end <= ranks.start)..];
        let clipped = reaching.iter().map(move |run| run.start.max(ranks.start)..run.end.min(ranks.end));
        clipped.take_while(|run| !run.is_empty())
    }
}

/// With its bits reversed, the number of a turn is a fraction that jumps about evenly.
fn share_of(turn: usize, shares: usize) -> usize {
    ((u64::from((turn as u32).reverse_bits()) * shares as u64) >> 32) as usize
}

fn runs(ranks: &Ranks, len: usize) -> impl Iterator<Item = Ranks> + use<> {
    let end = ranks.end;
    ranks.clone().step_by(len).map(move |start| start..end.min(start + len))
}
