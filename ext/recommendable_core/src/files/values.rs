//! Keys, scores and times as people write them.

use foldhash::HashMap;
use jiff::ZonedDateTime;
use jiff::fmt::strtime;
use jiff::tz::Offset;

use crate::dataset::batch::parse_number;
use crate::keys::Key;
use crate::{Error, Result};

/// What databases, R and spreadsheets write for no value.
const NULLS: [&[u8]; 7] = [b"", b"nan", b"null", b"\\n", b"na", b"n/a", b"#n/a"];
/// Seconds since 1970 are larger, and so is a date written as 20240131.
const LEAST_TIME: f64 = 1e7;
const REMEMBERED_DATES: usize = 20_000;

/// Text that was `decoded` has replacement characters for the bytes that made no sense.
#[inline]
pub fn key(field: &[u8], decoded: bool) -> Result<Option<Key<'_>>> {
    let is_sound = |text| str::from_utf8(text).is_ok_and(|text| !decoded || !text.contains('\u{fffd}'));
    match Key::parse(field) {
        // "NA" is a fine id, so fewer spellings count as NULL here.
        Key::Text(text) if matches!(text.trim_ascii(), b"" | b"NULL" | b"\\N" | b"NaN" | b"#N/A") => Ok(None),
        Key::Text(text) if text.contains(&b'\n') => {
            Err(Error::Input("an id runs over several lines. Is a quote left open?".into()))
        }
        key @ Key::Text(text) if !is_sound(text) => {
            let expected = if decoded { "in that encoding" } else { "UTF-8" };
            Err(Error::Input(format!(
                "the id \"{key}\" is not {expected}. Pass the file's own, as in encoding: \"latin1\""
            )))
        }
        key => Ok(Some(key)),
    }
}

/// Reads times as seconds since 1970. Dates are slow to parse and often repeat, so some are remembered.
#[derive(Default)]
pub struct Times {
    dates: HashMap<Vec<u8>, f64>,
}

impl Times {
    /// Takes a number, or a date, which is in UTC unless it has a zone.
    #[inline]
    pub fn read(&mut self, field: &[u8], format: Option<&str>) -> Result<Option<f64>> {
        let field = field.trim_ascii();
        let number = parse_number(field).filter(|time| time.is_finite() && format.is_none());
        let known = number.or_else(|| self.dates.get(field).copied());
        if known.is_some() || is_null(field) {
            return Ok(known);
        }
        let time = format.map_or_else(|| date(field), |format| formatted_date(field, format)).ok_or_else(|| {
            let advice = "Pass its format, as in time_format: \"%d/%m/%Y\", or timestamp: false to do without times";
            Error::Input(format!("\"{}\" is neither a number nor a date with one reading. {advice}", Key::Text(field)))
        })?;
        if self.dates.len() == REMEMBERED_DATES {
            self.dates.clear();
        }
        self.dates.insert(field.to_vec(), time);
        Ok(Some(time))
    }
}

/// The parser would also take "monday", and would take 01/02/2024 for January.
fn date(field: &[u8]) -> Option<f64> {
    year_at(field).filter(|&year| !field[..year].contains(&b'/'))?;
    let date = parse_datetime::parse_datetime_at_date(ZonedDateTime::default(), str::from_utf8(field).ok()?).ok()?;
    Some(date.as_zoned()?.timestamp().as_duration().as_secs_f64())
}

fn formatted_date(field: &[u8], format: &str) -> Option<f64> {
    let mut date = strtime::parse(format, field).ok()?;
    date.set_offset(date.offset().or(Some(Offset::UTC)));
    Some(date.to_timestamp().ok()?.as_duration().as_secs_f64())
}

fn year_at(field: &[u8]) -> Option<usize> {
    field.windows(4).position(|digits| digits.iter().all(u8::is_ascii_digit))
}

pub fn looks_like_time(field: &[u8]) -> bool {
    let is_date = || year_at(field).is_some() && field.iter().any(|byte| b"-/: ".contains(byte));
    parse_number(field.trim_ascii()).map_or_else(is_date, |number| number >= LEAST_TIME)
}

pub fn looks_numeric(field: &[u8]) -> bool {
    let field = field.trim_ascii();
    let digits = field.strip_prefix(b"-").unwrap_or(field);
    digits.iter().any(u8::is_ascii_digit) && digits.iter().all(|byte| byte.is_ascii_digit() || b"+.,".contains(byte))
}

fn is_null(field: &[u8]) -> bool {
    NULLS.iter().any(|null| field.eq_ignore_ascii_case(null))
}

/// Takes the decimal `mark`, if the caller gave one. Semicolons are the sign of a locale where 1.234 may be thousands.
#[inline]
pub fn score(field: &[u8], mark: Option<u8>, delimiter: u8) -> Result<f64> {
    let field = field.trim_ascii();
    let refused = |reason| Error::Input(format!("the score \"{}\" {reason}", Key::Text(field)));
    let score = match (mark, field.iter().rfind(|byte| b".,".contains(byte))) {
        (_, None) => parse_number(field),
        (None, Some(&last)) if is_grouped(field, last) && (last == b',' || delimiter == b';') => {
            return Err(refused("could have decimals or thousands. Pass decimal: \".\" or decimal: \",\""));
        }
        (Some(mark), _) | (None, Some(&mark)) => with_mark(field, mark),
    };
    score.or_else(|| is_null(field).then_some(f64::NAN)).ok_or_else(|| refused("is not a number"))
}

/// The other of point and comma may stand between thousands.
fn with_mark(field: &[u8], mark: u8) -> Option<f64> {
    if mark == b'.' && !field.contains(&b',') {
        return parse_number(field);
    }
    let other = if mark == b'.' { b',' } else { b'.' };
    let (whole, decimals) = field.split_at(field.iter().position(|&byte| byte == mark).unwrap_or(field.len()));
    if decimals.contains(&other) || whole.contains(&other) && !is_grouped(whole, other) {
        return None;
    }
    let digits = field.iter().filter(|&&byte| byte != other);
    parse_number(&digits.map(|&byte| if byte == mark { b'.' } else { byte }).collect::<Vec<_>>())
}

/// Whether `text` is a whole number with `separator` between its thousands.
fn is_grouped(text: &[u8], separator: u8) -> bool {
    let mut groups = text.strip_prefix(b"-").unwrap_or(text).split(|&byte| byte == separator);
    let digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| matches!(first.len(), 1..=3) && first[0] != b'0' && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}
