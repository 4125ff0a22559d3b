//! A large value inside a Ruby object, which can be given up before the collector gets to it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use magnus::{Error, Ruby};

use crate::errors::error;

pub struct Held<T>(Mutex<Option<T>>);

impl<T> Held<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(Some(value)))
    }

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
        let value = self.lock().take();
        value.ok_or_else(|| released(ruby))
    }

    pub fn put(&self, value: T) {
        *self.lock() = Some(value);
    }

    pub fn release(&self) {
        self.lock().take();
    }

    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn released(ruby: &Ruby) -> Error {
    error(ruby, "Error", "this object's memory has been released")
}
