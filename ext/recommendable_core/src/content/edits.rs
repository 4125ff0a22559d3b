//! Edit distances from several short texts to another at once: Myers's bit-parallel algorithm (1999), with a text in
//! each lane of a vector. Comparing all pairs this way is several times quicker than one pair at a time.

use std::array::from_fn;

pub const LANES: usize = 32;
/// A text has a bit of its lane for each letter.
pub const LONGEST: usize = 64;

type Lanes = [u64; LANES];

pub struct Patterns {
    /// For each letter of the alphabet, where it stands in each text.
    places: Vec<Lanes>,
    /// A bit for each letter of each text.
    spans: Lanes,
}

impl Patterns {
    pub fn new<'a>(texts: impl Iterator<Item = &'a [u32]>, alphabet: usize) -> Self {
        let (mut places, mut spans) = (vec![[0; LANES]; alphabet], [0; LANES]);
        for (lane, text) in texts.enumerate() {
            for (position, &letter) in text.iter().enumerate() {
                places[letter as usize][lane] |= 1 << position;
                spans[lane] |= 1 << position;
            }
        }
        Self { places, spans }
    }

    /// `up` and `down` mark where the last column of the usual table rises and falls.
    #[inline(always)]
    pub fn edits(&self, other: &[u32]) -> [u32; LANES] {
        let (mut up, mut down) = ([u64::MAX; LANES], [0; LANES]);
        for &letter in other {
            let places = &self.places[letter as usize];
            for lane in 0..LANES {
                let equal = places[lane] | down[lane];
                let level = ((equal & up[lane]).wrapping_add(up[lane]) ^ up[lane]) | equal;
                let rises = (down[lane] | !(level | up[lane])) << 1 | 1;
                up[lane] = (up[lane] & level) << 1 | !(level | rises);
                down[lane] = rises & level;
            }
        }
        let count = |marks: u64, lane: usize| (marks & self.spans[lane]).count_ones();
        from_fn(|lane| other.len() as u32 + count(up[lane], lane) - count(down[lane], lane))
    }
}
