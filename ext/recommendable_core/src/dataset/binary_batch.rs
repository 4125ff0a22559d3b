//! Rows of integer keys that a database has packed without spelling them, which takes it about half the work.
//!
//! Each field is eight big-endian bytes. Keys and the order are integers, and a score is a float. A time counts
//! microseconds since 2000, and is kept to the second, since the order settles the rest. A row with a NULL key is counted,
//! and has no bytes.

use super::batch::Shape;
use super::builder::Rating;
use crate::keys::Key;
use crate::{Error, Result};

const SECONDS_BEFORE_2000: i64 = 946_684_800;

/// Visits the rows by their order, if they have one.
pub fn each_rating(batch: &[u8], rows: usize, shape: Shape, mut visit: impl FnMut(Rating) -> Result<()>) -> Result<()> {
    let width = shape.width();
    let (fields, rest) = batch.as_chunks::<8>();
    if !rest.is_empty() || !fields.len().is_multiple_of(width) || fields.len() / width > rows {
        return Err(Error::Input(format!("a batch of {rows} rows has {} bytes, not {} a row", batch.len(), 8 * width)));
    }

    let keyless = Rating { user: None, item: None, score: f64::NAN, time: None };
    (fields.len() / width..rows).try_for_each(|_| visit(keyless))?;

    let key = |field| Some(Key::Integer(i64::from_be_bytes(field)));
    let mut sorted: Vec<_> = fields.chunks_exact(width).collect();
    if shape.order {
        sorted.sort_by_key(|row| i64::from_be_bytes(row[width - 1]));
    }
    sorted.into_iter().try_for_each(|row| {
        let score = if shape.score { f64::from_be_bytes(row[2]) } else { 1.0 };
        let time = if shape.time { time(row[2 + usize::from(shape.score)]) } else { None };
        visit(Rating { user: key(row[0]), item: key(row[1]), score, time })
    })
}

/// The least and the greatest stand for the infinities.
#[inline]
fn time(field: [u8; 8]) -> Option<f64> {
    let microseconds = i64::from_be_bytes(field);
    let is_finite = microseconds != i64::MIN && microseconds != i64::MAX;
    is_finite.then(|| (microseconds.div_euclid(1_000_000) + SECONDS_BEFORE_2000) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_rows_by_their_order_and_refuses_a_short_batch() {
        let rows = [[i64::MIN, 8, i64::MIN, 2], [-1, 8, -1, 1]];
        let batch: Vec<_> = rows.as_flattened().iter().flat_map(|field| field.to_be_bytes()).collect();
        let shape = Shape { score: false, time: true, order: true };
        let mut read = Vec::new();
        let mut visit = |row: Rating| {
            read.push((row.user.map(|key| key.to_string()), row.time));
            Ok(())
        };
        each_rating(&batch, 3, shape, &mut visit).unwrap();
        assert!(each_rating(&batch[1..], 2, shape, &mut visit).is_err());
        let least = Some(i64::MIN.to_string());
        assert_eq!(read, [(None, None), (Some("-1".into()), Some(946_684_799.0)), (least, None)]);
    }
}
