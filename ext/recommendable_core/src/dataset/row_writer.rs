//! Lays out a dataset from ratings that come in order of user and item.

use std::sync::Arc;

use super::duplicates::Duplicates;
use super::ratings::{Dataset, Pattern, Tally};
use super::score_column::{Halves, ScoreColumn};
use crate::keys::Keys;

pub struct RowWriter {
    users: Arc<Keys>,
    items: Arc<Keys>,
    starts: Vec<usize>,
    rated: Vec<u32>,
    scores: ScoreColumn,
    popularity: Vec<u32>,
}

impl RowWriter {
    pub fn new(users: &Arc<Keys>, items: &Arc<Keys>) -> Self {
        Self {
            users: users.clone(),
            items: items.clone(),
            starts: vec![0],
            rated: Vec::new(),
            scores: ScoreColumn::default(),
            popularity: vec![0; items.len()],
        }
    }

    #[inline]
    pub fn push(&mut self, item: u32, score: f64) {
        self.rated.push(item);
        self.scores.push(score);
        self.popularity[item as usize] += 1;
    }

    /// Takes items with their weights in steps, and keeps those above zero.
    #[inline]
    pub fn push_likes(&mut self, steps: impl ExactSizeIterator<Item = (u32, u8)>) {
        let ScoreColumn::Halves(scores) = &mut self.scores else { panic!("likes are not mixed with other scores") };
        let first = self.rated.len();
        let most = self.rated.len() + steps.len();
        self.rated.resize(most, 0);
        scores.resize(most, Halves(0));
        // Writing each and keeping some leaves no branch to mispredict.
        let mut end = first;
        for (item, steps) in steps {
            self.rated[end] = item;
            scores[end] = Halves(steps as i8);
            end += usize::from(steps > 0);
        }
        self.rated.truncate(end);
        scores.truncate(end);
        self.rated[first..].iter().for_each(|&item| self.popularity[item as usize] += 1);
    }

    pub fn end_user(&mut self) {
        self.starts.push(self.rated.len());
    }

    pub fn finish(self) -> Dataset {
        let Self { users, items, starts, rated, scores, popularity } = self;
        let units = vec![(); rated.len()];
        let pattern = Pattern::new((users.len(), items.len()), starts, rated, units);
        Dataset {
            tally: Tally { rows: pattern.nnz() as u64, ..Tally::default() },
            users,
            items,
            pattern,
            scores,
            timeline: None,
            popularity,
            duplicates: Duplicates::Last,
            unscored: Vec::new(),
            undecided: Vec::new(),
            blend: None,
        }
    }
}
