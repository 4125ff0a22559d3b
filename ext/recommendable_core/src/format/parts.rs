//! What several stored models are made of. Large arrays are borrowed to be written, and moved once they are read.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::algebra::factors::Factors;
use crate::dataset::scale::{Opinions, Scale};
use crate::keys::Keys;
use crate::lists::{Lists, Neighbor};
use crate::support::pages::Pages;

#[derive(Serialize, Deserialize)]
pub struct StoredKeys<'a> {
    integers: Cow<'a, [i64]>,
    texts: Cow<'a, [Box<[u8]>]>,
}

impl StoredKeys<'_> {
    pub fn len(&self) -> usize {
        self.integers.len() + self.texts.len()
    }

    pub fn with_idle(self, idle: usize) -> Arc<Keys> {
        Arc::new(Keys { integers: self.integers.into_owned(), texts: self.texts.into_owned(), idle })
    }
}

impl<'a> From<&'a Keys> for StoredKeys<'a> {
    fn from(keys: &'a Keys) -> Self {
        Self { integers: Cow::Borrowed(&keys.integers), texts: Cow::Borrowed(&keys.texts) }
    }
}

impl From<StoredKeys<'_>> for Arc<Keys> {
    fn from(stored: StoredKeys<'_>) -> Self {
        stored.with_idle(0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredEntry {
    pub index: u32,
    pub score: f32,
}

impl From<&Neighbor> for StoredEntry {
    fn from(entry: &Neighbor) -> Self {
        Self { index: entry.index(), score: entry.score() }
    }
}

impl From<StoredEntry> for Neighbor {
    fn from(stored: StoredEntry) -> Self {
        Self::new(stored.index, stored.score)
    }
}

/// A list for each owner, in order.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredEntries(pub Vec<Vec<StoredEntry>>);

impl From<&Lists> for StoredEntries {
    fn from(lists: &Lists) -> Self {
        let list = |owner| lists.neighbors(owner).iter().map(Into::into).collect();
        Self((0..lists.owners().len() as u32).map(list).collect())
    }
}

impl From<StoredEntries> for Vec<Vec<Neighbor>> {
    fn from(StoredEntries(lists): StoredEntries) -> Self {
        lists.into_iter().map(|list| list.into_iter().map(Into::into).collect()).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub enum StoredScale {
    Opinions { low: f64, high: f64, neutral: f64, liked: f64, unrated: Option<(f64, f64)> },
    Amounts { typical: f64 },
    Faded { typical: f64 },
    Picks,
}

impl From<Scale> for StoredScale {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::Opinions(Opinions { low, high, neutral, liked, unrated }) => {
                Self::Opinions { low, high, neutral, liked, unrated }
            }
            Scale::Amounts { typical } => Self::Amounts { typical },
            Scale::Faded { typical } => Self::Faded { typical },
            Scale::Picks => Self::Picks,
        }
    }
}

impl From<StoredScale> for Scale {
    fn from(stored: StoredScale) -> Self {
        match stored {
            StoredScale::Opinions { low, high, neutral, liked, unrated } => {
                Self::Opinions(Opinions { low, high, neutral, liked, unrated })
            }
            StoredScale::Amounts { typical } => Self::Amounts { typical },
            StoredScale::Faded { typical } => Self::Faded { typical },
            StoredScale::Picks => Self::Picks,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredFactors<'a> {
    width: usize,
    values: Floats<'a>,
}

impl<'a> From<&'a Factors> for StoredFactors<'a> {
    fn from(factors: &'a Factors) -> Self {
        Self { width: factors.width, values: Floats::ToWrite(&factors.values) }
    }
}

impl From<StoredFactors<'_>> for Factors {
    fn from(stored: StoredFactors<'_>) -> Self {
        let Floats::Read(values) = stored.values else { panic!("only factors that were read are taken over") };
        Self { width: stored.width, values }
    }
}

/// A sequence that is read straight into pages, since it is most of a model and a vector on the way would double it.
enum Floats<'a> {
    ToWrite(&'a [f32]),
    Read(Pages<f32>),
}

impl Serialize for Floats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::ToWrite(values) => values.serialize(serializer),
            Self::Read(pages) => pages[..].serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Floats<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(IntoPages).map(Self::Read)
    }
}

struct IntoPages;

impl<'de> Visitor<'de> for IntoPages {
    type Value = Pages<f32>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("floats of a known number")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut floats: A) -> Result<Self::Value, A::Error> {
        // Postcard gives no length that the remaining bytes could not hold.
        let len = floats.size_hint().ok_or_else(|| A::Error::custom("too many floats"))?;
        let mut pages = Pages::zeroed(len).map_err(A::Error::custom)?;
        for value in pages.iter_mut() {
            *value = floats.next_element()?.ok_or_else(|| A::Error::custom("too few floats"))?;
        }
        Ok(pages)
    }
}
