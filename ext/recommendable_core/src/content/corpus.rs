//! Collects the items' content, and finds their neighbors by it.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::field::{ContentField, ContentKind};
use super::spelling::{self, Spellings};
use super::terms::{self, Terms};
use super::words;
use crate::dataset::{Dataset, Side};
use crate::keys::{Key, Keys};
use crate::lists::Lists;
use crate::similarity::{Options, Owners};
use crate::support::memory::nested_vec_bytes;
use crate::{HeapSize, MemoryLimit, Progress, Result};

/// Collects the fields of items as they stream in.
pub struct Corpus {
    terms: Terms,
    spellings: Spellings,
}

impl Corpus {
    pub fn new(memory_limit: MemoryLimit) -> Self {
        Self { terms: Terms::new(memory_limit), spellings: Spellings::default() }
    }

    pub fn add(&mut self, item: Key, field: ContentField, text: &str) -> Result<()> {
        self.terms.declare(item)?;
        let text = if field.kind == ContentKind::Text { fold(&words::without_markup(text)) } else { fold(text) };
        match field.kind {
            ContentKind::Text => self.terms.add_words(item, field, &text),
            ContentKind::Tags => terms::split_tags(&text).try_for_each(|tag| self.terms.add_tag(item, field, tag)),
            ContentKind::Tag => self.terms.add_tag(item, field, text.trim()),
            ContentKind::Levenshtein => self.spellings.add(item, text.trim()),
        }
    }

    pub fn finish(self, progress: &Progress) -> Result<Content> {
        let terms = self.terms.finish(progress)?;
        Ok(Content { spellings: self.spellings.by_index(terms.keys(Side::Items)), terms })
    }
}

pub struct Content {
    /// TF-IDF, with terms in the place of users.
    terms: Dataset,
    /// Each item's letters, or nothing if no item has any.
    spellings: Vec<Vec<u32>>,
}

impl Content {
    pub fn items(&self) -> &Arc<Keys> {
        self.terms.keys(Side::Items)
    }

    /// Of the options, only `neighbors`, `eligible` and `min_score` apply. With both terms and spellings, each counts for half.
    pub fn neighbors(&self, options: &Options, only: Option<Key>, progress: &Progress) -> Result<Lists> {
        let owners = only.map_or(Owners::All, |key| Owners::only(self.items(), key));
        let options = Options { min_score: options.min_score.max(0.0), ..options.clone() };
        let by_terms = terms::cosines(&self.terms, &options, owners, progress)?;
        if self.spellings.is_empty() {
            return Ok(by_terms);
        }
        let by_spelling = spelling::neighbors(self.items(), &self.spellings, &options, owners, progress)?;
        let share = if self.terms.is_empty() { 1.0 } else { 0.5 };
        Ok(by_terms.blend(&by_spelling, |_| share, &options.top(self.items())))
    }
}

/// One form for text that reads the same: `Straße` and `STRASSE`, or an accent typed in one piece or in two.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    caseless::Caseless::default_case_fold(text.nfkd()).nfkc().collect()
}

impl HeapSize for Corpus {
    fn heap_bytes(&self) -> usize {
        self.terms.heap_bytes() + self.spellings.heap_bytes()
    }
}

impl HeapSize for Content {
    fn heap_bytes(&self) -> usize {
        self.terms.heap_bytes() + nested_vec_bytes(&self.spellings)
    }
}
