//! Reads files line by line into a builder.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::layout::{self, Layout};
use super::options::Options;
use super::roles::Roles;
use super::values::{self, Times};
use crate::dataset::{Builder, Dataset, Duplicates, Rating};
use crate::{Error, HeapSize, Progress, Result};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// A blank line that is added to each file. It ends up inside a field only if a quote is never closed.
const END: &[u8] = b"\n\x0C";
/// How much of a file decides its layout.
const SAMPLE_BYTES: u64 = 1 << 16;

/// The rows of some files, ready to become a dataset.
pub struct FileRows {
    builder: Builder,
    scored: Option<bool>,
}

impl FileRows {
    pub fn read(paths: &[PathBuf], options: &Options, progress: &Progress) -> Result<Self> {
        let mut rows = Self { builder: Builder::new(false, options.memory_limit), scored: None };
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
        self.builder.finish(duplicates, progress)
    }

    fn read_file(&mut self, path: &Path, options: &Options, progress: &Progress) -> Result<()> {
        let unreadable = |cause: io::Error| Error::Input(cause.to_string()).at(path.display());
        let mut text = open(path, options).map_err(unreadable)?;
        let mut sample = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).map_err(unreadable)?;
        let layout = Layout::detect(&sample, options).map_err(|error| error.at(path.display()))?;
        let scored = layout.roles.score.is_some();
        if !sample.trim_ascii().is_empty() && *self.scored.get_or_insert(scored) != scored {
            return Err(Error::Input("some of the files have scores, and some do not".into()).at(path.display()));
        }

        let mut line = Line { layout, options, times: Times::default(), item: Vec::new() };
        let mut reader = line.layout.delimiter.reader(Cursor::new(sample).chain(text).chain(END).take(0));
        let mut record = ByteRecord::new();
        for number in 0.. {
            progress.check()?;
            let start = reader.position().clone();
            let place = || format!("{}:{}", path.display(), line_number(path, options, &start));
            let located = |error: Error| error.at(place());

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
                line.add_to(&mut self.builder, &record).map_err(located)?;
            }
        }
        Ok(())
    }
}

/// What it takes to understand the next line of a file.
struct Line<'a> {
    layout: Layout,
    options: &'a Options,
    times: Times,
    /// In the Netflix Prize's layout, the item that the last heading named.
    item: Vec<u8>,
}

impl Line<'_> {
    fn add_to(&mut self, builder: &mut Builder, record: &ByteRecord) -> Result<()> {
        let Self { layout, options, times, item } = self;
        let Roles { user, item: item_column, score, time } = layout.roles;
        if layout::is_blank(record) || layout.repeats_header(record) {
            return Ok(());
        } else if let (None, Some(heading)) = (item_column, layout::heading(record)) {
            *item = heading.to_vec();
            return Ok(());
        }
        layout.check_width(record)?;

        let field = |column| layout.field(record, column);
        builder.add(Rating {
            user: values::key(field(user), options.encoding.is_some())?,
            item: values::key(item_column.map_or(item, field), options.encoding.is_some())?,
            score: score
                .map_or(Ok(1.0), |score| values::score(field(score), options.decimal, layout.delimiter.byte))?,
            time: time.map_or(Ok(None), |time| times.read(field(time), options.time_format.as_deref()))?,
        })
    }
}

fn open(path: &Path, options: &Options) -> io::Result<impl Read> {
    let encoding = options.encoding.as_ref().map(|label| {
        let unknown = || io::Error::other(format!("the encoding \"{label}\" is unknown. Names are like \"latin1\""));
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
    });
    let file = File::open(path)?;
    let gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let bytes: Box<dyn Read> = if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding.transpose()?).utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The line of the first text from `start` on. The CSV reader's own count slips on blank lines and CRLF, but has to do
/// for a pipe, which cannot be read twice.
fn line_number(path: &Path, options: &Options, start: &csv::Position) -> u64 {
    if !path.is_file() {
        return start.line();
    }
    let bytes = open(path, options).into_iter().flat_map(|text| BufReader::new(text).bytes().map_while(io::Result::ok));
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
