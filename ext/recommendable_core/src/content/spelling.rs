//! Levenshtein similarity: 1 − edits / the longer length, counted in letters as a reader sees them.

use std::sync::Arc;

use foldhash::HashMap;
use rapidfuzz::distance::levenshtein::{Args, BatchComparator};
use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::terms::Terms;
use crate::keys::{Key, Keys, OwnedKey};
use crate::lists::{Lists, Neighbor, Top};
use crate::similarity::{Options, Owners};
use crate::{Error, Progress, Result};

const MAX_LETTERS: usize = 1000;
/// Up to this many items, all pairs are compared.
const FEW: usize = 10_000;
/// Otherwise an item is compared with this many more than it keeps: the nearest by trigrams.
const SPARE_CANDIDATES: usize = 200;
/// A trigram that more items have than this says little, and would take most of the time.
const COMMON: u32 = 1000;

#[derive(Default)]
pub struct Spellings {
    texts: Vec<(OwnedKey, Vec<u32>)>,
    /// Numbers for letters outside ASCII. The first 128 are quickest to compare.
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
    progress.expect(texts.len() as u64);

    let list = |item: u32| {
        let text = &texts[item as usize];
        if text.is_empty() || owners != Owners::All && owners != Owners::Only(item) {
            return Ok(Vec::new());
        }
        let comparator = BatchComparator::new(text.iter().copied());
        let mut top = Top::new(options.neighbors, options.min_score as f32);
        let mut offer = |other: u32| {
            let letters = &texts[other as usize];
            let longer = text.len().max(letters.len()) as f32;
            let most = Args::default().score_cutoff(((1.0 - top.floor().score()) * longer) as usize + 1);
            let edits = comparator.distance_with_args(letters.iter().copied(), &most).filter(|_| other != item);
            edits.inspect(|&edits| top.offer(Neighbor::new(other, 1.0 - edits as f32 / longer)));
        };
        match &candidates {
            Some(lists) => lists.neighbors(item).iter().for_each(|other| offer(other.index())),
            None => (0..texts.len() as u32).for_each(offer),
        }
        progress.advance(1).map(|()| top.into_sorted())
    };
    Ok(Lists::new(items, items, (0..texts.len() as u32).into_par_iter().map(list).collect::<Result<_>>()?))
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
    let options = Options { neighbors: options.neighbors + SPARE_CANDIDATES, min_score: 0.0, ..*options };
    super::cosines(&terms.finish(progress)?, &options, Owners::All, progress)
}
