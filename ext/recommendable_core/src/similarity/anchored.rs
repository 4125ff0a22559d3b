//! A second way through the tail, for when neighbors must share two raters and most records that meet share just one.
//!
//! Each rater in turn is the *anchor*. Its records already have one rater in common, so those that meet through any
//! other have two, and no time goes to the rest. A pair is scored under the first rater that it shares.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use foldhash::HashMap;

use super::cell::Cell;
use super::columns::{RecordColumns, Rows};
use super::inputs::Inputs;
use super::measure::{Measure, add};
use super::pair_scorer::PairScorer;
use super::plan::{self, Plan};
use super::shared_tops::SharedTops;
use crate::Result;
use crate::lists::{Neighbor, Top};
use crate::support::grouped::Entry;
use crate::support::pages::Pages;

/// Anchors that a thread takes at a time.
const CHUNK: usize = 16;
/// So many records show how much their pairs overlap.
const SAMPLE: usize = 256;
const NONE: u32 = u32::MAX;

/// Whether it could be the quicker way, from what is known before the raters' rows are made.
pub fn may_pay<C: Cell, const LANES: usize>(inputs: &Inputs<C, LANES>, plan: &Plan) -> bool {
    let Inputs { columns, options, scope, .. } = *inputs;
    let links = (plan.head..columns.len()).map(|rank| (columns.ratings(rank..rank + 1) as u64).pow(2));
    let sparse_cost = plan.tail_cost as f64 * scope.owners.share_of(columns.len());
    options.min_overlap >= 2 && (plan::anchored_cost(links.sum(), 0) as f64) < sparse_cost
}

/// Whether it is. Records with many raters in common would meet under each of them.
pub fn pays<C: Cell, const LANES: usize>(inputs: &Inputs<C, LANES>, head: usize, rows: &Rows<C>) -> bool {
    let columns = inputs.columns;
    let step = (columns.len() - head).div_ceil(SAMPLE).max(1);
    let mut anchored_cost = 0;
    let mut sparse_cost = 0;
    let mut overlaps = HashMap::<u32, u64>::default();
    for rank in (head + step / 2..columns.len()).step_by(step) {
        for other in columns.column(rank).flat_map(|(rater, _)| rows.of(rater)) {
            *overlaps.entry(other.index).or_default() += 1;
        }
        overlaps.remove(&((rank - head) as u32));
        let meetings = overlaps.values().map(|overlap| overlap * (overlap - 1) / 2).sum();
        anchored_cost += plan::anchored_cost((columns.ratings(rank..rank + 1) as u64).pow(2), meetings);
        sparse_cost += plan::sparse_cost(overlaps.values().sum(), overlaps.len() as u64);
        overlaps.clear();
    }
    (anchored_cost as f64) < sparse_cost as f64 * inputs.scope.owners.share_of(columns.len())
}

/// O(Σ over records of (their ratings)² + Σ over pairs of (their overlap)²).
pub fn search<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: &Inputs<C, LANES>,
    scorer: &PairScorer<C, M, SUMS>,
    plan: &Plan,
    rows: &Rows<C>,
    threads: usize,
    tops: &mut [Top],
) -> Result<()> {
    let Inputs { columns, progress, .. } = *inputs;
    let rating_cost = plan.rating_cost(columns);
    let tops = SharedTops::<LANES>::new(tops, []);
    let next = AtomicUsize::new(0);

    let results = rayon::broadcast(|thread| {
        if thread.index() >= threads {
            return Ok(());
        }
        let mut circle = Circle::new(columns, scorer, &tops, plan.head)?;
        let chunks = std::iter::repeat_with(|| next.fetch_add(CHUNK, Relaxed));
        for anchor in chunks.flat_map(|first| first..first + CHUNK).take_while(|&anchor| anchor < rows.len()) {
            let row = rows.of(anchor);
            circle.gather(anchor, row);
            for member in 0..circle.members.len() {
                progress.check()?;
                circle.meet_earlier(member, anchor);
                circle.offer(member);
            }
            progress.advance(rating_cost * row.len() as u64)?;
        }
        Ok(())
    });
    results.into_iter().collect()
}

/// What a `Circle` takes at most. The anchor with the most records could have those with the most ratings.
pub fn thread_bytes<C: Cell, const SUMS: usize>(
    columns: &RecordColumns<C>,
    head: usize,
    rater_counts: &[u32],
) -> usize {
    let members = (columns.len() - head).min(rater_counts.iter().copied().max().unwrap_or(0) as usize);
    let member = size_of::<Member<C>>() + size_of::<Meeting<C, SUMS>>() + size_of::<u32>();
    // A vector may have grown to twice what it holds.
    2 * (members * member + columns.ratings(head..head + members) * size_of::<Link<C>>()) + size_of_val(rater_counts)
}

