//! How a file is laid out, judged from its first lines.

use std::cmp::Reverse;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::header::{self, Row, filled};
use super::options::{Names, Options};
use super::roles::ColumnRoles;
use super::values::looks_numeric;
use crate::{Error, Result};

/// A colon stands for MovieLens's `::`. Other things being equal, the earliest wins.
const DELIMITERS: [u8; 6] = *b":\t;,| ";
const SAMPLE_ROWS: usize = 100;
const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Layout {
    pub delimiter: Delimiter,
    pub columns: ColumnRoles,
    /// The number of records before the first rating.
    pub preamble: usize,
    header: Option<ByteRecord>,
    width: usize,
    /// Whether fields have spaces around them, as in `1, 2, 5`. Otherwise a space is part of a key.
    padded: bool,
}

impl Layout {
    pub fn detect(sample: &[u8], options: &Options) -> Result<Self> {
        let delimiter = Delimiter { byte: b',' };
        let first_record = delimiter.sample(sample).into_iter().find(|record| !is_blank(record));
        if first_record.is_none_or(|record| heading(&record).is_some()) {
            return Ok(Self {
                delimiter,
                columns: ColumnRoles::NETFLIX,
                preamble: 0,
                header: None,
                width: 3,
                padded: false,
            });
        }

        let delimiter = Delimiter::detect(sample, &options.names)?;
        let records = delimiter.sample(sample);
        let rows = delimiter.rows(&records);
        let header = header::find(&rows, &options.names, options.header)?;
        let preamble = header.map_or(0, |header| header + 1);
        let first = rows[preamble..].iter().find(|row| filled(row) > 1);

        // Spreadsheets pad rows with empty columns.
        let counted = header.map_or(&rows[..], |header| &rows[header..=header]);
        let used = |&column: &usize| counted.iter().any(|row| filled(row.get(column..=column).unwrap_or_default()) > 0);
        let padded_width = header.map(|header| &rows[header]).or(first).map_or(0, Vec::len);
        let width = (2..padded_width).rfind(used).map_or(2, |last| last + 1);
        let columns = match header {
            Some(header) => ColumnRoles::named(&rows[header], &options.names)?,
            None => ColumnRoles::by_position(width, &options.names)?,
        };
        let padded = first.is_some_and(|row| row.iter().filter(|field| field.trim_ascii() == **field).count() < 2);
        Ok(Self { delimiter, columns, preamble, header: header.map(|header| records[header].clone()), width, padded })
    }

    /// Files that were joined end to end repeat their header.
    #[inline]
    pub fn repeats_header(&self, record: &ByteRecord) -> bool {
        let text = record.as_slice();
        self.header.as_ref().is_some_and(|header| text.strip_prefix(BOM).unwrap_or(text) == header.as_slice())
    }

    #[inline]
    pub fn field<'a>(&self, record: &'a ByteRecord, column: usize) -> &'a [u8] {
        let field =
            if self.delimiter.repeats() { self.delimiter.fields(record).nth(column) } else { record.get(column) };
        if self.padded { field.unwrap_or_default().trim_ascii() } else { field.unwrap_or_default() }
    }

    /// A row may leave out columns that are not read, but a surplus means that its fields have slipped.
    #[inline]
    pub fn check_width(&self, record: &ByteRecord) -> Result<()> {
        let found = if self.delimiter.repeats() { self.delimiter.fields(record).count() } else { record.len() };
        let surplus = || self.delimiter.fields(record).skip(self.width).any(|field| !field.trim_ascii().is_empty());
        if found < self.columns.needed() || found > self.width && surplus() {
            let advice = if found == 1 && self.header.is_none() { ". A title needs a header below it" } else { "" };
            return Err(Error::Input(format!("expected {} fields, found {found}{advice}", self.width)));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Delimiter {
    pub byte: u8,
}

/// What a delimiter makes of a file's first rows.
struct Evidence {
    delimiter: Delimiter,
    /// How many of the rows it splits.
    split: usize,
    has_header: bool,
    /// Whether most of those have a number where a score would be.
    has_scores: bool,
}

impl Delimiter {
    /// Ids, titles and numbers can hold any of the delimiters, so each is judged by what it makes of the rows.
    fn detect(sample: &[u8], names: &Names) -> Result<Self> {
        let evidence = DELIMITERS.map(|byte| {
            let delimiter = Self { byte };
            let records = delimiter.sample(sample);
            let rows = delimiter.rows(&records);
            let split = rows.iter().filter(|row| row.len() > 1 && filled(row) > 0).count();
            let scored = rows.iter().filter(|row| row.get(2).is_some_and(|field| looks_numeric(field))).count();
            let has_header = rows.iter().any(|row| header::is_named(row, names));
            Evidence { delimiter, split, has_header, has_scores: 2 * scored > split }
        });
        let most = evidence.iter().map(|evidence| evidence.split).max().unwrap_or(0);
        let likely = evidence.into_iter().filter(|evidence| 2 * evidence.split > most);
        // Words with spaces between them look like anything, so a space has to be the only choice or give scores.
        let best = likely.min_by_key(|evidence| {
            let is_named = evidence.has_header && evidence.delimiter.byte != b' ';
            Reverse((is_named, evidence.has_scores))
        });
        best.map(|evidence| evidence.delimiter).ok_or_else(|| {
            Error::Input("expected a user and an item on each line, split by a comma, a semicolon, a tab or ::".into())
        })
    }

    pub fn reader<R: Read>(self, text: R) -> Reader<R> {
        ReaderBuilder::new().delimiter(self.byte).has_headers(false).flexible(true).from_reader(text)
    }

    /// Whether it comes in runs, which the CSV reader takes for empty fields.
    #[inline]
    fn repeats(self) -> bool {
        matches!(self.byte, b':' | b' ')
    }

    fn fields(self, record: &ByteRecord) -> impl Iterator<Item = &[u8]> {
        // A lone colon, as in a time, is no delimiter.
        let single = self.byte == b':' && record.get(1).is_some_and(|field| !field.is_empty());
        let fields =
            record.iter().step_by(if self.byte == b':' { 2 } else { 1 }).take(if single { 1 } else { usize::MAX });
        fields.filter(move |field| self.byte != b' ' || !field.is_empty())
    }

    fn sample(self, sample: &[u8]) -> Vec<ByteRecord> {
        self.reader(sample).into_byte_records().map_while(|record| record.ok()).take(SAMPLE_ROWS).collect()
    }

    fn rows(self, records: &[ByteRecord]) -> Vec<Row<'_>> {
        records.iter().map(|record| self.fields(record).collect()).collect()
    }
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
