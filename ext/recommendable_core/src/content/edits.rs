//! Edit distances from several short texts to another at once: Myers's bit-parallel algorithm (1999), with a text in
//! each lane of a vector. Comparing all pairs this way is several times quicker than one pair at a time.

pub const LANES: usize = 16;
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
    pub fn edits(&self, other: &[u32]) -> Lanes {
        let (mut up, mut down) = ([u64::MAX; LANES], [0; LANES]);
        for &letter in other {
            let places = &self.places[letter as usize];
            (up, down) = step(places, up, down);
        }
        let count = |marks: u64, lane: usize| u64::from((marks & self.spans[lane]).count_ones());
        lanes(|lane| other.len() as u64 + count(up[lane], lane) - count(down[lane], lane))
    }
}

#[inline(always)]
fn step(places: &Lanes, up: Lanes, down: Lanes) -> (Lanes, Lanes) {
    let equal = lanes(|lane| places[lane] | down[lane]);
    let level = lanes(|lane| ((equal[lane] & up[lane]).wrapping_add(up[lane]) ^ up[lane]) | equal[lane]);
    let rises = lanes(|lane| (down[lane] | !(level[lane] | up[lane])) << 1 | 1);
    (
        lanes(|lane| (up[lane] & level[lane]) << 1 | !(level[lane] | rises[lane])),
        lanes(|lane| rises[lane] & level[lane]),
    )
}

/// A plain loop, which the compiler turns into one vector operation.
#[inline(always)]
fn lanes(value: impl Fn(usize) -> u64) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}
