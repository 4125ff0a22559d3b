//! `:als`: a user's vector is solved for from their likes, and scores each item by a dot product.

use pulp::Scalar;

use crate::algebra::implicit_als::{Confidence, ImplicitAls};
use crate::algebra::least_squares::Problem;
use crate::algebra::rating_matrices::RatingMatrices;
use crate::algebra::vectors::dot;
use crate::dataset::Dataset;
use crate::lists::Neighbor;
use crate::ranking::list_source::ListSource;
use crate::ranking::options::Options;
use crate::ranking::scorer::{Assessment, Scorer, Taste};
use crate::support::grouped::Entry;
use crate::{Progress, Result};

pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<ImplicitAls> {
    let Options { scale, factors, iterations, .. } = *options;
    let search = &options.item_similarity;
    let weight_of_like = dataset.scores().map(|score| (scale.steps(score) > 0).then(|| scale.weight(score) as f32));
    let likes = RatingMatrices::new(dataset, weight_of_like, factors, search.memory_limit, progress)?;

    // On little data, strong regularization would shrink every vector to nothing.
    let derived = (0.15 * (likes.len() as f32).sqrt()).clamp(0.1, 40.0);
    let regularization = options.regularization.unwrap_or(derived);
    let problem = Confidence { gram: Vec::new(), regularization, boost: options.confidence };
    progress.expect(2 * iterations as u64);
    let mut model = ImplicitAls::alternate(&likes, problem, factors, iterations, search.simd, progress)?;

    // There are no pairs here, but an item with too few likes could be in none.
    model.items.clear_rows(&likes.item_counts(), search.min_overlap);
    Ok(model)
}

impl Scorer for ImplicitAls {
    fn assess<'a>(&'a self, taste: &'a Taste, _source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        Ok(Box::new(FoldIn { model: self, taste }))
    }
}

struct FoldIn<'a> {
    model: &'a ImplicitAls,
    taste: &'a Taste<'a>,
}

impl FoldIn<'_> {
    /// The user's vector, or with a `target` the solution for that instead. Dislikes are left out.
    fn solve(&self, target: Option<&[f32]>) -> Vec<f32> {
        let ImplicitAls { items, problem } = self.model;
        let likes = self.taste.weighted_items().filter(|&(_, weight)| weight > 0.0);
        let likes: Vec<_> = likes.map(|(index, value)| Entry { index, value }).collect();
        let mut vector = vec![0.0; items.width];
        items.fold_in(&mut vector, &likes, problem, target);
        vector
    }
}

impl Assessment for FoldIn<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        self.model.items.scores(&self.solve(None))
    }

    /// The score is vᵀA⁻¹ Σ b·vᵢ, which is a sum over the user's items i.
    fn shares(&self, item: u32) -> Vec<f32> {
        let ImplicitAls { items, problem } = self.model;
        let solved = self.solve(Some(items.row(item)));
        let share = |(own, weight): (u32, f32)| {
            if weight > 0.0 { problem.terms(weight).pull * dot(Scalar, items.row(own), &solved) } else { 0.0 }
        };
        self.taste.weighted_items().map(share).collect()
    }
}
