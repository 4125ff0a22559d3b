//! How a file is laid out, judged from its first lines.

use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::columns::{Columns, Names};
use super::values::looks_numeric;
use crate::{Error, Result};

/// In order of preference: a file with semicolons may have commas in its numbers. A colon stands for MovieLens's `::`.
const DELIMITERS: [u8; 6] = *b":\t;,| ";
const SAMPLE_ROWS: usize = 100;

pub struct Layout {
    pub delimiter: u8,
    pub columns: Columns,
    /// The number of records before the first rating.
    pub preamble: usize,
    /// Files that were joined end to end repeat it.
    pub header: Option<ByteRecord>,
    width: usize,
    /// Whether fields have spaces around them, as in `1, 2, 5`. Otherwise a space is part of a key.
    padded: bool,
}

impl Layout {
    pub fn detect(sample: &[u8], names: &Names) -> Result<Self> {
        let mut layout =
            Self { delimiter: b',', columns: Columns::NETFLIX, preamble: 0, header: None, width: 3, padded: false };
        let filled = |row: &&ByteRecord| !is_blank(row);
        if layout.rows(sample).iter().find(filled).is_none_or(|row| heading(row).is_some()) {
            return Ok(layout);
        }

        // The delimiter is the one that splits the most rows, since a title may hold any of them.
        let split_rows = |&delimiter: &u8| {
            let rows = Self { delimiter, header: None, ..layout }.rows(sample);
            let splits =
                |row: &&ByteRecord| if delimiter == b':' { row.len() > 2 && row[1].is_empty() } else { row.len() > 1 };
            rows.iter().filter(filled).filter(splits).count()
        };
        let counts = DELIMITERS.map(|delimiter| (delimiter, split_rows(&delimiter)));
        let most = counts.iter().map(|count| count.1).max().unwrap_or(0);
        layout.delimiter = counts.iter().find(|count| count.1 * 2 > most).map(|count| count.0).ok_or_else(|| {
            Error::Input("expected a user and an item on each line, split by a comma, a semicolon, a tab or ::".into())
        })?;

        let records = layout.rows(sample);
        let rows: Vec<Vec<&[u8]>> = records.iter().map(|record| layout.fields(record).collect()).collect();
        let header = find_header(&rows, names);
        let first = header.or_else(|| records.iter().position(|row| !is_blank(row))).unwrap_or(0);
        layout.width = rows[first].iter().rposition(|field| !field.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        layout.padded =
            rows[first].iter().filter(|field| field.trim_ascii() == **field).count() < rows[first].len().min(2);
        layout.columns = match header {
            Some(header) => Columns::named(&rows[header], names)?,
            None => {
                // An empty last field in the first row is still a column.
                layout.width = rows.iter().find(|row| row.len() > 1).map_or(2, |row| row.len());
                let used =
                    |column: usize| rows.iter().any(|row| row.get(column).is_some_and(|field| !field.is_empty()));
                layout.width = (2..layout.width).rfind(|&column| used(column)).map_or(2, |last| last + 1);
                Columns::by_position(layout.width, names)?
            }
        };
        layout.preamble = header.map_or(0, |header| header + 1);
        layout.header = header.map(|header| records[header].clone());
        Ok(layout)
    }

    pub fn reader<R: Read>(&self, text: R) -> Reader<R> {
        ReaderBuilder::new().delimiter(self.delimiter).has_headers(false).flexible(true).from_reader(text)
    }

    #[inline]
    pub fn field<'a>(&self, record: &'a ByteRecord, column: usize) -> &'a [u8] {
        let field = record.get(column * self.stride()).unwrap_or_default();
        if self.padded { field.trim_ascii() } else { field }
    }

    /// A row may leave out columns that are not read, but a surplus means that its fields have slipped.
    #[inline]
    pub fn check_width(&self, record: &ByteRecord) -> Result<()> {
        let found = record.len().div_ceil(self.stride());
        let surplus = || self.fields(record).skip(self.width).any(|field| !field.trim_ascii().is_empty());
        if found < self.columns.needed() || found > self.width && surplus() {
            return Err(Error::Input(format!("expected {} fields, found {found}", self.width)));
        }
        Ok(())
    }

    /// `::` is read as two colons with nothing between them.
    fn stride(&self) -> usize {
        if self.delimiter == b':' { 2 } else { 1 }
    }

    fn fields<'a>(&self, record: &'a ByteRecord) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        record.iter().step_by(self.stride())
    }

    fn rows(&self, sample: &[u8]) -> Vec<ByteRecord> {
        self.reader(sample).into_byte_records().map_while(|record| record.ok()).take(SAMPLE_ROWS).collect()
    }
}

/// The first row that names the columns: by names that are known, or else by being words above numbers.
fn find_header(rows: &[Vec<&[u8]>], names: &Names) -> Option<usize> {
    let filled = |row: &[&[u8]]| row.iter().filter(|field| !field.trim_ascii().is_empty()).count();
    let has_number = |row: &[&[u8]]| row.iter().any(|field| looks_numeric(field));
    let first_rating = rows.iter().position(|row| filled(row) > 1 && has_number(row));

    rows.iter()
        .position(|row| Columns::recognizes(row, names))
        .filter(|&header| {
            // A title may hold a date or a count, but many such rows are ratings.
            rows[..header].iter().filter(|row| filled(row) > 1 && has_number(row)).count() < 5
        })
        .or_else(|| {
            let above = &rows[..first_rating?];
            let header = above.iter().rposition(|row| filled(row) > 1)?;
            let mostly_numbers = rows[header + 1..]
                .iter()
                .filter(|row| filled(row) > 1)
                .all(|row| has_number(row) || row.contains(&&b""[..]));
            (mostly_numbers && filled(&rows[header]) >= filled(&rows[first_rating?])).then_some(header)
        })
}

#[inline]
pub fn is_blank(record: &ByteRecord) -> bool {
    record.as_slice().iter().all(u8::is_ascii_whitespace)
}

/// The item of a Netflix Prize heading, such as `17:`.
#[inline]
pub fn heading(record: &ByteRecord) -> Option<&[u8]> {
    let item = record.as_slice().trim_ascii().strip_suffix(b":")?;
    item.iter().all(u8::is_ascii_digit).then_some(item)
}
