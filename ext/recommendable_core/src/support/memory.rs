//! How much memory values hold, and how much work may plan to use.

use std::fmt;

use super::error::{Error, Result};
use super::machine::{self, Allowance, Bound};

/// Kept free for the host, and for all that is too small to be counted.
const RESERVE: usize = 16_000_000;
/// Work this small is always allowed, so that a process that is over its limit can still serve.
const TRIFLE: usize = 4_000_000;
/// The allocator takes addresses in steps of 64 MB for each thread, and needs two to spare.
const SPARE_ADDRESSES: usize = 256 << 20;

/// A failed allocation would abort the process, so work asks first. It says what it is about to allocate, and what is
/// in use already is measured.
#[derive(Clone, Copy, Debug)]
pub struct MemoryLimit {
    /// For the whole process.
    pub bytes: usize,
    /// Has the allocator give freed memory back to the system.
    pub reclaim: fn(),
}

/// No limit but the system's.
impl Default for MemoryLimit {
    fn default() -> Self {
        Self { bytes: usize::MAX, reclaim: || () }
    }
}

impl MemoryLimit {
    pub fn afford(self, needed: usize, task: fmt::Arguments) -> Result<()> {
        if self.room_for(needed) >= needed {
            return Ok(());
        }
        Err(self.tightest().refusal(task.to_string(), needed))
    }

    /// As many of the `wanted` bytes as there is room for.
    pub fn room_for(self, wanted: usize) -> usize {
        let trifle = TRIFLE.min(self.bytes);
        if wanted <= trifle || self.tightest().bytes() >= wanted {
            return wanted;
        }
        (self.reclaim)();
        self.tightest().bytes().clamp(trifle, wanted)
    }

    /// For work under way that may have asked for too little. It is stopped once it has used half of the reserve.
    pub fn watch(self) -> impl FnMut() -> Result<()> {
        let before = machine::resident().unwrap_or(0);
        move || {
            let grown = machine::resident().unwrap_or(0).saturating_sub(before);
            let is_full = || self.tightest().left() < RESERVE / 2;
            if grown <= TRIFLE || !is_full() {
                return Ok(());
            }
            (self.reclaim)();
            if is_full() { Err(self.tightest().refusal("going on".into(), RESERVE)) } else { Ok(()) }
        }
    }

    fn tightest(self) -> Room {
        let own = Allowance { used: machine::resident().unwrap_or(0), limit: self.bytes };
        let container = machine::container().into_iter().map(|allowance| Room { bound: Bound::Container, allowance });
        let addresses = machine::address_space().into_iter();
        let addresses = addresses.map(|allowance| Room { bound: Bound::AddressSpace, allowance });
        let setting = Room { bound: Bound::Setting, allowance: own };
        container.chain(addresses).fold(setting, |least, room| std::cmp::min_by_key(least, room, Room::left))
    }
}

struct Room {
    bound: Bound,
    allowance: Allowance,
}

impl Room {
    fn left(&self) -> usize {
        match self.bound {
            // A vector that grows has up to twice the addresses that it uses.
            Bound::AddressSpace => self.allowance.left().saturating_sub(SPARE_ADDRESSES) / 2,
            Bound::Setting | Bound::Container => self.allowance.left(),
        }
    }

    fn bytes(&self) -> usize {
        self.left().saturating_sub(RESERVE)
    }

    fn refusal(&self, task: String, needed: usize) -> Error {
        Error::OverMemoryLimit { task, needed, bound: self.bound, allowance: self.allowance }
    }
}

/// For a host with a garbage collector, which has to be told what its objects hold.
pub trait HeapSize {
    /// About how many bytes this keeps alive.
    fn heap_bytes(&self) -> usize;
}

impl<T: HeapSize> HeapSize for std::sync::Arc<T> {
    fn heap_bytes(&self) -> usize {
        T::heap_bytes(self)
    }
}

pub fn vec_bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

pub fn nested_vec_bytes<T>(vectors: &Vec<Vec<T>>) -> usize {
    vec_bytes(vectors) + vectors.iter().map(vec_bytes).sum::<usize>()
}
