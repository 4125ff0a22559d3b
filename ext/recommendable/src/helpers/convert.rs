//! Ids, figures and bytes between Ruby and the core.

use magnus::{Error, Integer, IntoValue, RArray, RHash, RString, Ruby, Symbol, Value, prelude::*};
use recommendable_core::keys::{Key, Keys, OwnedKey};

use super::errors::error;

/// Starts the key of a Symbol. No UTF-8 string has this byte.
const SYMBOL: u8 = 0xFF;

/// None for nil.
pub fn key(ruby: &Ruby, id: Value) -> Result<Option<OwnedKey>, Error> {
    let refused = |reason| error(ruby, "InputError", format!("the id {} {reason}", id.inspect()));
    let key = if let Some(integer) = Integer::from_value(id) {
        OwnedKey::Integer(integer.to_i64().map_err(|_| refused("does not fit in 64 bits"))?)
    } else if let Some(string) = RString::from_value(id) {
        OwnedKey::Text(string.to_string().map_err(|_| refused("is not valid text"))?.into_bytes().into())
    } else if let Some(symbol) = Symbol::from_value(id) {
        let name = symbol.name().map_err(|_| refused("is not valid text"))?;
        OwnedKey::Text([&[SYMBOL], name.as_bytes()].concat().into())
    } else if id.is_nil() {
        return Ok(None);
    } else {
        return Err(refused("is not an Integer, a String or a Symbol"));
    };
    Ok(Some(key))
}

/// An id as `keys` have it. Ids come from parameters and files, so `7`, `"7"` and `:"7"` find each other.
pub fn key_among(ruby: &Ruby, keys: &Keys, id: Value) -> Result<Option<OwnedKey>, Error> {
    Ok(key(ruby, id)?.map(|key| respell(keys, key.key())))
}

pub fn respell(keys: &Keys, key: Key) -> OwnedKey {
    let other_spelling = || match key {
        Key::Text([SYMBOL, name @ ..]) => keys.find(Key::Text(name)),
        Key::Text(name) => keys.index(Key::Text(&[&[SYMBOL], name].concat())),
        Key::Integer(_) => None,
    };
    keys.find(key).or_else(other_spelling).map_or_else(|| keys.respell(key), |index| keys.key(index).into())
}

pub fn keys_among(ruby: &Ruby, known: &Keys, ids: RArray) -> Result<Vec<OwnedKey>, Error> {
    Ok(keys(ruby, ids)?.iter().map(|key| respell(known, key.key())).collect())
}

pub fn keys(ruby: &Ruby, ids: RArray) -> Result<Vec<OwnedKey>, Error> {
    let mut keys = Vec::with_capacity(ids.len());
    for position in 0..ids.len() {
        keys.extend(key(ruby, ids.entry(position as isize)?)?);
    }
    Ok(keys)
}

pub fn id(ruby: &Ruby, key: Key) -> Value {
    match key {
        Key::Integer(integer) => integer.into_value_with(ruby),
        Key::Text([SYMBOL, name @ ..]) => ruby.to_symbol(String::from_utf8_lossy(name)).as_value(),
        Key::Text(text) => ruby.enc_str_new(text, ruby.utf8_encoding()).as_value(),
    }
}

/// `[[id, score], ...]`
pub fn scored_ids<'a>(ruby: &Ruby, list: impl Iterator<Item = (Key<'a>, f32)>) -> RArray {
    ruby.ary_from_iter(list.map(|(key, score)| (id(ruby, key), score)))
}

/// `[ids, scores]`
pub fn ids_and_scores<'a>(ruby: &Ruby, list: impl Iterator<Item = (Key<'a>, f32)> + Clone) -> (RArray, RArray) {
    let ids = ruby.ary_from_iter(list.clone().map(|(key, _)| id(ruby, key)));
    let scores = ruby.ary_from_iter(list.map(|(_, score)| score));
    (ids, scores)
}

/// `{ name: value, ... }`
pub fn symbol_hash<'a, T: IntoValue>(ruby: &Ruby, pairs: impl IntoIterator<Item = (&'a str, T)>) -> RHash {
    ruby.hash_from_iter(pairs.into_iter().map(|(name, value)| (ruby.to_symbol(name), value)))
}

/// A copy, which the collector cannot move and other threads cannot change.
pub fn bytes(string: RString) -> Vec<u8> {
    // SAFETY: no Ruby code runs while the slice is alive.
    unsafe { string.as_slice() }.to_vec()
}
