//! The ratings that factors are fitted to, a user at a time and an item at a time.

use std::ops::Range;

use rayon::prelude::*;

use crate::dataset::{Dataset, Side};
use crate::support::grouped::{Entry, Grouped, cut};
use crate::{MemoryLimit, Progress, Result};

/// What the rating at a position in a dataset is fitted as, or None if it is left out.
pub trait Values: Fn(usize) -> Option<f32> + Sync {}
impl<V: Fn(usize) -> Option<f32> + Sync> Values for V {}

/// Users' rows are read from the dataset, so only the items' take memory.
pub struct RatingMatrices<'a, V> {
    dataset: &'a Dataset,
    values: V,
    by_item: Grouped<f32>,
}

impl<'a, V: Values> RatingMatrices<'a, V> {
    /// Fails unless there is room for factors of `width` too.
    pub fn new(
        dataset: &'a Dataset,
        values: V,
        width: usize,
        memory_limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Self> {
        afford_factors(dataset, width, memory_limit)?;
        let users = 0..dataset.keys(Side::Users).len();
        let of_user = |user: usize| user_row(dataset, &values, user);
        let by_item = Grouped::new(
            dataset.keys(Side::Items).len(),
            &cut(users, Grouped::<f32>::parts(), |user| dataset.row(user as u32).len()),
            |users: &Range<usize>, counts| {
                users.clone().flat_map(of_user).for_each(|rating| counts[rating.index as usize] += 1)
            },
            |users, slots| {
                users.clone().try_for_each(|user| {
                    of_user(user).for_each(|rating| slots.put(rating.index, user as u32, rating.value));
                    progress.check()
                })
            },
        )?;
        Ok(Self { dataset, values, by_item })
    }

    /// The number of users or items.
    pub fn rows(&self, side: Side) -> usize {
        self.dataset.keys(side).len()
    }

    /// The number of ratings.
    pub fn len(&self) -> usize {
        self.by_item.span(0..self.by_item.len()).len()
    }

    /// The ratings of one user or item, which may be put in `scratch`.
    #[inline]
    pub fn row<'r>(&'r self, side: Side, row: usize, scratch: &'r mut Vec<Entry<f32>>) -> &'r [Entry<f32>] {
        if side == Side::Items {
            return self.by_item.group(row);
        }
        scratch.clear();
        scratch.extend(user_row(self.dataset, &self.values, row));
        scratch
    }

    /// The number of ratings of each item.
    pub fn item_counts(&self) -> Vec<u32> {
        (0..self.by_item.len()).map(|item| self.by_item.group(item).len() as u32).collect()
    }

    /// The mean number of ratings of the users or items that have any.
    pub fn average_row(&self, side: Side) -> f32 {
        let has_any = |&row: &usize| match side {
            Side::Users => user_row(self.dataset, &self.values, row).next().is_some(),
            Side::Items => !self.by_item.group(row).is_empty(),
        };
        let filled = (0..self.rows(side)).into_par_iter().filter(has_any).count();
        self.len().max(1) as f32 / filled.max(1) as f32
    }
}

pub fn afford_factors(dataset: &Dataset, width: usize, memory_limit: MemoryLimit) -> Result<()> {
    let users = dataset.keys(Side::Users).len();
    let items = dataset.keys(Side::Items).len();
    let fitting = Grouped::<f32>::bytes(items, dataset.len()) + 4 * width * (users + items) + width * items;
    // A model is copied twice on its way to the store.
    let storing = 3 * 4 * width * items;
    memory_limit.afford(fitting.max(storing), format_args!("fitting {width} factors"))
}

#[inline]
fn user_row(dataset: &Dataset, values: &impl Values, user: usize) -> impl Iterator<Item = Entry<f32>> {
    let rating = |position: usize| Some(Entry { index: dataset.rated_items()[position], value: values(position)? });
    dataset.row(user as u32).filter_map(rating)
}
