//! `:user_knn`: what the users nearest to this one like.
//!
//! The nearest are found when asked, by the cosine of preferences, so a new user has them too. The first shelf holds
//! each item's raters, and the second each user's likes.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use super::item_lists::share;
use super::options::Options;
use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::dataset::{Dataset, Side};
use crate::keys::Keys;
use crate::lists::{Lists, Neighbor, Top, sum_by_index};
use crate::{Progress, Result};

/// The longest list on either shelf, which bounds the cost of a read.
const LONGEST: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct UserKnn {
    users: Arc<Keys>,
    neighbors: usize,
    min_overlap: u32,
    /// The fewest of the nearest users who can make an item known.
    min_votes: u32,
}

/// Format 1 asked for no number of votes.
pub fn from_format_1<'a, D: Deserializer<'a>>(stored: D) -> std::result::Result<UserKnn, D::Error> {
    let (users, neighbors, min_overlap) = Deserialize::deserialize(stored)?;
    Ok(UserKnn { users, neighbors, min_overlap, min_votes: 1 })
}

impl UserKnn {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<(Self, [Lists; 2])> {
        let (users, items) = (dataset.keys(Side::Users).clone(), dataset.keys(Side::Items).len());
        let mut raters = vec![Top::new(LONGEST, 0.0); items];
        let mut likes = vec![Top::new(LONGEST, 0.0); users.len()];
        progress.expect(users.len() as u64);
        for (user, likes) in (0..).zip(&mut likes) {
            let weights = || dataset.ratings(user).map(|(item, score)| (item, options.scale.weight(score) as f32));
            let norm = weights().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            weights().filter(|&(_, weight)| weight > 0.0).for_each(|(item, weight)| {
                raters[item as usize].offer(Neighbor::new(user, weight / norm));
                likes.offer(Neighbor::new(item, weight));
            });
            progress.advance(1)?;
        }

        let lists =
            |members, tops: Vec<Top>| Lists::by_index(members, tops.into_par_iter().map(Top::into_sorted).collect());
        let shelves = [lists(users.len(), raters), lists(items, likes)];
        let min_overlap = options.item_similarity.min_overlap;
        Ok((Self { users, neighbors: options.user_neighbors, min_overlap, min_votes: min_overlap }, shelves))
    }

    fn nearest(&self, taste: &Taste, raters: &[Cow<[Neighbor]>]) -> Vec<Neighbor> {
        let entries = || {
            raters
                .iter()
                .zip(unit_weights(taste))
                .flat_map(|(list, weight)| list.iter().map(move |&rater| (rater, weight)))
        };
        let mut barred: HashSet<u32> = taste.user.and_then(|user| self.users.index(user)).into_iter().collect();
        if self.min_overlap > 1 {
            let overlaps = sum_by_index(LONGEST, entries().map(|(rater, _)| (rater.index(), 1.0)));
            barred.extend(
                overlaps.iter().filter(|overlap| overlap.score() < self.min_overlap as f32).map(|rater| rater.index()),
            );
        }

        let mut top = Top::new(self.neighbors, 0.0);
        let cosines = sum_by_index(LONGEST, entries().map(|(rater, weight)| (rater.index(), share(weight, rater))));
        cosines.into_iter().filter(|rater| !barred.contains(&rater.index())).for_each(|rater| top.offer(rater));
        top.into_sorted()
    }
}

impl Scorer for UserKnn {
    fn scores(&self, taste: &Taste, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        let nearest = self.nearest(taste, &shelf.fetch(0, &taste.items)?);
        let likes = shelf.fetch(1, &indices(&nearest))?;
        let terms = likes
            .iter()
            .zip(&nearest)
            .flat_map(|(list, user)| list.iter().map(|like| (like.index(), user.score() * like.score())));
        let votes = likes.iter().flat_map(|list| list.iter().map(|like| like.index())).counts();
        let mut scores = sum_by_index(LONGEST, terms);
        scores.retain(|item| votes[&item.index()] >= self.min_votes as usize);
        Ok(scores)
    }

    /// A neighbor's vote is split among the items that made them a neighbor.
    fn shares(&self, taste: &Taste, item: u32, shelf: &dyn Shelf) -> Result<Vec<f32>> {
        let raters = shelf.fetch(0, &taste.items)?;
        let nearest = indices(&self.nearest(taste, &raters));
        let likes = shelf.fetch(1, &nearest)?;
        let vote =
            |user| likes[nearest.iter().position(|&near| near == user)?].iter().find(|like| like.index() == item);

        if nearest.iter().filter_map(|&user| vote(user)).count() < self.min_votes as usize {
            return Ok(Vec::new());
        }
        let through = |(list, weight): (&Cow<[Neighbor]>, f32)| {
            list.iter().filter_map(|&rater| Some(share(weight, rater) * vote(rater.index())?.score())).sum::<f32>()
        };
        Ok(raters.iter().zip(unit_weights(taste)).map(through).collect())
    }
}

fn unit_weights(taste: &Taste) -> impl Iterator<Item = f32> {
    let norm = taste.weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
    taste.weights.iter().map(move |weight| weight / norm)
}

fn indices(neighbors: &[Neighbor]) -> Vec<u32> {
    neighbors.iter().map(|neighbor| neighbor.index()).collect()
}
