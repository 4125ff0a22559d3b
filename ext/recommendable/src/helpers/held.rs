//! A large value inside a Ruby object. It can be given up before the collector gets to it, and until then the collector
//! is told of its size, without which it would see no reason to run.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use magnus::{Error, Ruby};
use recommendable_core::HeapSize;

use super::errors::error;
use super::memory;

const WORTH_RECLAIMING: usize = 16_000_000;

pub struct Held<T> {
    value: Mutex<Option<T>>,
    /// The bytes that the collector has been told of.
    reported: AtomicUsize,
}

impl<T: HeapSize> Held<T> {
    pub fn new(value: T) -> Self {
        let held = Self { value: Mutex::new(None), reported: AtomicUsize::new(0) };
        held.put(value);
        held
    }

    pub fn put(&self, value: T) {
        self.report(value.heap_bytes());
        *self.lock() = Some(value);
    }

    /// Like `with`, for work that changes the value's size.
    pub fn update<R>(&self, ruby: &Ruby, work: impl FnOnce(&mut T) -> R) -> Result<R, Error> {
        let (result, bytes) = self.with(ruby, |value| (work(value), value.heap_bytes()))?;
        self.report(bytes);
        Ok(result)
    }
}

impl<T> Held<T> {
    /// The value is locked meanwhile, so `work` must not run Ruby code, which could switch threads.
    pub fn with<R>(&self, ruby: &Ruby, work: impl FnOnce(&mut T) -> R) -> Result<R, Error> {
        let result = self.lock().as_mut().map(work);
        result.ok_or_else(|| released(ruby))
    }

    pub fn get(&self, ruby: &Ruby) -> Result<T, Error>
    where
        T: Clone,
    {
        self.with(ruby, |value| value.clone())
    }

    pub fn take(&self, ruby: &Ruby) -> Result<T, Error> {
        self.report(0);
        self.lend(ruby)
    }

    /// Takes a value that will be `put` back. Its size stays reported: the collector forgets its count at each run, and
    /// would take the whole of it for new each time.
    pub fn lend(&self, ruby: &Ruby) -> Result<T, Error> {
        let value = self.lock().take();
        value.ok_or_else(|| released(ruby))
    }

    pub fn release(&self) {
        self.lock().take();
        if self.bytes() > WORTH_RECLAIMING {
            memory::reclaim();
        }
        self.report(0);
    }

    pub fn bytes(&self) -> usize {
        self.reported.load(Relaxed)
    }

    fn report(&self, bytes: usize) {
        let change = bytes as isize - self.reported.swap(bytes, Relaxed) as isize;
        if change != 0 {
            // SAFETY: a `Held` is made, used and freed on Ruby's threads. The call only moves a counter and starts no
            // collection, so it may also be made during one.
            unsafe { rb_sys::rb_gc_adjust_memory_usage(change as _) };
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Held<T> {
    fn drop(&mut self) {
        self.report(0);
    }
}

fn released(ruby: &Ruby) -> Error {
    error(ruby, "Error", "this object's memory has been released")
}
