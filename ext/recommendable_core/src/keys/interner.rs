//! Numbers keys as they arrive.

use foldhash::HashMap;
use rayon::prelude::*;

use super::key::Key;
use super::sorted::Keys;
use crate::{Error, Result};

const MAX_KEY_BYTES: usize = 1024;
const MAX_RECORDS: u32 = 1_000_000_000;
/// Ids are looked up by position while there is a key for every so many. That is several times quicker than hashing.
const IDS_A_KEY: usize = 8;
const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub struct Interner {
    /// The numbers of all ids below its length.
    serial: Vec<u32>,
    integers: HashMap<i64, u32>,
    texts: HashMap<Box<[u8]>, u32>,
    /// Text that turned out to be integers, which may have other spellings too.
    respelled: Vec<(i64, u32)>,
    len: u32,
    text_bytes: usize,
}

impl Interner {
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        match key {
            Key::Integer(id) => match self.serial.get(position(id)) {
                Some(&number) => (number != UNSEEN).then_some(number),
                None => self.integers.get(&id).copied(),
            },
            Key::Text(text) => self.texts.get(text).copied(),
        }
    }

    #[inline(always)]
    pub fn intern(&mut self, key: Key) -> Result<u32> {
        if let Some(number) = self.get(key) { Ok(number) } else { self.insert(key) }
    }

    fn insert(&mut self, key: Key) -> Result<u32> {
        if self.len == MAX_RECORDS {
            return Err(Error::Limit(format!("more than {MAX_RECORDS} users or items")));
        }
        match key {
            Key::Integer(id) => self.insert_integer(id),
            Key::Text(text) if text.len() <= MAX_KEY_BYTES => {
                self.text_bytes += text.len();
                self.texts.insert(text.into(), self.len);
            }
            Key::Text(text) => {
                let start = Key::Text(&text[..30]);
                let len = text.len();
                return Err(Error::Limit(format!("the id {start}… has {len} bytes; the limit is {MAX_KEY_BYTES}")));
            }
        }
        self.len += 1;
        Ok(self.len - 1)
    }

    fn insert_integer(&mut self, id: i64) {
        let position = position(id);
        if position >= self.serial.len() && position < IDS_A_KEY * (self.len() + 1) {
            self.grow_serial((position + 1).next_power_of_two());
        }
        match self.serial.get_mut(position) {
            Some(number) => *number = self.len,
            None => _ = self.integers.insert(id, self.len),
        }
    }

    fn grow_serial(&mut self, len: usize) {
        self.serial.resize(len, UNSEEN);
        for (id, number) in self.integers.extract_if(|id, _| (0..len as i64).contains(id)) {
            self.serial[id as usize] = number;
        }
        self.integers.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Forgets the keys whose numbers are not `used`, and returns how many those were.
    pub fn retain(&mut self, used: impl Iterator<Item = u32>) -> usize {
        let mut is_used = vec![false; self.len()];
        used.for_each(|number| is_used[number as usize] = true);
        let unused = self.serial.iter_mut().filter(|number| **number != UNSEEN && !is_used[**number as usize]);
        unused.for_each(|number| *number = UNSEEN);
        self.integers.retain(|_, number| is_used[*number as usize]);
        self.texts.retain(|_, number| is_used[*number as usize]);
        is_used.iter().filter(|&&is_used| !is_used).count()
    }

    /// A rough count, tables included.
    pub fn bytes(&self) -> usize {
        48 * self.len as usize + self.text_bytes
    }

    /// In a file, a column has one type. It is integers if all its text is only integers that were padded or saved
    /// as floats, and otherwise it is text.
    pub fn settle_on_one_type(&mut self) {
        let respelled = self.texts.iter().map(|(text, &number)| respell(text.trim_ascii()).map(|id| (id, number)));
        if let Some(respelled) = respelled.collect() {
            self.respelled = respelled;
            self.texts = HashMap::default();
        } else {
            let integers = self.take_integers().into_iter();
            self.texts.extend(integers.map(|(id, number)| (id.to_string().into_bytes().into(), number)));
        }
    }

    /// The keys in order, and the index there of each number that was handed out.
    pub fn into_sorted(mut self) -> (Keys, Vec<u32>) {
        let mut integers = self.take_integers();
        let mut texts = Vec::from_iter(self.texts);
        integers.par_sort_unstable();
        texts.par_sort_unstable();

        let mut keys = Keys::default();
        let mut indices = vec![0; self.len as usize];
        for spellings in integers.chunk_by(|(a, _), (b, _)| a == b) {
            spellings.iter().for_each(|&(_, number)| indices[number as usize] = keys.len() as u32);
            let (id, _) = spellings[0];
            keys.integers.push(id);
        }
        for (text, number) in texts {
            indices[number as usize] = keys.len() as u32;
            keys.texts.push(text);
        }
        (keys, indices)
    }

    fn take_integers(&mut self) -> Vec<(i64, u32)> {
        let serial = (0..).zip(std::mem::take(&mut self.serial)).filter(|&(_, number)| number != UNSEEN);
        serial.chain(self.integers.drain()).chain(self.respelled.drain(..)).collect()
    }
}

/// Where an id would be in a table. A negative one is past the end of any.
#[inline(always)]
fn position(id: i64) -> usize {
    usize::try_from(id).unwrap_or(usize::MAX)
}

/// `10.0` from pandas, or `1e+05` from R.
fn respell(text: &[u8]) -> Option<i64> {
    match (Key::parse(text.strip_suffix(b".0").unwrap_or(text)), text) {
        (Key::Integer(id), _) => Some(id),
        (_, [digit @ b'1'..=b'9', b'e', b'+', power @ ..]) => {
            10i64.checked_pow(str::from_utf8(power).ok()?.parse().ok()?)?.checked_mul(i64::from(digit - b'0'))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_a_table_only_as_long_as_the_ids_are_many() {
        let mut ids: Vec<i64> = (0..5000).map(|step| 3 * step).chain([-1, 8_000_000]).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut ids);
        let mut interner = Interner::default();
        let numbers: Vec<_> = ids.iter().map(|&id| interner.intern(Key::Integer(id)).ok()).collect();

        assert_eq!(ids.iter().map(|&id| interner.get(Key::Integer(id))).collect::<Vec<_>>(), numbers);
        assert_eq!((interner.len(), interner.get(Key::Integer(1))), (5002, None));
        assert_eq!((interner.serial.len(), interner.integers.len()), (1 << 14, 2));
    }
}
