//! Levenshtein similarity: 1 − edits / the longer length, counted in letters as a reader sees them.

use std::sync::Arc;

use foldhash::HashMap;
use rapidfuzz::distance::levenshtein::BatchComparator;
use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::terms::{Terms, cosines};
use crate::keys::{Key, Keys, OwnedKey};
use crate::lists::{Lists, Neighbor, Top};
use crate::similarity::{Options, Owners};
use crate::support::memory::vec_bytes;
use crate::{Error, HeapSize, Progress, Result};

const MAX_LETTERS: usize = 1000;
/// Up to this many items, all pairs are compared.
const FEW: usize = 25_000;
/// Otherwise an item is compared with this many more than it keeps: the nearest by trigrams.
const SPARE_CANDIDATES: usize = 200;
/// A trigram that more items have than this says little, and would take most of the time.
const COMMON: u32 = 1000;

#[derive(Default)]
pub struct Spellings {
    texts: Vec<(OwnedKey, Vec<u32>)>,
    /// In all the texts.
    letter_count: usize,
    /// Numbers for the letters outside ASCII.
    letters: HashMap<Box<str>, u32>,
}

impl Spellings {
    pub fn add(&mut self, item: Key, text: &str) -> Result<()> {
        let mut number = |letter: &str| match letter.as_bytes() {
            &[ascii] => ascii.into(),
            _ => {
                let next = 128 + self.letters.len() as u32;
                *self.letters.entry(letter.into()).or_insert(next)
            }
        };
        let letters: Vec<_> = text.graphemes(true).take(MAX_LETTERS + 1).map(&mut number).collect();
        if letters.len() > MAX_LETTERS {
            let advice = "levenshtein is for short strings. Use text for longer ones";
            return Err(Error::Limit(format!("item {item} has over {MAX_LETTERS} letters, but {advice}")));
        }
        if !letters.is_empty() {
            self.letter_count += letters.len();
            self.texts.push((item.into(), letters));
        }
        Ok(())
    }

    pub fn by_index(self, items: &Keys) -> Vec<Vec<u32>> {
        let mut texts = vec![Vec::new(); if self.texts.is_empty() { 0 } else { items.len() }];
        for (item, letters) in self.texts {
            texts[items.index(item.key()).expect("every item was declared") as usize] = letters;
        }
        texts
    }
}

pub fn neighbors(
    items: &Arc<Keys>,
    texts: &[Vec<u32>],
    options: &Options,
    owners: Owners,
    progress: &Progress,
) -> Result<Lists> {
    let exhaustive = owners != Owners::All || texts.len() <= FEW;
    let candidates = (!exhaustive).then(|| by_trigrams(texts, options, progress)).transpose()?;
    let is_wanted = |item: u32| {
        let is_owner = owners == Owners::All || owners == Owners::Only(item);
        is_owner && !texts[item as usize].is_empty()
    };
    let wanted: Vec<u32> = (0..texts.len() as u32).filter(|&item| is_wanted(item)).collect();
    progress.expect(wanted.len() as u64);

    let top = options.top(items);
    let search = |&item: &u32| {
        let list = match &candidates {
            Some(lists) => nearest(item, lists.neighbors(item).iter().map(|other| other.index()), texts, &top),
            None => nearest(item, 0..texts.len() as u32, texts, &top),
        };
        progress.advance(1)?;
        Ok(list)
    };
    let found = wanted.par_iter().map(search).collect::<Result<Vec<_>>>()?;

    let mut lists = vec![Vec::new(); texts.len()];
    for (item, list) in wanted.into_iter().zip(found) {
        lists[item as usize] = list;
    }
    Ok(Lists::new(items, items, lists))
}

/// The `others` that are spelled most like an item.
fn nearest(item: u32, others: impl Iterator<Item = u32>, texts: &[Vec<u32>], top: &Top) -> Vec<Neighbor> {
    let own = &texts[item as usize];
    let comparator = BatchComparator::new(own.iter().copied());
    let mut top = top.branch();
    for other in others.filter(|&other| other != item) {
        let letters = &texts[other as usize];
        let longer = own.len().max(letters.len());
        let after = |edits: usize| Neighbor::new(other, 1.0 - edits as f32 / longer as f32);
        // The difference in length takes that many edits, which rules out some pairs at no cost.
        if after(own.len().abs_diff(letters.len())) > top.floor() {
            top.offer(after(comparator.distance(letters.iter().copied())));
        }
    }
    top.into_sorted()
}

fn by_trigrams(texts: &[Vec<u32>], options: &Options, progress: &Progress) -> Result<Lists> {
    let padded = |text: &[u32]| if text.is_empty() { Vec::new() } else { [&[0, 0], text, &[0]].concat() };
    let trigram = |letters: &[u32]| [letters[0], letters[1], letters[2]];
    let mut counts = HashMap::<[u32; 3], u32>::default();
    for text in texts {
        for letters in padded(text).windows(3) {
            *counts.entry(trigram(letters)).or_default() += 1;
        }
    }

    let mut terms = Terms::new(options.memory_limit);
    for (text, item) in texts.iter().zip((0..).map(Key::Integer)) {
        progress.check()?;
        terms.declare(item)?;
        let mut own: Vec<_> = padded(text).windows(3).map(|at| (counts[&trigram(at)], trigram(at))).collect();
        own.sort_unstable();
        // An edit spoils three trigrams, so with its rarest seven a text still meets those within two edits.
        for (rank, (count, trigram)) in own.into_iter().enumerate() {
            if rank >= 7 && count > COMMON {
                break;
            }
            terms.add(item, bytemuck::cast_slice(&trigram), 1.0)?;
        }
    }
    let options =
        Options { neighbors: options.neighbors + SPARE_CANDIDATES, min_score: 0.0, eligible: None, ..options.clone() };
    cosines(&terms.finish(progress)?, &options, Owners::All, progress)
}

impl HeapSize for Spellings {
    fn heap_bytes(&self) -> usize {
        vec_bytes(&self.texts) + self.letter_count * size_of::<u32>()
    }
}
