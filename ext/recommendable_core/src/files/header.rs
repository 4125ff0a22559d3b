//! Which of a file's first rows, if any, names its columns. Rows above that one are a title.

use itertools::Itertools;

use super::options::Names;
use super::roles::known_names;
use super::values::{is_null, looks_numeric};
use crate::{Error, Result};

pub type Row<'a> = Vec<&'a [u8]>;

/// `expected` is the caller's word on whether there is a header.
pub fn find(rows: &[Row], names: &Names, expected: Option<bool>) -> Result<Option<usize>> {
    // A title has fewer fields than most rows.
    let counts = rows.iter().map(|row| filled(row)).filter(|&count| count > 1).counts();
    let usual = counts.into_iter().max_by_key(|&(count, rows)| (rows, count)).map_or(2, |(count, _)| count);
    let Some(first) = rows.iter().position(|row| filled(row) >= usual || is_above_an_index(row, usual)) else {
        return Ok(None);
    };
    let row = &rows[first];
    let below = &rows[first + 1..];

    if expected == Some(false) {
        Ok(None)
    } else if let Some(named) = rows[..=first].iter().position(|row| is_named(row, names)) {
        Ok(Some(named))
    } else if expected == Some(true) || is_above_an_index(row, usual) || is_words_above_numbers(row, below) {
        Ok(Some(first))
    } else if known_names(row, names) > 0 && !row.iter().any(|field| looks_numeric(field) || is_null(field)) {
        let row = row.iter().map(|field| String::from_utf8_lossy(field)).join(", ");
        Err(Error::Input(format!("cannot tell whether \"{row}\" is a header. Pass header: true or header: false")))
    } else {
        Ok(None)
    }
}

pub fn is_named(row: &[&[u8]], names: &Names) -> bool {
    let ids = row.iter().filter(|name| name.trim_ascii().to_ascii_lowercase().ends_with(b"_id")).count();
    (known_names(row, names) > 1 || ids > 1) && !row.iter().any(|field| looks_numeric(field))
}

fn is_words_above_numbers(row: &[&[u8]], below: &[Row]) -> bool {
    let has_numbers = |column: usize| {
        let mut values = below.iter().filter_map(|row| row.get(column)).filter(|field| !is_null(field)).peekable();
        values.peek().is_some_and(|field| looks_numeric(field))
            && 2 * values.clone().filter(|field| looks_numeric(field)).count() > values.count()
    };
    !row.iter().any(|field| looks_numeric(field))
        && (0..row.len()).any(|column| !is_null(row[column]) && has_numbers(column))
}

/// R and pandas number the rows in a first column with no name, and pandas may number the other columns too.
fn is_above_an_index(row: &[&[u8]], usual: usize) -> bool {
    let [b"", others @ ..] = row else { return false };
    let numbered = others.iter().enumerate().all(|(column, name)| *name == column.to_string().as_bytes());
    others.len() > 1 && filled(others) + 1 == usual && (numbered || !others.iter().any(|name| looks_numeric(name)))
}

pub fn filled(row: &[&[u8]]) -> usize {
    row.iter().filter(|field| !field.trim_ascii().is_empty()).count()
}
