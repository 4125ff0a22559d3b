//! The sums of popular records with all less popular ones, kept as they fall out of the dense path.

use crate::Result;
use crate::support::pages::Pages;

/// A row for each record, with its first sum with each popular record up to itself. Readers want many entries of a few
/// rows, so each row lies in one piece.
pub struct Kept<const LANES: usize> {
    /// How many blocks of records count as popular.
    blocks: usize,
    /// Where each block's rows start, and where the last one's end.
    starts: Vec<usize>,
    sums: Pages<[f32; LANES]>,
}

impl<const LANES: usize> Kept<LANES> {
    pub fn new(records: usize, popular: usize) -> Result<Self> {
        let blocks = popular / LANES;
        let mut starts = vec![0];
        for block in 0..records.div_ceil(LANES) {
            starts.push(starts[block] + LANES * blocks.min(block + 1));
        }
        let sums = Pages::zeroed(starts[starts.len() - 1])?;
        Ok(Self { blocks, starts, sums })
    }

    /// How many of the first records are popular.
    pub fn popular(&self) -> usize {
        self.blocks * LANES
    }

    /// By the rank of the other record.
    pub fn row(&self, rank: usize) -> &[f32] {
        let rows = &self.sums[self.starts[rank / LANES]..self.starts[rank / LANES + 1]];
        let width = rows.len() / LANES;
        rows[rank % LANES * width..][..width].as_flattened()
    }

    /// The rows of each block, for threads to fill in.
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = KeptRows<'_, LANES>> {
        let mut rest = &mut self.sums[..];
        let take = move |ends: &[usize]| rest.split_off_mut(..ends[1] - ends[0]).expect("starts ascend");
        self.starts.windows(2).map(take).map(|sums| KeptRows { sums })
    }
}

/// The rows of one block of records. The default keeps nothing.
#[derive(Default)]
pub struct KeptRows<'a, const LANES: usize> {
    sums: &'a mut [[f32; LANES]],
}

impl<const LANES: usize> KeptRows<'_, LANES> {
    /// The place for a record's sums with the block that starts at `first`, if those are kept.
    #[inline(always)]
    pub fn place(&mut self, rank: usize, first: usize) -> Option<&mut [f32; LANES]> {
        let width = self.sums.len() / LANES;
        self.sums[rank % LANES * width..][..width].get_mut(first / LANES)
    }
}
