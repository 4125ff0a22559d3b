//! Lays out a dataset from ratings that come in order of user and item.

use std::sync::Arc;

use super::{Dataset, Pattern, Scores, Tally};
use crate::keys::Keys;

pub struct Rows {
    users: Arc<Keys>,
    items: Arc<Keys>,
    starts: Vec<usize>,
    rated: Vec<u32>,
    scores: Scores,
    times: Vec<f64>,
    popularity: Vec<u32>,
}

impl Rows {
    pub fn new(users: &Arc<Keys>, items: &Arc<Keys>) -> Self {
        Self {
            users: users.clone(),
            items: items.clone(),
            starts: vec![0],
            rated: Vec::new(),
            scores: Scores::default(),
            times: Vec::new(),
            popularity: vec![0; items.len()],
        }
    }

    /// Either every rating has a time, or none.
    #[inline]
    pub fn push(&mut self, item: u32, score: f64, time: Option<f64>) {
        self.rated.push(item);
        self.scores.push(score);
        self.times.extend(time);
        self.popularity[item as usize] += 1;
    }

    pub fn end_user(&mut self) {
        self.starts.push(self.rated.len());
    }

    pub fn finish(self) -> Dataset {
        let Self { users, items, starts, rated, scores, times, popularity } = self;
        let units = vec![(); rated.len()];
        let pattern = Pattern::new((users.len(), items.len()), starts, rated, units);
        let (unscored, undecided, tally) = (Vec::new(), Vec::new(), Tally::default());
        Dataset { users, items, pattern, scores, times, unscored, popularity, tally, undecided, blend: None }
    }
}
