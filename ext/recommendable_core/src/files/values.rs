//! Keys, scores and times as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::dataset::batch::parse_number;
use crate::keys::Key;
use crate::{Error, Result};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
/// What databases, R and spreadsheets write for no value.
const NULLS: [&[u8]; 7] = [b"", b"nan", b"null", b"\\n", b"na", b"n/a", b"#n/a"];

#[inline]
pub fn key(field: &[u8]) -> Result<Option<Key<'_>>> {
    match Key::parse(field) {
        // "NA" is a fine id, so fewer spellings count as NULL here.
        Key::Text(text) if matches!(text.trim_ascii(), b"" | b"NULL" | b"\\N" | b"NaN" | b"#N/A") => Ok(None),
        Key::Text(text) if text.contains(&b'\n') => {
            Err(Error::Input("an id runs over several lines. Is a quote left open?".into()))
        }
        Key::Text(text) if str::from_utf8(text).is_err() => {
            Err(Error::Input(format!("the id \"{}\" is not UTF-8. Save the file as UTF-8", Key::Text(text))))
        }
        key => Ok(Some(key)),
    }
}

/// Seconds since 1970, from a number or an ISO 8601 date.
#[inline]
pub fn time(field: &[u8]) -> Result<Option<f64>> {
    let field = field.trim_ascii();
    let from_date = || {
        let text = str::from_utf8(field).ok()?;
        let zoned = || text.parse::<Timestamp>().ok().map(Timestamp::as_duration);
        let civil = || {
            let moment: DateTime = text.trim_end_matches(" UTC").parse().ok()?;
            Some(moment.duration_since(EPOCH))
        };
        Some((text.len() > 10).then(zoned).flatten().or_else(civil)?.as_secs_f64())
    };
    match parse_number(field).filter(|time| time.is_finite()).or_else(from_date) {
        None if !is_null(field) => Err(Error::Input(format!(
            "\"{}\" is neither a number nor a date like 2024-01-31, so the last of a repeated rating is unknown. \
             Pass timestamp: false to go by the order of the lines",
            Key::Text(field)
        ))),
        time => Ok(time),
    }
}

pub fn looks_numeric(field: &[u8]) -> bool {
    let field = field.trim_ascii();
    let digits = field.strip_prefix(b"-").unwrap_or(field);
    digits.iter().any(u8::is_ascii_digit) && digits.iter().all(|byte| byte.is_ascii_digit() || b"+.,".contains(byte))
}

pub fn is_null(field: &[u8]) -> bool {
    NULLS.iter().any(|null| field.trim_ascii().eq_ignore_ascii_case(null))
}

/// Reads scores, and learns from them whether the file's decimal mark is a point or a comma.
pub struct Decimals {
    mark: Option<u8>,
    /// Semicolons are the sign of a locale where `1.234` may be a thousand and more.
    doubts_points: bool,
}

impl Decimals {
    pub fn new(mark: Option<u8>, delimiter: u8) -> Self {
        Self { mark, doubts_points: delimiter == b';' }
    }

    #[inline]
    pub fn score(&mut self, field: &[u8]) -> Result<f64> {
        let field = field.trim_ascii();
        let score = match field.iter().rfind(|byte| matches!(byte, b'.' | b',')) {
            None => parse_number(field),
            Some(&last) => self.marked(field, last)?,
        };
        let score = score.or_else(|| is_null(field).then_some(f64::NAN));
        score.ok_or_else(|| Error::Input(format!("the score \"{}\" is not a number", Key::Text(field))))
    }

    /// A number whose `last` point or comma may be a decimal mark or may group thousands.
    fn marked(&mut self, field: &[u8], last: u8) -> Result<Option<f64>> {
        let other = |mark| if mark == b'.' { b',' } else { b'.' };
        let mark = match self.mark {
            Some(mark) => mark,
            None if !is_grouped(field, last) || last == b'.' && !self.doubts_points => *self.mark.insert(last),
            None if field.iter().filter(|&&byte| byte == last).count() > 1 => *self.mark.insert(other(last)),
            None => {
                let field = Key::Text(field);
                let advice = "Pass decimal: \".\" or decimal: \",\"";
                return Err(Error::Input(format!("the score \"{field}\" could have decimals or thousands. {advice}")));
            }
        };
        if mark == b'.' && !field.contains(&b',') {
            return Ok(parse_number(field));
        }

        let (whole, decimals) = field.split_at(field.iter().position(|&byte| byte == mark).unwrap_or(field.len()));
        if decimals.contains(&other(mark)) || whole.contains(&other(mark)) && !is_grouped(whole, other(mark)) {
            return Ok(None);
        }
        let digits = field.iter().filter(|&&byte| byte != other(mark));
        Ok(parse_number(&digits.map(|&byte| if byte == mark { b'.' } else { byte }).collect::<Vec<_>>()))
    }
}

/// Whether `text` is a whole number with `separator` between its thousands.
fn is_grouped(text: &[u8], separator: u8) -> bool {
    let mut groups = text.strip_prefix(b"-").unwrap_or(text).split(|&byte| byte == separator);
    let digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| matches!(first.len(), 1..=3) && first[0] != b'0' && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}
