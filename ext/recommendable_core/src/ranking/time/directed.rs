//! Directed lists: what users pick after each item. They are ridge again, on pairs that are near in a user's order.
//!
//! ```text
//! K[i,j] = Σ 2^(−gap/4), wherever i comes 1 to 20 places before j
//! b[i]   = K[i,j] + 0.3 K[j,i]
//! ((K + Kᵀ)_PP + diag(2 n + 100)) w = b_P, for the P with the largest b[i] / √(n_i + 50)
//! ```
//!
//! K is never held whole. An item's row of it is added up from a bounded sample of the item's places, and only its
//! largest entries are kept. So the time is O(likes + items), and so is the memory.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Mutex;

use foldhash::quality::FixedState;
use rayon::prelude::*;

use crate::algebra::regression::{self, Triangle};
use crate::dataset::{Dataset, Scale, Side, UNKNOWN, keep_newest_of_each_item};
use crate::lists::{Neighbor, Top};
use crate::ranking::algorithms::ridge;
use crate::ranking::options::Options;
use crate::support::grouped::{Grouped, cut};
use crate::{Error, Progress, Result, Simd};

const WINDOW: usize = 20;
/// A pair counts half as much for each so many places between them.
const HALVING_GAP: f32 = 4.0;
/// What it says for j after i that i came after j.
const BACKWARD: f32 = 0.3;
const PREDICTORS: usize = 100;
/// Prefers predictors with more likes.
const SHRINKAGE: f32 = 50.0;
const LOADING: f32 = 2.0;
const REGULARIZATION: f32 = 100.0;

/// About so many of an item's places are looked at.
const MOST_PLACES: u32 = 5000;
/// So many entries of an item's row of K + Kᵀ are kept.
const MOST_LINKS: usize = 400;

const ITEMS_A_BLOCK: usize = 8192;
const PLACES_AT_A_TIME: usize = 32;

/// Stands between two users' likes.
const BREAK: u32 = u32::MAX;
const NONE: u32 = u32::MAX;

/// For each item, what it adds to others as one of a user's newest.
pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Vec<Vec<Neighbor>>> {
    let items = dataset.keys(Side::Items);
    let search = &options.item_similarity;
    let afford = |bytes| search.memory_limit.afford(bytes, format_args!("ordering {} ratings", dataset.len()));
    afford(
        8 * dataset.len()
            + (size_of::<Row>() + 32 + 16 * rayon::current_num_threads()) * items.len()
            + 4 * dataset.keys(Side::Users).len(),
    )?;

    let sequences = Sequences::new(dataset, &options.scale, progress)?;
    let places = sequences.sample_places(progress)?;
    progress.expect(2 * items.len() as u64);
    let counter = |_| Mutex::new(Counter::new(&sequences, search.min_overlap));
    let counters: Vec<_> = (0..rayon::current_num_threads()).map(counter).collect();
    let mut rows = Vec::with_capacity(items.len());
    // Most rows are far shorter than they could be, so room is asked for a block at a time.
    for first in (0..items.len()).step_by(ITEMS_A_BLOCK) {
        let block = first..items.len().min(first + ITEMS_A_BLOCK);
        afford(block.len() * (MOST_LINKS + PREDICTORS) * size_of::<Neighbor>())?;
        let row = |item: usize| {
            let thread = rayon::current_thread_index().unwrap_or(0);
            let mut counter = counters[thread].lock().expect("only its own thread takes a counter");
            progress.advance(1).map(|()| counter.row(item as u32, &places))
        };
        rows.extend(block.into_par_iter().map(row).collect::<Result<Vec<_>>>()?);
    }
    afford(rows.iter().map(|row| size_of::<Row>() + size_of_val(&row.predictors[..])).sum())?;
    drop(counters);
    let Sequences { counts, .. } = sequences;
    drop(places);

    let solver = || Solver::new(&rows, &counts, search.simd);
    let weights = |solver: &mut Solver, row: &Row| progress.advance(1).map(|()| solver.weights(&row.predictors));
    let toward = rows.par_iter().with_min_len(256).map_init(solver, weights).collect::<Result<Vec<_>>>()?;
    drop(rows);
    ridge::transpose(toward, &counts, items, options, progress)
}

