//! The most memory that work may plan to use. A failed allocation would abort the process, so work asks first.

use super::error::{Error, Result};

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
