//! The most memory that work may plan to use. A failed allocation would abort the process, so work asks first.

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Memory(pub usize);

impl Default for Memory {
    fn default() -> Self {
        Self(usize::MAX)
    }
}

impl Memory {
    pub fn afford(self, bytes: usize, what: std::fmt::Arguments) -> Result<()> {
        if bytes <= self.0 {
            return Ok(());
        }
        let [needed, limit] = [bytes, self.0].map(|bytes| bytes.div_ceil(1_000_000));
        Err(Error::Limit(format!("{what} could take {needed} MB, but Recommendable.config.memory_limit is {limit} MB")))
    }
}
