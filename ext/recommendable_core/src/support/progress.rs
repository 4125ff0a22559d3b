//! The line between long work and the thread that watches it: how far it is, and whether to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::error::{Error, Result};

#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    canceled: AtomicBool,
}

impl Progress {
    /// Starts counting toward `total` units of work.
    pub fn expect(&self, total: u64) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub fn advance(&self, units: u64) -> Result<()> {
        self.done.fetch_add(units, Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        if self.canceled.load(Relaxed) { Err(Error::Canceled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.canceled.store(true, Relaxed);
    }

    pub fn fraction(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).min(1.0)
    }
}
