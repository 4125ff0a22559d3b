//! `:ridge`: each item is predicted from its nearest neighbors by a regression of its own.
//!
//! For item j with neighbors S, solve (G_SS + λI + p·diag(G_SS)) w = G_Sj. Unlike a sum of similarities, this gives
//! ten near-identical neighbors the say of one. It is EASE (Steck, 2019) made local, so it is linear in the catalog.

use rayon::prelude::*;

use crate::Simd;
use crate::algebra::regression::{self, Triangle};
use crate::dataset::{Dataset, Side};
use crate::keys::Keys;
use crate::lists::{Neighbor, sort_best_first};
use crate::ranking::options::Options;
use crate::similarity::{self, Gram};
use crate::support::grouped::{Entry, Grouped, cut};
use crate::{Progress, Result};

/// The p above, which regularizes popular items as much as λ does rare ones.
const LOADING: f32 = 1.5;
/// An item's few ratings cannot tell many weights apart, so it gets at most this many predictors for each.
const PREDICTORS_A_RATING: usize = 8;
/// Prefers predictors that share more than one user.
const SHRINKAGE: f64 = 2.0;
const NEAREST: usize = 20;

/// Each item's weights toward other items: the largest by size.
pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Vec<Vec<Neighbor>>> {
    // Two items have nothing in common for having been disliked by the same person.
    let steps = dataset.scores().map(|score| options.scale.steps(score));
    let copy = dataset.len() * (4 + dataset.scores().width()) + 16 * dataset.keys(Side::Users).len();
    options.item_similarity.memory_limit.afford(copy, format_args!("weighing {} ratings", dataset.len()))?;
    let likes = dataset.filter(|position| steps(position) > 0, progress)?;
    let counts = likes.counts(Side::Items);
    let density = density(&counts);
    let predictors = options.predictors.unwrap_or((200.0 + 100.0 * density) as usize);
    let regularization = options.regularization.unwrap_or(10.0 + 10.0 * density);

    let search = similarity::Options {
        neighbors: predictors,
        shrinkage: SHRINKAGE,
        min_score: 0.0,
        eligible: None,
        ..options.item_similarity.clone()
    };
    let (gram, neighbors) = Gram::new(likes, &options.scale, PREDICTORS_A_RATING, &search, progress)?;
    let mut lists = neighbors.into_neighbors();

    progress.expect(lists.len() as u64);
    // Items with a neighbor in common read much the same entries of G, which then stay in cache.
    let mut tasks: Vec<_> = lists.iter_mut().enumerate().collect();
    tasks.par_sort_by_cached_key(|(_, list)| best_known(list, &counts));
    tasks.into_par_iter().with_min_len(256).try_for_each_init(
        || Solver {
            gram: gram.reader(),
            triangle: Triangle::default(),
            regularization: regularization * gram.scale,
            simd: search.simd,
        },
        |solver, (item, list)| {
            *list = solver.weights(item as u32, list);
            progress.advance(1)
        },
    )?;
    drop(gram);

    transpose(lists, &counts, dataset.keys(Side::Items), options, progress)
}

/// The one with the most likes among an item's nearest neighbors.
fn best_known(neighbors: &[Neighbor], counts: &[u32]) -> Option<u32> {
    let nearest = neighbors.iter().take(NEAREST).map(|neighbor| neighbor.index());
    nearest.max_by_key(|&item| counts[item as usize])
}

/// Goes from 0 to 1 as the average item goes from 20 likes to 200. More likes support more predictors and a larger λ.
fn density(counts: &[u32]) -> f32 {
    let rated = counts.iter().filter(|&&count| count > 0).count().max(1);
    let average = counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f32 / rated as f32;
    (average / 20.0).log10().clamp(0.0, 1.0)
}

/// One thread's scratch space.
struct Solver<'a> {
    gram: similarity::GramReader<'a>,
    triangle: Triangle,
    regularization: f32,
    simd: Simd,
}

impl Solver<'_> {
    fn weights(&mut self, item: u32, neighbors: &[Neighbor]) -> Vec<Neighbor> {
        if neighbors.is_empty() {
            return Vec::new();
        }
        // The item joins its neighbors, to get G_Sj in the same reading, and its own weight is held at zero.
        let mut items: Vec<_> = neighbors.iter().map(|neighbor| neighbor.index()).chain([item]).collect();
        let mut rows = self.triangle.rows(items.len());
        self.gram.read(&mut items, &mut rows);

        let own = items.iter().position(|&other| other == item).expect("added above");
        let mut target = vec![0.0; items.len()];
        for position in (0..items.len()).filter(|&position| position != own) {
            target[position] = rows[position.max(own)][position.min(own)];
            rows[position][position] = self.regularization + (1.0 + LOADING) * rows[position][position];
        }
        rows[own][own] = f32::INFINITY;

        let weights = regression::solve(&mut rows, target, self.simd);
        let others = items.into_iter().zip(weights).filter(|&(other, _)| other != item);
        others.map(|(other, weight)| Neighbor::new(other, weight)).collect()
    }
}

/// Weights are found toward an item, and served from one. `counts` has the likes of each of the `items`.
pub fn transpose(
    toward: Vec<Vec<Neighbor>>,
    counts: &[u32],
    items: &Keys,
    options: &Options,
    progress: &Progress,
) -> Result<Vec<Vec<Neighbor>>> {
    let lean = |from: usize, to: u32| (counts[to as usize] as f32 / counts[from] as f32).powf(options.popularity);
    let largest = similarity::Options { min_score: f64::NEG_INFINITY, ..options.item_similarity.clone() }.top(items);
    let weights: usize = toward.iter().map(Vec::len).sum();
    let afford = |bytes| options.item_similarity.memory_limit.afford(bytes, format_args!("sorting {weights} weights"));
    afford(Grouped::<f32>::bytes(toward.len(), weights))?;
    let from = Grouped::new(
        toward.len(),
        &cut(0..toward.len(), Grouped::<f32>::parts(), |item| toward[item].len()),
        |items, counts| toward[items.clone()].iter().flatten().for_each(|source| counts[source.index() as usize] += 1),
        |items, slots| {
            items.clone().try_for_each(|item| {
                toward[item].iter().for_each(|source| slots.put(source.index(), item as u32, source.score()));
                progress.check()
            })
        },
    )?;
    drop(toward);
    afford((0..from.len()).map(|item| size_of::<Vec<()>>() + largest.most_bytes(from.group(item).len())).sum())?;

    let list = |item| {
        let targets = from.group(item);
        let weight = |to: &Entry<f32>| to.value * lean(item, to.index);
        let sizes = largest.of(targets.iter().map(|to| Neighbor::new(to.index, weight(to).abs())));
        // Targets ascend by index, which is how each size gets its sign back.
        let signed = |size: Neighbor| {
            let to = targets[targets.partition_point(|to| to.index < size.index())];
            Neighbor::new(size.index(), size.score().copysign(to.value))
        };
        let mut list: Vec<_> = sizes.iter().copied().map(signed).collect();
        sort_best_first(&mut list);
        progress.check().map(|()| list)
    };
    (0..from.len()).into_par_iter().map(list).collect()
}
