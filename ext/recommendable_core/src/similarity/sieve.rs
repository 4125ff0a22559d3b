//! Spares the dense path from reading the empty rows of a panel that is too large for the cache.

use fixedbitset::FixedBitSet;

use super::cell::Cell;
use crate::support::grouped::Entry;

pub struct Sieve<C> {
    /// The raters whose rows have a score. None where all rows are quick to read.
    filled: Option<FixedBitSet>,
    sifted: Vec<Entry<C>>,
}

impl<C: Cell> Sieve<C> {
    pub fn new(raters: usize, is_needed: bool) -> Self {
        Self { filled: is_needed.then(|| FixedBitSet::with_capacity(raters)), sifted: Vec::new() }
    }

    /// Takes all that the panel now holds.
    pub fn set(&mut self, panel: &[Entry<C>]) {
        if let Some(filled) = &mut self.filled {
            filled.clear();
            panel.iter().for_each(|entry| filled.insert(entry.index as usize));
        }
    }

    /// The entries of a `segment` that can add anything.
    #[inline(always)]
    pub fn sift<'a>(&'a mut self, segment: &'a [Entry<C>]) -> &'a [Entry<C>] {
        let Some(filled) = &self.filled else { return segment };
        self.sifted.resize(self.sifted.len().max(segment.len()), bytemuck::Zeroable::zeroed());
        // Writing each and keeping some leaves no branch to mispredict.
        let mut kept = 0;
        for &entry in segment {
            self.sifted[kept] = entry;
            kept += usize::from(filled.contains(entry.index as usize));
        }
        &self.sifted[..kept]
    }
}
