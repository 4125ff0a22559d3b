//! The ratings that factors are fitted to, as sparse matrices.

use sprs::CsMatI;

use crate::dataset::{Dataset, Side};
use crate::{MemoryLimit, Progress, Result};

pub type RatingMatrix = CsMatI<f32, u32, usize>;

/// The same ratings twice, with a row for each user and with a row for each item.
pub struct RatingMatrices {
    pub by_user: RatingMatrix,
    pub by_item: RatingMatrix,
}

impl RatingMatrices {
    /// The ratings for which `value` gives something, if there is room for factors of `width` too.
    pub fn new(
        dataset: &Dataset,
        width: usize,
        value: impl Fn(f64) -> Option<f32>,
        memory_limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Self> {
        let users = dataset.keys(Side::Users).len();
        let items = dataset.keys(Side::Items).len();
        Self::afford(dataset, width, memory_limit)?;

        let mut starts = vec![0];
        let mut rated = Vec::with_capacity(dataset.len());
        let mut values = Vec::with_capacity(dataset.len());
        for user in 0..users as u32 {
            progress.check()?;
            for (item, score) in dataset.ratings(user) {
                if let Some(value) = value(score) {
                    rated.push(item);
                    values.push(value);
                }
            }
            starts.push(rated.len());
        }
        let by_user = RatingMatrix::new((users, items), starts, rated, values);
        let by_item = by_user.to_other_storage().transpose_into();
        Ok(Self { by_user, by_item })
    }

    pub fn afford(dataset: &Dataset, width: usize, memory_limit: MemoryLimit) -> Result<()> {
        let users = dataset.keys(Side::Users).len();
        let items = dataset.keys(Side::Items).len();
        let fitting = 16 * dataset.len() + (4 * width + 24) * (users + items) + width * items;
        // A model is copied twice on its way to the store.
        let storing = 3 * 4 * width * items;
        memory_limit.afford(fitting.max(storing), format_args!("fitting {width} factors"))
    }

    /// The number of ratings of each item.
    pub fn item_counts(&self) -> Vec<u32> {
        self.by_item.outer_iterator().map(|row| row.nnz() as u32).collect()
    }
}
