//! Stored bytes that come in pieces. Each is freed once it has been read, so a model and its bytes are never both whole.

use std::collections::VecDeque;
use std::ops::Deref;

use postcard::Error::DeserializeUnexpectedEnd;
use postcard::de_flavors::Flavor;

use crate::support::pages::Pages;
use crate::{HeapSize, Result};

enum Chunk<'a> {
    Borrowed(&'a [u8]),
    /// The allocator would keep freed vectors for later, where pages go back to the system.
    Owned(Pages<u8>),
}

impl Deref for Chunk<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Owned(pages) => pages,
        }
    }
}

#[derive(Default)]
pub struct Chunks<'a> {
    chunks: VecDeque<Chunk<'a>>,
    /// How much of the first has been read.
    position: usize,
    left: usize,
    /// For a value that lies in two chunks.
    joined: Vec<u8>,
}

impl<'a> From<&'a [u8]> for Chunks<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { chunks: [Chunk::Borrowed(bytes)].into(), left: bytes.len(), ..Self::default() }
    }
}

impl Chunks<'_> {
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let mut pages = Pages::zeroed(bytes.len())?;
        pages.copy_from_slice(bytes);
        self.chunks.push_back(Chunk::Owned(pages));
        self.left += bytes.len();
        Ok(())
    }

    /// What has not been read.
    pub(super) fn slices(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().enumerate().map(|(number, chunk)| &chunk[if number == 0 { self.position } else { 0 }..])
    }
}

impl<'a> Flavor<'a> for Chunks<'a> {
    type Remainder = ();
    type Source = ();

    #[inline]
    fn pop(&mut self) -> postcard::Result<u8> {
        loop {
            if let Some(&byte) = self.chunks.front().ok_or(DeserializeUnexpectedEnd)?.get(self.position) {
                self.position += 1;
                self.left -= 1;
                return Ok(byte);
            }
            self.chunks.pop_front();
            self.position = 0;
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }

    fn try_take_n(&mut self, _count: usize) -> postcard::Result<&'a [u8]> {
        unreachable!("what is read outlives its chunk, so it borrows nothing")
    }

    #[inline]
    fn try_take_n_temp<'own>(&'own mut self, count: usize) -> postcard::Result<&'own [u8]>
    where
        'a: 'own,
    {
        if self.chunks.front().is_some_and(|chunk| self.position + count <= chunk.len()) {
            self.position += count;
            self.left -= count;
            return Ok(&self.chunks[0][self.position - count..self.position]);
        }
        self.joined = (0..count).map(|_| self.pop()).collect::<postcard::Result<_>>()?;
        Ok(&self.joined)
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl HeapSize for Chunks<'_> {
    fn heap_bytes(&self) -> usize {
        self.left
    }
}
