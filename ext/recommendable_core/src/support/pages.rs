//! Large arrays that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::error::{Error, Result};

/// A zeroed array in pages of its own: aligned to cache lines, on huge pages where the system offers them,
/// and given back to the system when dropped.
pub struct Pages<T> {
    bytes: MmapMut,
    element: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let size = len * size_of::<T>();
        let bytes = MmapMut::map_anon(size)
            .map_err(|cause| Error::Limit(format!("could not allocate {} MB: {cause}", size >> 20)))?;
        #[cfg(target_os = "linux")]
        let _only_a_hint = bytes.advise(memmap2::Advice::HugePage);
        Ok(Self { bytes, element: PhantomData })
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }
}
