//! The entry of a list, and sums of such entries.

use foldhash::HashMap;

/// A record and its score in one integer, so that a single comparison ranks by score and then by key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbor(u64);

impl Neighbor {
    /// Ranks below every other.
    pub(crate) const WORST: Self = Self(0);

    #[inline(always)]
    pub fn new(index: u32, score: f32) -> Self {
        // Flipping the sign bit, and for negatives every bit, makes floats sort as integers. Adding 0 drops −0.
        let bits = (score + 0.0).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(ordered) << 32 | u64::from(!index))
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        !(self.0 as u32)
    }

    #[inline(always)]
    pub fn score(self) -> f32 {
        let ordered = (self.0 >> 32) as u32;
        f32::from_bits(ordered ^ ((!ordered as i32 >> 31) as u32 | 1 << 31))
    }
}

pub fn sort_best_first(list: &mut [Neighbor]) {
    list.sort_unstable_by(|a, b| b.cmp(a));
}

/// Adds up terms by index, and returns the sums in no order.
pub fn sum_by_index(capacity: usize, terms: impl Iterator<Item = (u32, f32)>) -> Vec<Neighbor> {
    let mut sums = HashMap::<u32, f32>::with_capacity_and_hasher(capacity, Default::default());
    terms.for_each(|(index, term)| *sums.entry(index).or_default() += term);
    sums.into_iter().map(|(index, sum)| Neighbor::new(index, sum)).collect()
}

/// The same in an array, which is several times as quick where the indices are few for their terms. All are below `end`.
pub fn sum_in_array(end: usize, terms: impl Iterator<Item = (u32, f32)>) -> Vec<Neighbor> {
    // This marks an index with no terms. Adding 0 to a term drops −0, so no sum can come to that.
    const UNTOUCHED: f32 = -0.0;
    let mut sums = vec![UNTOUCHED; end];
    terms.for_each(|(index, term)| sums[index as usize] += term + 0.0);

    // Writing every index, and moving on only from those with terms, leaves no branch to mispredict.
    let mut touched = vec![0; end];
    let mut count = 0;
    for (index, sum) in (0..).zip(&sums) {
        touched[count] = index;
        count += usize::from(sum.to_bits() != UNTOUCHED.to_bits());
    }
    touched[..count].iter().map(|&index| Neighbor::new(index, sums[index as usize])).collect()
}

/// The weighted sum of two lists, in no order. A record that a list lacks scores 0 there.
pub fn mix(first: &[Neighbor], first_weight: f32, second: &[Neighbor], second_weight: f32) -> Vec<Neighbor> {
    let from_first = first.iter().map(|entry| (entry.index(), first_weight * entry.score()));
    let from_second = second.iter().map(|entry| (entry.index(), second_weight * entry.score()));
    sum_by_index(first.len() + second.len(), from_first.chain(from_second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_by_score_and_then_by_the_lower_index() {
        let expected = [(4, 2.5), (1, 0.0), (2, -0.0), (0, -1.0), (3, -7.0)];
        let mut list: Vec<_> = expected.iter().rev().map(|&(index, score)| Neighbor::new(index, score)).collect();
        sort_best_first(&mut list);
        assert_eq!(list.iter().map(|entry| (entry.index(), entry.score())).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn an_array_gives_the_same_sums_even_where_they_come_to_zero() {
        let terms = [(4, 1.5), (0, -0.0), (2, 3.0), (4, 0.25), (2, -3.0)];
        let mut by_index = sum_by_index(0, terms.into_iter());
        by_index.sort_by_key(|sum| sum.index());
        assert_eq!(sum_in_array(5, terms.into_iter()), by_index);
        assert_eq!(by_index.len(), 3);
    }

    #[test]
    fn mixes_lists_that_overlap_in_part() {
        let mut mixed = mix(&[Neighbor::new(0, 1.0), Neighbor::new(1, 2.0)], 0.5, &[Neighbor::new(1, 1.0)], 3.0);
        sort_best_first(&mut mixed);
        assert_eq!(mixed, [Neighbor::new(1, 4.0), Neighbor::new(0, 0.5)]);
    }
}
