//! A Hash of options that Ruby has checked and filled in.

use std::str::FromStr;

use magnus::{Error, RHash, Ruby, Symbol, TryConvert, prelude::*};

use super::errors::error;

/// The variant of an enum that a Symbol names.
pub fn variant<T: FromStr>(ruby: &Ruby, name: Symbol) -> Result<T, Error> {
    name.name()?.parse().map_err(|_| unknown(ruby, name))
}

pub fn unknown(ruby: &Ruby, name: Symbol) -> Error {
    error(ruby, "OptionError", format!("unknown value {}", name.inspect()))
}

pub struct Options<'a> {
    pub ruby: &'a Ruby,
    hash: RHash,
}

impl<'a> Options<'a> {
    pub fn new(ruby: &'a Ruby, hash: RHash) -> Self {
        Self { ruby, hash }
    }

    pub fn get<T: TryConvert>(&self, name: &str) -> Result<T, Error> {
        self.hash.fetch(self.ruby.to_symbol(name))
    }

    pub fn optional<T: TryConvert>(&self, name: &str) -> Result<Option<T>, Error> {
        self.hash.lookup(self.ruby.to_symbol(name))
    }

    pub fn variant<T: FromStr>(&self, name: &str) -> Result<T, Error> {
        variant(self.ruby, self.get(name)?)
    }
}
