//! The ways that ratings reach a `Builder`.

pub mod batch;
pub mod file;

use crate::keys::Key;

/// Stars are nearly always plain integers, which are far quicker to read than floats.
#[inline]
fn number(text: &[u8]) -> Option<f64> {
    match Key::parse(text) {
        Key::Integer(integer) => Some(integer as f64),
        Key::Text(_) => str::from_utf8(text).ok()?.parse().ok(),
    }
}
