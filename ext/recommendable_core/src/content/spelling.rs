//! Levenshtein similarity: 1 − edits / the longer length, counted in letters as a reader sees them.

use std::sync::Arc;

use foldhash::HashMap;
use rapidfuzz::distance::levenshtein::BatchComparator;
use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::edits::{LANES, LONGEST, Patterns};
use super::terms::Terms;
use crate::keys::{Key, Keys, OwnedKey};
use crate::lists::{Lists, Neighbor, Top};
use crate::similarity::{Options, Owners};
use crate::{Error, Progress, Result};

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
        self.texts.extend((!letters.is_empty()).then(|| (item.into(), letters)));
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
    let wanted = |&item: &u32| !texts[item as usize].is_empty() && [Owners::All, Owners::Only(item)].contains(&owners);
    let in_lanes = |&item: &u32| exhaustive && texts[item as usize].len() <= LONGEST;
    let (together, alone): (Vec<_>, Vec<_>) = (0..texts.len() as u32).filter(wanted).partition(in_lanes);
    progress.expect((together.len() + alone.len()) as u64);

    let search = Search {
        texts,
        options,
        top: options.top(items),
        alphabet: texts.iter().flatten().max().map_or(0, |&last| last as usize + 1),
    };
    let together = together.par_chunks(LANES).map(|items| (items, search.among_all(items)));
    let alone = alone.par_chunks(1).map(|items| (items, vec![search.among(items[0], candidates.as_ref())]));
    let found = together.chain(alone).map(|found| progress.advance(found.0.len() as u64).map(|()| found));

    let mut lists = vec![Vec::new(); texts.len()];
    for (items, tops) in found.collect::<Result<Vec<_>>>()? {
        items.iter().zip(tops).for_each(|(&item, list)| lists[item as usize] = list);
    }
    Ok(Lists::new(items, items, lists))
}

struct Search<'a> {
    texts: &'a [Vec<u32>],
    options: &'a Options,
    top: Top,
    alphabet: usize,
}

impl Search<'_> {
    fn among_all(&self, items: &[u32]) -> Vec<Vec<Neighbor>> {
        let patterns = Patterns::new(items.iter().map(|&item| &self.texts[item as usize][..]), self.alphabet);
        let mut tops = vec![self.top.branch(); items.len()];
        self.options.simd.call(
            #[inline(always)]
            || {
                for (other, letters) in (0..).zip(self.texts) {
                    for ((top, &item), edits) in tops.iter_mut().zip(items).zip(patterns.edits(letters)) {
                        self.offer(top, item, other, edits as usize);
                    }
                }
            },
        );
        tops.into_iter().map(Top::into_sorted).collect()
    }

    /// For a text of any length.
    fn among(&self, item: u32, candidates: Option<&Lists>) -> Vec<Neighbor> {
        let letters = |item: u32| self.texts[item as usize].iter().copied();
        let (comparator, mut top) = (BatchComparator::new(letters(item)), self.top.branch());
        let mut offer = |other| self.offer(&mut top, item, other, comparator.distance(letters(other)));
        match candidates {
            Some(lists) => lists.neighbors(item).iter().for_each(|other| offer(other.index())),
            None => (0..self.texts.len() as u32).for_each(offer),
        }
        top.into_sorted()
    }

    #[inline(always)]
    fn offer(&self, top: &mut Top, item: u32, other: u32, edits: usize) {
        let longer = self.texts[item as usize].len().max(self.texts[other as usize].len());
        if other != item {
            top.offer(Neighbor::new(other, 1.0 - edits as f32 / longer as f32));
        }
    }
}

fn by_trigrams(texts: &[Vec<u32>], options: &Options, progress: &Progress) -> Result<Lists> {
    let padded = |text: &[u32]| if text.is_empty() { Vec::new() } else { [&[0, 0], text, &[0]].concat() };
    let trigram = |letters: &[u32]| [letters[0], letters[1], letters[2]];
    let mut counts = HashMap::<[u32; 3], u32>::default();
    texts.iter().for_each(|text| padded(text).windows(3).for_each(|at| *counts.entry(trigram(at)).or_default() += 1));

    let mut terms = Terms::new(progress.memory);
    for (text, item) in texts.iter().zip((0..).map(Key::Integer)) {
        progress.check()?;
        terms.declare(item)?;
        let mut own: Vec<_> = padded(text).windows(3).map(|at| (counts[&trigram(at)], trigram(at))).collect();
        own.sort_unstable();
        // An edit spoils three trigrams, so with its rarest seven a text still meets those within two edits.
        let kept = own.iter().enumerate().take_while(|&(rank, own)| rank < 7 || own.0 <= COMMON);
        kept.into_iter().try_for_each(|(_, own)| terms.add(item, bytemuck::cast_slice(&own.1), 1.0))?;
    }
    let options =
        Options { neighbors: options.neighbors + SPARE_CANDIDATES, min_score: 0.0, eligible: None, ..options.clone() };
    super::cosines(&terms.finish(progress)?, &options, Owners::All, progress)
}