/// Every user's liked items in order, end to end. An item comes once a user, so a pair's count is one of users.
struct Sequences {
    items: Vec<u32>,
    counts: Vec<u32>,
}

impl Sequences {
    fn new(dataset: &Dataset, scale: &Scale, progress: &Progress) -> Result<Self> {
        let mut items = Vec::new();
        let mut counts = vec![0; dataset.keys(Side::Items).len()];
        for user in 0..dataset.keys(Side::Users).len() as u32 {
            progress.check()?;
            let mut picks = dataset.picks(user, scale);
            picks.retain(|pick| pick.time > UNKNOWN);
            if dataset.has_repeats(user) {
                keep_newest_of_each_item(&mut picks);
            }
            picks.iter().for_each(|pick| counts[pick.item as usize] += 1);
            items.extend(picks.iter().map(|pick| pick.item).chain([BREAK]));
        }
        if u32::try_from(items.len()).is_err() {
            return Err(Error::Limit(format!("more than {} likes and users to put in order", u32::MAX)));
        }
        Ok(Self { items, counts })
    }

    /// Where each item is: everywhere for most, and for a popular one a sample that does not change from run to run.
    fn sample_places(&self, progress: &Progress) -> Result<Grouped<()>> {
        let is_drawn = |place: usize, count: u32| {
            count <= MOST_PLACES || (FixedState::default().hash_one(place) as u32) % count < MOST_PLACES
        };
        let sampled = |part: &Range<usize>| {
            let places = part.clone().map(|place| (self.items[place], place));
            places.filter(|&(item, place)| item != BREAK && is_drawn(place, self.counts[item as usize]))
        };
        Grouped::new(
            self.counts.len(),
            &cut(0..self.items.len(), Grouped::<()>::parts(), |_| 1),
            |part, counts| sampled(part).for_each(|(item, _)| counts[item as usize] += 1),
            |part, slots| {
                sampled(part).for_each(|(item, place)| slots.put(item, place as u32, ()));
                progress.check()
            },
        )
    }
}

/// What is kept of K for one item.
struct Row {
    /// P, each with its b.
    predictors: Vec<Neighbor>,
    /// K + Kᵀ with items that are more popular. Each pair is kept by its rarer item, which is sampled less.
    links: Vec<Neighbor>,
}

/// How another item stands to the one whose row is being added up.
#[derive(Clone, Copy, Default)]
struct Pair {
    before: f32,
    after: f32,
    users: u32,
}

/// One thread's scratch space for adding up rows.
struct Counter<'a> {
    sequences: &'a Sequences,
    min_overlap: u32,
    by_gap: Vec<f32>,
    pairs: Vec<Pair>,
    /// The items whose pairs are not empty are the first `len` of these.
    met: Vec<u32>,
    len: usize,
}

impl<'a> Counter<'a> {
    fn new(sequences: &'a Sequences, min_overlap: u32) -> Self {
        let by_gap = (1..=WINDOW).map(|gap| (-(gap as f32) / HALVING_GAP).exp2()).collect();
        let items = sequences.counts.len();
        Self { sequences, min_overlap, by_gap, pairs: vec![Pair::default(); items], met: vec![0; items + 1], len: 0 }
    }

