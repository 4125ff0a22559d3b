//! Reads files line by line into a builder.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::layout::{self, Layout};
use super::options::Options;
use super::values::{self, Decimals};
use crate::dataset::{Builder, Dataset, Duplicates, Rating};
use crate::{Error, HeapSize, Progress, Result};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// A blank line that is added to each file. It ends up inside a field only if a quote is never closed.
const END: &[u8] = b"\n\x0C";
/// How much of a file decides its layout.
const SAMPLE_BYTES: u64 = 1 << 16;

/// The rows of some files, ready to become a dataset.
#[derive(Default)]
pub struct FileRows {
    builder: Builder,
    scored: Option<bool>,
    /// The first time that made no sense, which matters only if a pair repeats.
    bad_time: Option<Error>,
}

impl FileRows {
    pub fn read(paths: &[PathBuf], options: &Options, progress: &Progress) -> Result<Self> {
        let mut rows = Self { builder: Builder::new(false, options.memory_limit), ..Self::default() };
        for path in paths {
            rows.read_file(path, options, progress)?;
        }
        rows.builder.settle_key_types();
        Ok(rows)
    }

    /// Whether there was a column of scores.
    pub fn scored(&self) -> bool {
        self.scored == Some(true)
    }

    pub fn finish(self, duplicates: Duplicates, progress: &Progress) -> Result<Dataset> {
        let dataset = self.builder.finish(duplicates, progress)?;
        match self.bad_time {
            Some(error) if duplicates == Duplicates::Last && dataset.tally().duplicates > 0 => Err(error),
            _ => Ok(dataset),
        }
    }

    fn read_file(&mut self, path: &Path, options: &Options, progress: &Progress) -> Result<()> {
        let unreadable = |cause: io::Error| Error::Input(cause.to_string()).at(path.display());
        let mut text = open(path).map_err(unreadable)?;
        let mut sample = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).map_err(unreadable)?;
        let layout = Layout::detect(&sample, options).map_err(|error| error.at(path.display()))?;
        let scored = layout.columns.score.is_some();
        if !sample.trim_ascii().is_empty() && *self.scored.get_or_insert(scored) != scored {
            return Err(Error::Input("some of the files have scores, and some do not".into()).at(path.display()));
        }

        let mut line =
            Line { decimals: Decimals::new(options.decimal, layout.delimiter.byte), layout, item: Vec::new() };
        let mut reader = line.layout.delimiter.reader(Cursor::new(sample).chain(text).chain(END).take(0));
        let mut record = ByteRecord::new();
        for number in 0.. {
            progress.check()?;
            let start = reader.position().clone();
            let located = |error: Error| error.at(format_args!("{}:{}", path.display(), line_number(path, &start)));

            reader.get_mut().set_limit(MAX_LINE_BYTES);
            let more = reader.read_byte_record(&mut record).map_err(|cause| unreadable(cause.into()))?;
            if reader.get_ref().limit() == 0 {
                let cause = format!("the line is over {MAX_LINE_BYTES} bytes long. Is a quote left open?");
                return Err(located(Error::Limit(cause)));
            } else if record.as_slice().ends_with(END) {
                return Err(located(Error::Input("a field runs to the end of the file. Is a quote left open?".into())));
            } else if !more {
                break;
            } else if number >= line.layout.preamble {
                let bad_time = line.add_to(&mut self.builder, &record).map_err(located)?;
                if self.bad_time.is_none() {
                    self.bad_time = bad_time.map(located);
                }
            }
        }
        Ok(())
    }
}

/// What it takes to understand the next line of a file.
struct Line {
    layout: Layout,
    decimals: Decimals,
    /// In the Netflix Prize's layout, the item that the last heading named.
    item: Vec<u8>,
}

impl Line {
    /// Returns what was wrong with the line's time, if anything.
    fn add_to(&mut self, builder: &mut Builder, record: &ByteRecord) -> Result<Option<Error>> {
        let Self { layout, decimals, item } = self;
        if layout::is_blank(record) || layout.repeats_header(record) {
            return Ok(None);
        } else if let (None, Some(heading)) = (layout.columns.item, layout::heading(record)) {
            *item = heading.to_vec();
            return Ok(None);
        }
        layout.check_width(record)?;

        let columns = layout.columns;
        let field = |column| layout.field(record, column);
        let time = columns.time.map(|column| values::time(field(column))).transpose();
        builder.add(Rating {
            user: values::key(field(columns.user))?,
            item: values::key(columns.item.map_or(item, field))?,
            score: columns.score.map_or(Ok(1.0), |column| decimals.score(field(column)))?,
            time: time.as_ref().ok().copied().flatten().flatten(),
        })?;
        Ok(time.err())
    }
}

fn open(path: &Path) -> io::Result<impl Read> {
    let file = File::open(path)?;
    let gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let bytes: Box<dyn Read> = if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The line of the first text from `start` on. The CSV reader's own count slips on blank lines and CRLF, but has to do
/// for a pipe, which cannot be read twice.
fn line_number(path: &Path, start: &csv::Position) -> u64 {
    if !path.is_file() {
        return start.line();
    }
    let bytes = open(path).into_iter().flat_map(|text| BufReader::new(text).bytes().map_while(io::Result::ok));
    let mut line = 1;
    let mut previous = 0;
    for (position, byte) in (0..).zip(bytes) {
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => line += 1,
            _ if position >= start.byte() => break,
            _ => {}
        }
        previous = byte;
    }
    line
}

impl HeapSize for FileRows {
    fn heap_bytes(&self) -> usize {
        self.builder.heap_bytes()
    }
}
