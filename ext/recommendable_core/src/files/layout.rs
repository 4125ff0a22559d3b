//! How a file is laid out, judged from its first lines.

use std::cmp::Reverse;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};
use itertools::Itertools;

use super::header::{self, Row, extent, mostly};
use super::options::{Choice, Columns, Options};
use super::roles::{self, Roles};
use super::values::{looks_like_time, looks_numeric};
use crate::{Error, Result};

/// A colon stands for MovieLens's `::`. Other things being equal, the earliest wins.
const DELIMITERS: [u8; 6] = *b":\t;,| ";
const SAMPLE_ROWS: usize = 100;
const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Layout {
    pub delimiter: Delimiter,
    pub roles: Roles,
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
            return Ok(Self { delimiter, roles: Roles::NETFLIX, preamble: 0, header: None, width: 3, padded: false });
        }

        let delimiter = Delimiter::detect(sample, &options.columns)?;
        let records = delimiter.sample(sample);
        let rows = delimiter.rows(&records);
        let header = header::find(&rows, options)?;
        let preamble = header.map_or(0, |header| header + 1);
        let first = rows[preamble..].iter().find(|row| extent(row) > 1);
        let names = header.map(|header| &rows[header][..]);
        // Without a header, the rows' commonest width counts, less the columns that none of them fills.
        let widths = rows.iter().map(Vec::len).counts().into_iter();
        let commonest = widths.max_by_key(|&(width, rows)| (rows, Reverse(width))).map_or(0, |(width, _)| width);
        let filled = rows.iter().map(|row| extent(row)).max().unwrap_or(0);
        let width = names.map_or(commonest.min(filled).max(2), <[_]>::len);

        let roles = Roles::new(names, width, &options.columns)?;
        let guessed_score = roles.score.filter(|_| header.is_none() && options.columns.score == Choice::Usual);
        if let Some(column) = guessed_score.filter(|&column| mostly(&rows, column, looks_like_time)) {
            let advice = format!("If they are, pass timestamp: {column}, and if not, score: {column}");
            return Err(Error::Input(format!("the scores look like times. {advice}")));
        }
        let padded = first.is_some_and(|row| row.iter().filter(|field| field.trim_ascii() == **field).count() < 2);
        Ok(Self { delimiter, roles, preamble, header: header.map(|header| records[header].clone()), width, padded })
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
        if found < self.roles.needed() || found > self.width && surplus() {
            let is_title = found < self.width && self.header.is_none();
            let advice =
                if is_title { ". A title needs a header below it, with the names of user: and item:" } else { "" };
            return Err(Error::Input(format!("expected {} fields, found {found}{advice}", self.width)));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Delimiter {
    pub byte: u8,
}

impl Delimiter {
    /// Ids, titles and numbers can hold any of the delimiters, so each is judged by what it makes of the rows.
    fn detect(sample: &[u8], columns: &Columns) -> Result<Self> {
        let evidence = DELIMITERS.map(|byte| {
            let delimiter = Self { byte };
            let records = delimiter.sample(sample);
            let rows = delimiter.rows(&records);
            let split = rows.iter().filter(|row| row.len() > 1 && extent(row) > 0).count();
            // Words with spaces between them look like any header.
            let has_header = byte != b' ' && rows.iter().any(|row| roles::is_header(row, columns));
            (delimiter, split, (has_header, mostly(&rows, 2, looks_numeric)))
        });
        let most = evidence.iter().map(|&(_, split, _)| split).max().unwrap_or(0);
        let likely = evidence.into_iter().filter(|&(_, split, _)| 2 * split > most);
        let (best, ..) = likely.min_by_key(|&(.., signs)| Reverse(signs)).ok_or_else(|| {
            Error::Input("expected a user and an item on each line, split by a comma, a semicolon, a tab or ::".into())
        })?;
        Ok(best)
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
