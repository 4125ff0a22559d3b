//! Rows that a database has packed into one string.
//!
//! Fields are joined by commas, row after row, and an empty field is NULL. A key is an integer, or text. Text
//! that could pass for an integer or for NULL starts with `'`, and in it `,` and `%` are percent-encoded.

use std::borrow::Cow;

use percent_encoding::percent_decode;

use super::builder::Rating;
use crate::keys::Key;
use crate::{Error, Result};

/// Which fields follow a row's user and item.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub score: bool,
    pub time: bool,
    /// An integer that rises from row to row, such as a serial key, for rows that come in no particular order.
    pub order: bool,
}

impl Shape {
    /// The number of fields in a row.
    pub(super) fn width(self) -> usize {
        2 + usize::from(self.score) + usize::from(self.time) + usize::from(self.order)
    }
}

/// Reads a batch whose rows have a key and then `N` numbers, which are NaN for NULL.
pub fn each_key<const N: usize>(
    batch: &[u8],
    rows: usize,
    mut visit: impl FnMut(Key, [f64; N]) -> Result<()>,
) -> Result<()> {
    let mut fields = BatchReader::new(batch, rows, 1 + N)?;
    for _ in 0..rows {
        let field = fields.unescaped();
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = fields.number()?.unwrap_or(f64::NAN);
        }
        key(&field).map_or(Ok(()), |key| visit(key, numbers))?;
    }
    Ok(())
}

/// Reads a batch whose rows have a key and a text, which is empty for NULL.
pub fn each_text(batch: &[u8], rows: usize, mut visit: impl FnMut(Key, &str) -> Result<()>) -> Result<()> {
    let mut fields = BatchReader::new(batch, rows, 2)?;
    for _ in 0..rows {
        let field = fields.unescaped();
        let text = fields.unescaped();
        let text = String::from_utf8_lossy(text.strip_prefix(b"'").unwrap_or(&text));
        key(&field).map_or(Ok(()), |key| visit(key, &text))?;
    }
    Ok(())
}

/// Visits the rows by their order, if they have one.
pub fn each_rating(batch: &[u8], rows: usize, shape: Shape, mut visit: impl FnMut(Rating) -> Result<()>) -> Result<()> {
    let mut fields = BatchReader::new(batch, rows, shape.width())?;
    let mut parsed = (0..rows).map(|_| fields.row(shape));
    let mut visit =
        |row: &Row| visit(Rating { user: key(&row.user), item: key(&row.item), score: row.score, time: row.time });
    if !shape.order {
        return parsed.try_for_each(|row| visit(&row?));
    }
    let mut sorted = parsed.collect::<Result<Vec<_>>>()?;
    sorted.sort_by_key(|row| row.order);
    sorted.iter().try_for_each(visit)
}

pub(super) struct Row<'a> {
    user: Cow<'a, [u8]>,
    pub item: Cow<'a, [u8]>,
    pub score: f64,
    pub time: Option<f64>,
    pub order: Option<i64>,
}

#[inline]
pub(super) fn key(field: &[u8]) -> Option<Key<'_>> {
    match field {
        [] => None,
        [b'\'', text @ ..] => Some(Key::Text(text)),
        _ => Some(Key::parse(field)),
    }
}

pub(super) struct BatchReader<'a> {
    rest: &'a [u8],
    escapes: bool,
}

impl<'a> BatchReader<'a> {
    /// Counts the fields first, so that a misaligned batch adds nothing.
    pub fn new(batch: &'a [u8], rows: usize, width: usize) -> Result<Self> {
        let found =
            if rows == 0 && batch.is_empty() { 0 } else { batch.iter().filter(|&&byte| byte == b',').count() + 1 };
        if Some(found) != rows.checked_mul(width) {
            return Err(Error::Input(format!("a batch of {rows} rows has {found} fields, not {width} a row")));
        }
        Ok(Self { rest: batch, escapes: batch.contains(&b'%') })
    }

    #[inline]
    pub fn row(&mut self, shape: Shape) -> Result<Row<'a>> {
        Ok(Row {
            user: self.unescaped(),
            item: self.unescaped(),
            score: if shape.score { self.number()?.unwrap_or(f64::NAN) } else { 1.0 },
            time: if shape.time { self.number()?.filter(|time| time.is_finite()) } else { None },
            order: if shape.order { self.integer() } else { None },
        })
    }

    #[inline]
    fn integer(&mut self) -> Option<i64> {
        match Key::parse(self.raw()) {
            Key::Integer(integer) => Some(integer),
            Key::Text(_) => None,
        }
    }

    #[inline]
    pub fn raw(&mut self) -> &'a [u8] {
        let (field, rest) =
            self.rest.split_at(self.rest.iter().position(|&byte| byte == b',').unwrap_or(self.rest.len()));
        self.rest = rest.get(1..).unwrap_or_default();
        field
    }

    /// So many fields as they stand, with the commas between them.
    #[inline]
    pub fn several(&mut self, count: usize) -> &'a [u8] {
        let start = self.rest;
        let bytes: usize = (0..count).map(|_| self.raw().len() + 1).sum();
        &start[..bytes - 1]
    }

    #[inline]
    pub fn unescaped(&mut self) -> Cow<'a, [u8]> {
        if self.escapes { percent_decode(self.raw()).into() } else { self.raw().into() }
    }

    #[inline]
    fn number(&mut self) -> Result<Option<f64>> {
        match self.raw() {
            [] => Ok(None),
            field => parse_number(field)
                .map(Some)
                .ok_or_else(|| Error::Input(format!("\"{}\" is not a number", Key::Text(field)))),
        }
    }
}

/// Stars are nearly always plain integers, which are far quicker to read than floats.
#[inline]
pub(crate) fn parse_number(text: &[u8]) -> Option<f64> {
    match Key::parse(text) {
        Key::Integer(integer) => Some(integer as f64),
        Key::Text(_) => str::from_utf8(text).ok()?.parse().ok(),
    }
}
