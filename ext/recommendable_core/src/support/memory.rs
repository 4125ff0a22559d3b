//! How much memory values hold, and how much work may plan to use.

use super::error::{Error, Result};

/// A failed allocation would abort the process, so work asks first.
#[derive(Clone, Copy, Debug)]
pub struct MemoryLimit {
    pub bytes: usize,
}

/// No limit.
impl Default for MemoryLimit {
    fn default() -> Self {
        Self { bytes: usize::MAX }
    }
}

impl MemoryLimit {
    pub fn afford(self, needed: usize, task: std::fmt::Arguments) -> Result<()> {
        if needed > self.bytes {
            return Err(Error::OverMemoryLimit { task: task.to_string(), needed, limit: self.bytes });
        }
        Ok(())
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
