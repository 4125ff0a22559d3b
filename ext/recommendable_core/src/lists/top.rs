//! Selection of the best k from a stream.

use std::sync::Arc;

use super::neighbor::{Neighbor, sort_best_first};
use crate::keys::Keys;

/// Gathers candidates unsorted, and drops the worst whenever its slack is used up: O(1) a candidate, amortized,
/// where a heap would pay log k in branches that cannot be predicted.
#[derive(Clone)]
pub struct Top {
    candidates: Vec<Neighbor>,
    floor: Neighbor,
    k: usize,
    /// By index, the records whose best `k` are kept too.
    eligible: Option<Arc<Vec<bool>>>,
}

impl Top {
    /// Keeps the best `k` of the scores that exceed `min_score`.
    pub fn new(k: usize, min_score: f32) -> Self {
        assert!(k > 0);
        Self { candidates: Vec::new(), floor: Neighbor::new(0, min_score), k, eligible: None }
    }

    /// Also keeps the best `k` of those `members` that are `eligible`, so that others cannot use up their places.
    pub fn with_room_for(self, eligible: Option<&Keys>, members: &Keys) -> Self {
        let marks = eligible.map(|eligible| members.iter().map(|key| eligible.index(key).is_some()).collect());
        Self { eligible: marks.map(Arc::new), ..self }
    }

    /// An empty selection like this one, of no more than `most`.
    pub fn up_to(&self, most: usize) -> Self {
        Self { k: self.k.min(most), ..self.branch() }
    }

    /// What it can come to if it is offered so many `candidates`, with the allocator's own share.
    pub fn most_bytes(&self, candidates: usize) -> usize {
        let mut room = 0;
        while room < candidates.min(self.most_room()) {
            room += self.growth(room);
        }
        if room == 0 { 0 } else { 16 + room * size_of::<Neighbor>() }
    }

    /// The best of some `candidates` by this selection's rules, in order.
    pub fn of(&self, candidates: impl IntoIterator<Item = Neighbor>) -> Vec<Neighbor> {
        let mut top = self.branch();
        candidates.into_iter().for_each(|candidate| top.offer(candidate));
        top.into_sorted()
    }

    /// The same among the indices that are allowed. Most candidates fail the floor, and are never asked about.
    pub fn of_those(&self, candidates: &[Neighbor], is_allowed: impl Fn(u32) -> bool) -> Vec<Neighbor> {
        let mut top = self.branch();
        for &candidate in candidates {
            if candidate > top.floor && is_allowed(candidate.index()) {
                top.offer(candidate);
            }
        }
        top.into_sorted()
    }

    /// Keeps nothing.
    pub fn closed() -> Self {
        Self::new(1, f32::INFINITY)
    }

    pub fn is_closed(&self) -> bool {
        self.floor.score() == f32::INFINITY
    }

    /// What a candidate must beat to have a chance.
    #[inline(always)]
    pub fn floor(&self) -> Neighbor {
        self.floor
    }

    #[inline(always)]
    pub fn offer(&mut self, candidate: Neighbor) {
        if candidate > self.floor {
            if self.candidates.len() == self.candidates.capacity() {
                self.make_room();
            }
            self.candidates.push(candidate);
        }
    }

    /// Takes many candidates at once, which costs one selection in all. Empties `candidates`.
    pub fn absorb(&mut self, candidates: &mut Vec<Neighbor>) {
        candidates.append(&mut self.candidates);
        self.floor = self.floor.max(keep_best(candidates, self.k, &self.eligible));
        self.candidates.reserve_exact(candidates.len());
        self.candidates.append(candidates);
    }

    pub fn merge(&mut self, other: Self) {
        other.candidates.into_iter().for_each(|candidate| self.offer(candidate));
    }

    /// An empty selection that starts from this one's floor.
    pub fn branch(&self) -> Self {
        Self { candidates: Vec::new(), eligible: self.eligible.clone(), ..*self }
    }

    pub fn into_sorted(mut self) -> Vec<Neighbor> {
        keep_best(&mut self.candidates, self.k, &self.eligible);
        sort_best_first(&mut self.candidates);
        self.candidates
    }

    #[inline(never)]
    fn make_room(&mut self) {
        let len = self.candidates.len();
        if len < self.most_room() {
            self.candidates.reserve_exact(self.growth(len));
        } else {
            self.floor = self.floor.max(keep_best(&mut self.candidates, self.k, &self.eligible));
        }
    }

    fn most_room(&self) -> usize {
        let kept = if self.eligible.is_some() { 2 * self.k } else { self.k };
        kept + kept / 2 + 8
    }

    /// Few and large steps, since threads queue up in the allocator to grow each other's vectors.
    fn growth(&self, len: usize) -> usize {
        (32 * len).max(6).min(self.most_room() - len)
    }
}

/// Cuts `candidates` to the best `k` and the best `k` that are `eligible`, and returns a floor for later ones.
fn keep_best(candidates: &mut Vec<Neighbor>, k: usize, eligible: &Option<Arc<Vec<bool>>>) -> Neighbor {
    if candidates.len() <= k {
        return Neighbor::WORST;
    }
    let (_, &mut floor, _) = candidates.select_nth_unstable_by(k - 1, |a, b| b.cmp(a));
    let is_eligible = |candidate: &Neighbor| eligible.as_ref().is_none_or(|marks| marks[candidate.index() as usize]);
    let lacking = candidates[..k].iter().filter(|candidate| !is_eligible(candidate)).count();
    if lacking == 0 {
        candidates.truncate(k);
        return floor;
    }
    candidates.retain(|candidate| *candidate >= floor || is_eligible(candidate));
    keep_best(candidates, k + lacking, &None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::Key;

    fn indices(top: &Top) -> Vec<u32> {
        let candidates = (0..100).map(|index| Neighbor::new(index, index as f32));
        top.of(candidates).into_iter().map(Neighbor::index).collect()
    }

    #[test]
    fn keeps_the_best_that_exceed_the_least_score() {
        assert_eq!(indices(&Top::new(3, 0.0)), [99, 98, 97]);
        assert_eq!(indices(&Top::new(3, 98.0)), [99]);
    }

    #[test]
    fn leaves_room_for_the_eligible() {
        let eligible = Keys::from_sorted([5, 6, 99].map(Key::Integer).into_iter());
        let top = Top::new(2, 0.0).with_room_for(Some(&eligible), &Keys::serial(100));
        assert_eq!(indices(&top), [99, 98, 6]);
    }
}
