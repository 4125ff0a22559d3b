//! `:user_knn`: what the users nearest to this one like.
//!
//! The nearest are found when asked, by the cosine of preferences, so a new user has them too. It keeps each
//! item's raters and each user's likes.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::item_lists::share;
use crate::dataset::{Dataset, Side};
use crate::keys::Keys;
use crate::lists::{Neighbor, Top, sum_by_index};
use crate::ranking::list_source::{FittedLists, ListKind, ListSource};
use crate::ranking::options::Options;
use crate::ranking::scorer::{Assessment, Scorer, Taste};
use crate::{Progress, Result};

/// The longest list of either kind, which bounds the cost of a read.
const LONGEST: usize = 1000;

pub struct UserKnn {
    pub users: Arc<Keys>,
    pub neighbors: usize,
    pub min_overlap: u32,
    /// The fewest of the nearest users who can make an item known.
    pub min_votes: u32,
}

impl UserKnn {
    pub fn fit(dataset: &Dataset, options: &Options, lists: &mut FittedLists, progress: &Progress) -> Result<Self> {
        let users = dataset.keys(Side::Users).clone();
        let items = dataset.keys(Side::Items).len();
        let counts = [Side::Users, Side::Items].into_iter().flat_map(|side| dataset.counts(side));
        let bytes = counts.map(|count| 2 * size_of::<Top>() + Top::new(LONGEST, 0.0).most_bytes(count as usize)).sum();
        options.item_similarity.memory_limit.afford(bytes, format_args!("listing {} ratings", dataset.len()))?;
        let mut raters = vec![Top::new(LONGEST, 0.0); items];
        let mut likes = vec![Top::new(LONGEST, 0.0); users.len()];
        progress.expect(users.len() as u64);
        for (user, likes) in (0..).zip(&mut likes) {
            let weights = || dataset.ratings(user).map(|(item, score)| (item, options.scale.weight(score) as f32));
            let norm = weights().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            for (item, weight) in weights().filter(|&(_, weight)| weight > 0.0) {
                raters[item as usize].offer(Neighbor::new(user, weight / norm));
                likes.offer(Neighbor::new(item, weight));
            }
            progress.advance(1)?;
        }

        let sorted = |tops: Vec<Top>| tops.into_par_iter().map(Top::into_sorted).collect();
        lists.add(ListKind::Raters, users.len(), sorted(raters));
        lists.add(ListKind::Likes, items, sorted(likes));
        let min_overlap = options.item_similarity.min_overlap;
        Ok(Self { users, neighbors: options.user_neighbors, min_overlap, min_votes: min_overlap })
    }

    fn nearest(&self, taste: &Taste, raters: &[Cow<[Neighbor]>]) -> Vec<Neighbor> {
        let entries = || {
            let weighted = raters.iter().zip(unit_weights(taste));
            weighted.flat_map(|(list, weight)| list.iter().map(move |&rater| (rater, weight)))
        };
        let mut barred: HashSet<u32> = taste.user.and_then(|user| self.users.index(user)).into_iter().collect();
        if self.min_overlap > 1 {
            let overlaps = sum_by_index(LONGEST, entries().map(|(rater, _)| (rater.index(), 1.0)));
            let too_small = overlaps.iter().filter(|overlap| overlap.score() < self.min_overlap as f32);
            barred.extend(too_small.map(|overlap| overlap.index()));
        }

        let cosines = sum_by_index(LONGEST, entries().map(|(rater, weight)| (rater.index(), share(weight, rater))));
        Top::new(self.neighbors, 0.0).of_those(&cosines, |user| !barred.contains(&user))
    }
}

impl Scorer for UserKnn {
    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        let raters = source.fetch(ListKind::Raters, &taste.items)?;
        let nearest = self.nearest(taste, &raters);
        let users = nearest.iter().map(|user| user.index()).collect_vec();
        let likes = source.fetch(ListKind::Likes, &users)?;
        Ok(Box::new(Votes { taste, raters, nearest, likes, min_votes: self.min_votes as usize }))
    }
}

struct Votes<'a> {
    taste: &'a Taste<'a>,
    /// For each of the taste's items.
    raters: Vec<Cow<'a, [Neighbor]>>,
    nearest: Vec<Neighbor>,
    /// For each of the nearest users.
    likes: Vec<Cow<'a, [Neighbor]>>,
    min_votes: usize,
}

impl Votes<'_> {
    /// How much a user likes an item, if they are among the nearest.
    fn vote(&self, user: u32, item: u32) -> Option<f32> {
        let position = self.nearest.iter().position(|near| near.index() == user)?;
        let like = self.likes[position].iter().find(|like| like.index() == item)?;
        Some(like.score())
    }
}

impl Assessment for Votes<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        let by_user = self.likes.iter().zip(&self.nearest);
        let terms =
            by_user.flat_map(|(list, user)| list.iter().map(|like| (like.index(), user.score() * like.score())));
        let votes = self.likes.iter().flat_map(|list| list.iter().map(|like| like.index())).counts();
        let mut scores = sum_by_index(LONGEST, terms);
        scores.retain(|item| votes[&item.index()] >= self.min_votes);
        scores
    }

    /// A neighbor's vote is split among the items that made them a neighbor.
    fn shares(&self, item: u32) -> Vec<f32> {
        let votes = self.nearest.iter().filter_map(|user| self.vote(user.index(), item));
        if votes.count() < self.min_votes {
            return Vec::new();
        }
        let through = |(raters, weight): (&Cow<[Neighbor]>, f32)| {
            let part = |&rater: &Neighbor| Some(share(weight, rater) * self.vote(rater.index(), item)?);
            raters.iter().filter_map(part).sum::<f32>()
        };
        self.raters.iter().zip(unit_weights(self.taste)).map(through).collect()
    }
}

fn unit_weights(taste: &Taste) -> impl Iterator<Item = f32> {
    let norm = taste.weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
    taste.weights.iter().map(move |weight| weight / norm)
}
