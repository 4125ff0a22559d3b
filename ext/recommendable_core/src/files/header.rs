//! Which of a file's first rows, if any, names its columns, and whether the others hold one rating each.

use itertools::Itertools;

use super::options::{Choice, Options};
use super::roles::{self, ADVICE};
use super::values::{looks_like_time, looks_numeric};
use crate::{Error, Result};

pub type Row<'a> = Vec<&'a [u8]>;

/// Narrower rows above a header are a title.
pub fn find(rows: &[Row], options: &Options) -> Result<Option<usize>> {
    let named = rows.iter().position(|row| roles::is_header(row, &options.columns));
    let named = named.filter(|&header| rows[..header].iter().all(|title| extent(title) < extent(&rows[header])));
    if named.is_some() && options.header != Some(false) {
        return Ok(named);
    }
    let Some(first) = rows.iter().position(|row| extent(row) > 1) else { return Ok(None) };
    let top = &rows[first];
    let below = rows[first..].iter().filter(|&row| extent(row) > 1 && row != top).collect_vec();
    if options.columns.item == Choice::Usual && has_many_items_a_row(top, &below) {
        let layout = "this looks like a pivot table or a list for each user, and a line has to hold one rating";
        return Err(Error::Input(format!("{layout}. If each does: {ADVICE}")));
    }

    // The name of a column is no number, and is not among the column's values.
    let is_value = |(column, field)| below.iter().any(|row| row.get(column) == Some(field));
    match options.header {
        Some(given) => Ok(given.then_some(first)),
        None if top.iter().any(|field| looks_numeric(field)) || top.iter().enumerate().any(is_value) => Ok(None),
        None => {
            let top = roles::listed(top);
            Err(Error::Input(format!(
                "cannot tell whether \"{top}\" is a header. Pass header: true or false. {ADVICE}"
            )))
        }
    }
}

fn has_many_items_a_row(top: &Row, below: &[&Row]) -> bool {
    let rows = || below.iter().copied().chain([top]);
    let ids_on_top = top.len() > 2 && !looks_numeric(top[0]) && top[1..].iter().all(|field| looks_numeric(field));
    let has_corner = top[0].is_empty() || roles::is_known(top[0]) || mostly(below, 0, looks_numeric);
    let is_long = rows().any(|row| extent(row) > 3) && !mostly(rows(), 3, looks_like_time);
    let is_list = |field: &[u8]| {
        let mut parts = field.split(|byte| b" \t,;|[]".contains(byte)).filter(|part| !part.is_empty());
        parts.clone().count() > 1 && parts.all(looks_numeric)
    };
    let has_lists = rows().any(|row| is_list(row[0]) || is_list(row[1]));
    rows().map(|row| row[0]).all_unique() && (ids_on_top && has_corner || is_long || has_lists)
}

/// Whether most of the values in a column pass a `test`.
pub fn mostly<'a, R: AsRef<[&'a [u8]]>>(
    rows: impl IntoIterator<Item = R>,
    column: usize,
    test: fn(&[u8]) -> bool,
) -> bool {
    let values = rows.into_iter().filter_map(|row| row.as_ref().get(column).copied());
    let results = values.filter(|value| !value.trim_ascii().is_empty()).counts_by(test);
    results.get(&true) > results.get(&false)
}

/// The number of fields, less the empty ones with which spreadsheets pad a row.
pub fn extent(row: &[&[u8]]) -> usize {
    row.iter().rposition(|field| !field.trim_ascii().is_empty()).map_or(0, |last| last + 1)
}
