//! Users' histories, as a database packs them.
//!
//! They are in the `batch` format. A row that has an order ends with one more field, which says when it was last changed.
//! Sorting by those two here spares the database a window function, which is the dearest step of its statement.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::batch::{BatchReader, Row, Shape, key, parse_number};
use crate::Result;
use crate::keys::{Key, OwnedKey};

/// Some rows of a batch, which are a batch too.
#[derive(Clone, Default)]
pub struct Part {
    pub bytes: Vec<u8>,
    pub rows: usize,
}

/// Each user's rows.
pub fn by_user(batch: &[u8], rows: usize, shape: Shape) -> Result<HashMap<OwnedKey, Part>> {
    let mut fields = BatchReader::new(batch, rows, width(shape))?;
    let mut parts = HashMap::<OwnedKey, Part>::default();
    for _ in 0..rows {
        let user = fields.unescaped();
        let others = fields.several(width(shape) - 1);
        let Some(user) = key(&user) else { continue };
        let part = parts.entry(user.into()).or_default();
        // The user's own field is left empty.
        part.bytes.extend_from_slice(if part.rows == 0 { b"," } else { b",," });
        part.bytes.extend_from_slice(others);
        part.rows += 1;
    }
    Ok(parts)
}

/// Visits one user's rows, from the one that was changed first. Each comes with its item, its score, its time and its
/// revision, which rises from row to row unless nothing tells the two apart.
pub(super) fn each_row(
    batch: &[u8],
    rows: usize,
    shape: Shape,
    mut visit: impl FnMut(Key, f64, Option<f64>, u32),
) -> Result<()> {
    let mut fields = BatchReader::new(batch, rows, width(shape))?;
    let mut parsed = Vec::with_capacity(rows);
    for _ in 0..rows {
        let row = fields.row(shape)?;
        let changed = if shape.order { Stamp::parse(fields.raw()) } else { Stamp::Unknown };
        parsed.push((changed, row));
    }

    let mut sorted: Vec<_> = parsed.iter().collect();
    sorted.sort_by(|a, b| chronology(a, b));
    for (revision, alike) in (0..).zip(sorted.chunk_by(|a, b| chronology(a, b).is_eq())) {
        for (_, row) in alike {
            if let Some(item) = key(&row.item) {
                visit(item, row.score, row.time, revision);
            }
        }
    }
    Ok(())
}

fn width(shape: Shape) -> usize {
    shape.width() + usize::from(shape.order)
}

#[inline]
fn chronology((changed, row): &(Stamp, Row), (other_changed, other): &(Stamp, Row)) -> Ordering {
    let by_change = changed.partial_cmp(other_changed).expect("no stamp is NaN");
    by_change.then(row.order.cmp(&other.order))
}

/// When a row was changed. These sort as SQLite's values do, since only there can one column hold every kind.
#[derive(PartialEq, PartialOrd)]
enum Stamp<'a> {
    Unknown,
    Number(f64),
    Text(&'a [u8]),
}

impl<'a> Stamp<'a> {
    #[inline]
    fn parse(field: &'a [u8]) -> Self {
        if field.is_empty() {
            return Self::Unknown;
        }
        parse_number(field).filter(|number| !number.is_nan()).map_or(Self::Text(field), Self::Number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: Shape = Shape { score: false, time: false, order: true };

    fn revisions(batch: &[u8], rows: usize) -> Vec<(String, u32)> {
        let mut read = Vec::new();
        each_row(batch, rows, SHAPE, |item, _, _, revision| read.push((item.to_string(), revision))).unwrap();
        read
    }

    #[test]
    fn sorts_rows_by_their_change_and_then_by_their_order() {
        let rows =
            [",e,1,2025-01-01 00:00:00.5", ",d,2,2025-01-01 00:00:00", ",c,4,10", ",b,3,10", ",a,5,9.5", ",z,6,"];
        let expected = [("z", 0), ("a", 1), ("b", 2), ("c", 3), ("d", 4), ("e", 5)];
        assert_eq!(revisions(rows.join(",").as_bytes(), 6), expected.map(|(item, revision)| (item.into(), revision)));
    }

    #[test]
    fn rows_that_nothing_tells_apart_share_a_revision() {
        assert_eq!(revisions(b",a,,7,,b,,7,,c,,8", 3), [("a".into(), 0), ("b".into(), 0), ("c".into(), 1)]);
    }

    #[test]
    fn splits_a_batch_by_user() {
        let parts = by_user(b"1,a,2,,2,b,3,9,,x,4,9,1,c,1,", 4, SHAPE).unwrap();
        let first = &parts[&OwnedKey::Integer(1)];
        assert_eq!(revisions(&first.bytes, first.rows), [("c".into(), 0), ("a".into(), 1)]);
        assert_eq!(parts.len(), 2);
    }
}
