//! Ratings grouped by one of their two sides, through a parallel counting sort.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::error::Result;
use super::pages::Pages;

/// A rating within its group. Packed, so that a one-byte score makes five bytes and a write touches one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Entry<T> {
    pub index: u32,
    pub value: T,
}

pub struct Grouped<T> {
    starts: Pages<u32>,
    entries: Pages<Entry<T>>,
}

/// The free places that one part of the input may fill, for each group.
pub struct Slots<'a, T> {
    by_group: Vec<std::slice::IterMut<'a, Entry<T>>>,
}

impl<T> Slots<'_, T> {
    #[inline(always)]
    pub fn put(&mut self, group: u32, index: u32, value: T) {
        *self.by_group[group as usize].next().expect("every entry was counted") = Entry { index, value };
    }
}

/// Each part of the input costs 20 bytes a group, and a few parts already fill the memory bus.
const MOST_PARTS: usize = 4;

impl<T: Pod + Send + Sync> Grouped<T> {
    /// Into how many parts the input is best cut.
    pub fn parts() -> usize {
        rayon::current_num_threads().min(MOST_PARTS)
    }

    /// The most that `new` allocates.
    pub fn bytes(groups: usize, entries: usize) -> usize {
        (4 + 20 * Self::parts()) * groups + entries * size_of::<Entry<T>>()
    }

    /// Sorts input that comes in `parts`, each of which is first counted and then filled in. A group keeps the order
    /// of the input. O(entries + groups × parts).
    pub fn new<P: Sync>(
        groups: usize,
        parts: &[P],
        count: impl Fn(&P, &mut [u32]) + Sync,
        fill: impl Fn(&P, &mut Slots<T>) -> Result<()> + Sync,
    ) -> Result<Self> {
        let mut counts = vec![vec![0; groups]; parts.len()];
        parts.par_iter().zip(&mut counts).for_each(|(part, counts)| count(part, counts));

        let mut starts = Pages::zeroed(groups + 1)?;
        for group in 0..groups {
            starts[group + 1] = starts[group] + counts.iter().map(|part| part[group]).sum::<u32>();
        }

        let mut entries = Pages::zeroed(starts[groups] as usize)?;
        let mut free = &mut entries[..];
        let mut slots: Vec<_> = parts.iter().map(|_| Slots { by_group: Vec::with_capacity(groups) }).collect();
        for group in 0..groups {
            for (slots, counts) in slots.iter_mut().zip(&counts) {
                let places = free.split_off_mut(..counts[group] as usize).expect("counted above");
                slots.by_group.push(places.iter_mut());
            }
        }
        parts.par_iter().zip(slots).try_for_each(|(part, mut slots)| fill(part, &mut slots))?;
        Ok(Self { starts, entries })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Entry<T>] {
        self.span(group..group + 1)
    }

    /// The entries of several groups, back to back.
    #[inline(always)]
    pub fn span(&self, groups: Range<usize>) -> &[Entry<T>] {
        &self.entries[self.starts[groups.start] as usize..self.starts[groups.end] as usize]
    }

    pub fn groups_mut(&mut self) -> Vec<&mut [Entry<T>]> {
        let mut rest = &mut self.entries[..];
        self.starts
            .windows(2)
            .map(|ends| rest.split_off_mut(..(ends[1] - ends[0]) as usize).expect("starts ascend"))
            .collect()
    }
}

/// Reads a little of each of some `groups` that are about to be walked, so that their cache misses overlap.
#[inline(always)]
pub fn touch<'a, T: 'a>(groups: impl Iterator<Item = &'a [Entry<T>]>) {
    let filled = groups.filter(|group| !group.is_empty());
    let read = filled.map(|group| group[0].index | group[group.len() / 2].index | group[group.len() - 1].index);
    std::hint::black_box(read.fold(0, |any, index| any | index));
}

/// Cuts `range` into at most `parts` runs of about equal total `weight`.
pub fn cut(range: Range<usize>, parts: usize, weight: impl Fn(usize) -> usize) -> Vec<Range<usize>> {
    let share = range.clone().map(&weight).sum::<usize>() / parts + 1;
    let mut runs = Vec::new();
    let mut start = range.start;
    let mut carried = 0;
    for position in range.clone() {
        carried += weight(position);
        if carried >= share || position + 1 == range.end {
            runs.push(start..position + 1);
            start = position + 1;
            carried = 0;
        }
    }
    runs
}
