//! Words and tags, weighed by TF-IDF: log₂(1 + count) × (1 + ln((1 + items) / (1 + items with the term))).

use super::field::ContentField;
use super::words;
use crate::dataset::{Builder, Dataset, Duplicates, Rating, Side};
use crate::keys::Key;
use crate::lists::Lists;
use crate::similarity::{self, Metric, Missing, Options, Owners, Scope};
use crate::{HeapSize, MemoryLimit, Progress, Result};

/// Longer terms, such as encoded images, are told apart by their start.
const TERM_BYTES: usize = 200;

pub struct Terms {
    builder: Builder,
    tag: Vec<u8>,
}

impl Terms {
    pub fn new(memory_limit: MemoryLimit) -> Self {
        Self { builder: Builder::new(false, memory_limit), tag: Vec::new() }
    }

    pub fn declare(&mut self, item: Key) -> Result<()> {
        self.builder.declare(Side::Items, item)
    }

    pub fn add(&mut self, item: Key, term: &[u8], weight: f64) -> Result<()> {
        let term = Key::Text(&term[..term.len().min(TERM_BYTES)]);
        self.builder.add(Rating { user: Some(term), item: Some(item), score: weight, time: None })
    }

    pub fn add_words(&mut self, item: Key, field: ContentField, text: &str) -> Result<()> {
        words::of(text).into_iter().try_for_each(|word| self.add(item, word.as_bytes(), field.weight))
    }

    pub fn add_tag(&mut self, item: Key, field: ContentField, tag: &str) -> Result<()> {
        let mut term = std::mem::take(&mut self.tag);
        // No word starts with a zero.
        term.splice(.., [0, field.number].into_iter().chain(tag.bytes()));
        let added = if tag.is_empty() { Ok(()) } else { self.add(item, &term, field.weight) };
        self.tag = term;
        added
    }

    pub fn finish(self, progress: &Progress) -> Result<Dataset> {
        let mut terms = self.builder.finish(Duplicates::Sum, progress)?;
        let items = terms.keys(Side::Items).len() as f64;
        let rarity = |&count: &u32| 1.0 + ((1.0 + items) / (1.0 + f64::from(count))).ln();
        let rarities: Vec<_> = terms.counts(Side::Users).iter().map(rarity).collect();
        terms.rescore(|term, count| (1.0 + count).log2() * rarities[term as usize]);
        Ok(terms)
    }
}

/// The nearest items by the cosine of their terms.
pub fn cosines(terms: &Dataset, options: &Options, owners: Owners, progress: &Progress) -> Result<Lists> {
    let options = Options {
        scale: None,
        metric: Metric::Cosine,
        missing: Missing::Zero,
        min_overlap: 1,
        shrinkage: 0.0,
        ..options.clone()
    };
    similarity::neighbors(terms, Side::Items, &options, Scope { owners, ..Scope::default() }, progress)
}

/// Also takes apart the text of a PostgreSQL, JSON or YAML array.
pub fn split_tags(text: &str) -> impl Iterator<Item = &str> {
    let is_wrapping = |letter: char| letter.is_whitespace() || "{}[]\"-".contains(letter);
    text.split([',', ';', '|', '\n']).map(move |tag| tag.trim_matches(is_wrapping)).filter(|&tag| tag != "null")
}

impl HeapSize for Terms {
    fn heap_bytes(&self) -> usize {
        self.builder.heap_bytes()
    }
}