    fn row(&mut self, item: u32, places: &Grouped<()>) -> Row {
        let Sequences { items, counts } = self.sequences;
        let places = places.group(item as usize);
        for places in places.chunks(PLACES_AT_A_TIME) {
            let places = places.iter().map(|place| place.index as usize);
            // Reading a little around each place first lets their cache misses overlap.
            let around = |place: usize| [place.saturating_sub(WINDOW), place, (place + WINDOW).min(items.len() - 1)];
            std::hint::black_box(places.clone().flat_map(around).fold(0, |any, place| any | items[place]));
            for place in places {
                self.count(items[..place].iter().rev(), |pair| &mut pair.before);
                self.count(items[place + 1..].iter(), |pair| &mut pair.after);
            }
        }

        let unsampled = counts[item as usize] as f32 / places.len().max(1) as f32;
        let target = |pair: Pair| unsampled * (pair.before + BACKWARD * pair.after);
        let popularity = |item: u32| (counts[item as usize], item);
        let shared = self.met[..self.len].iter().map(|&other| (other, self.pairs[other as usize]));
        let shared = shared.filter(|(_, pair)| pair.users >= self.min_overlap);

        let promise = |(other, pair): (u32, Pair)| {
            Neighbor::new(other, target(pair) / (counts[other as usize] as f32 + SHRINKAGE).sqrt())
        };
        let best = Top::new(PREDICTORS, 0.0).of(shared.clone().map(promise));
        let with_target = |other: &Neighbor| Neighbor::new(other.index(), target(self.pairs[other.index() as usize]));
        let predictors = best.iter().map(with_target).collect();

        let more_popular = shared.filter(|&(other, _)| popularity(other) > popularity(item));
        let link = |(other, pair): (u32, Pair)| Neighbor::new(other, unsampled * (pair.before + pair.after));
        let mut links = Top::new(MOST_LINKS, 0.0).of(more_popular.map(link));
        links.shrink_to_fit();

        self.met[..self.len].iter().for_each(|&other| self.pairs[other as usize] = Pair::default());
        self.len = 0;
        Row { predictors, links }
    }

    /// Adds the items on one `side` of a place, nearest first.
    #[inline]
    fn count<'b>(&mut self, side: impl Iterator<Item = &'b u32>, sum: impl Fn(&mut Pair) -> &mut f32) {
        let (pairs, met) = (&mut self.pairs[..], &mut self.met[..]);
        let mut len = self.len;
        for (&other, weight) in side.take_while(|&&other| other != BREAK).zip(&self.by_gap) {
            let pair = &mut pairs[other as usize];
            // Writing each and keeping some leaves no branch to mispredict.
            met[len] = other;
            len += usize::from(pair.users == 0);
            pair.users += 1;
            *sum(pair) += weight;
        }
        self.len = len;
    }
}

/// One thread's scratch space for regressions.
struct Solver<'a> {
    rows: &'a [Row],
    counts: &'a [u32],
    /// Where each item is among the predictors in hand.
    positions: Vec<u32>,
    triangle: Triangle,
    simd: Simd,
}

impl<'a> Solver<'a> {
    fn new(rows: &'a [Row], counts: &'a [u32], simd: Simd) -> Self {
        Self { rows, counts, positions: vec![NONE; rows.len()], triangle: Triangle::default(), simd }
    }

    fn weights(&mut self, predictors: &[Neighbor]) -> Vec<Neighbor> {
        let items = || predictors.iter().map(|predictor| predictor.index() as usize);
        items().zip(0..).for_each(|(item, position)| self.positions[item] = position);
        let mut matrix = self.triangle.rows(predictors.len());
        let mut among = [Neighbor::WORST; PREDICTORS + 1];
        for (position, item) in items().enumerate() {
            matrix[position][position] = LOADING * self.counts[item] as f32 + REGULARIZATION;
            let mut kept = 0;
            for &link in &self.rows[item].links {
                among[kept] = link;
                kept += usize::from(self.positions[link.index() as usize] != NONE);
            }
            for link in &among[..kept] {
                let other = self.positions[link.index() as usize] as usize;
                matrix[position.max(other)][position.min(other)] = link.score();
            }
        }
        items().for_each(|item| self.positions[item] = NONE);

        let target = predictors.iter().map(|predictor| predictor.score()).collect();
        let weights = regression::solve(&mut matrix, target, self.simd);
        items().zip(weights).map(|(item, weight)| Neighbor::new(item as u32, weight)).collect()
    }
}