/// One of the anchor's records.
#[derive(Clone, Copy)]
struct Member<C> {
    rank: usize,
    /// Its score from the anchor.
    cell: C,
    /// Where its links end.
    end: usize,
    /// The floor of its list, when that was last seen.
    floor: Neighbor,
}

/// One of a member's other ratings, in a chain of all those by the same rater.
#[derive(Clone, Copy)]
struct Link<C> {
    rater: u32,
    member: u32,
    previous: u32,
    cell: C,
}

/// How an earlier member stands to the one in hand.
#[derive(Clone, Copy)]
enum Meeting<C: Cell, const SUMS: usize> {
    NotYet,
    /// They share a rater that comes before the anchor, so the pair is that one's to score.
    Elsewhere,
    Here([C::Total; SUMS]),
}

/// One thread's scratch space: the records of one anchor, and their other ratings.
struct Circle<'a, 'tops, C: Cell, M, const SUMS: usize, const LANES: usize> {
    columns: &'a RecordColumns<C>,
    scorer: &'a PairScorer<'a, C, M, SUMS>,
    tops: &'a SharedTops<'tops, LANES>,
    head: usize,
    members: Vec<Member<C>>,
    links: Vec<Link<C>>,
    /// The last link of each rater's chain.
    latest: Pages<u32>,
    meetings: Vec<Meeting<C, SUMS>>,
    /// The members that the one in hand has met.
    met: Vec<u32>,
}

impl<'a, 'tops, C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize> Circle<'a, 'tops, C, M, SUMS, LANES> {
    fn new(
        columns: &'a RecordColumns<C>,
        scorer: &'a PairScorer<C, M, SUMS>,
        tops: &'a SharedTops<'tops, LANES>,
        head: usize,
    ) -> Result<Self> {
        let mut latest = Pages::zeroed(columns.tiles.len() * columns.tile_raters)?;
        latest.fill(NONE);
        let (members, links, meetings, met) = Default::default();
        Ok(Self { columns, scorer, tops, head, members, links, latest, meetings, met })
    }

    /// Copies every column before it chains any, which lets their cache misses overlap.
    fn gather(&mut self, anchor: usize, row: &[Entry<C>]) {
        self.members.clear();
        self.links.clear();
        if row.len() < 2 {
            return;
        }
        self.columns.touch(row.iter().map(|entry| self.head + entry.index as usize));
        for (member, entry) in (0..).zip(row) {
            let rank = self.head + entry.index as usize;
            let others = self.columns.column(rank).filter(|&(rater, _)| rater != anchor);
            others
                .for_each(|(rater, cell)| self.links.push(Link { rater: rater as u32, member, previous: NONE, cell }));
            self.members.push(Member { rank, cell: entry.value, end: self.links.len(), floor: Neighbor::WORST });
        }

        let latest = &mut self.latest[..];
        for (link, number) in self.links.iter_mut().zip(0..) {
            link.previous = std::mem::replace(&mut latest[link.rater as usize], number);
        }
        self.links.iter().for_each(|link| latest[link.rater as usize] = NONE);
        self.meetings.resize(self.meetings.len().max(row.len()), Meeting::NotYet);
    }

    /// Adds terms in order of rater, as the other paths do, so that float sums come out the same.
    fn meet_earlier(&mut self, member: usize, anchor: usize) {
        let own = self.members[member];
        let start = member.checked_sub(1).map_or(0, |earlier| self.members[earlier].end);
        for link in &self.links[start..own.end] {
            let mut next = link.previous;
            while let Some(earlier) = self.links.get(next as usize) {
                let meeting = &mut self.meetings[earlier.member as usize];
                if matches!(meeting, Meeting::NotYet) {
                    self.met.push(earlier.member);
                    *meeting = if (link.rater as usize) < anchor {
                        Meeting::Elsewhere
                    } else {
                        let mut sums = Zeroable::zeroed();
                        add::<C, M, SUMS>(&mut sums, self.members[earlier.member as usize].cell, own.cell);
                        Meeting::Here(sums)
                    };
                }
                if let Meeting::Here(sums) = meeting {
                    add::<C, M, SUMS>(sums, earlier.cell, link.cell);
                }
                next = earlier.previous;
            }
        }
    }

    fn offer(&mut self, member: usize) {
        for other in self.met.drain(..).map(|other| other as usize) {
            let Meeting::Here(sums) = std::mem::replace(&mut self.meetings[other], Meeting::NotYet) else { continue };
            let score = self.scorer.score(self.members[member].rank, self.members[other].rank, sums);
            for (owner, neighbor) in [(member, other), (other, member)] {
                let neighbor = Neighbor::new(self.scorer.records[self.members[neighbor].rank].index, score);
                let owner = &mut self.members[owner];
                if neighbor > owner.floor {
                    owner.floor = self.tops.offer(owner.rank - self.head, neighbor);
                }
            }
        }
    }
}
