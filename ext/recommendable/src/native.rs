//! The functions and constants of `Native` itself.

use magnus::{Error, RArray, RModule, RString, Ruby, function, prelude::*};
use recommendable_core::keys::OwnedKey;
use recommendable_core::{Simd, dataset, embedding, format, machine, ranking};

use crate::helpers::convert;
use crate::helpers::errors::guarded;

pub fn define(_ruby: &Ruby, native: RModule) -> Result<(), Error> {
    native.const_set("FORMAT_VERSION", format::VERSION)?;
    native.const_set("MAX_SCORE", dataset::MAX_SCORE)?;
    native.define_singleton_method("simd_paths", function!(simd_paths, 0))?;
    native.define_singleton_method("cores", function!(machine::cores, 0))?;
    native.define_singleton_method("container_memory", function!(container_memory, 0))?;
    native.define_singleton_method("unpack", function!(unpack, 1))?;
    native.define_singleton_method("vary", function!(vary, 3))?;
    native.define_singleton_method("layout", function!(layout, 1))
}

fn simd_paths(ruby: &Ruby) -> RArray {
    ruby.ary_from_iter(Simd::available().into_iter().map(|simd| ruby.to_symbol(simd.name())))
}

fn container_memory() -> Option<usize> {
    machine::container().iter().map(|allowance| allowance.limit).min()
}

/// `[ids, scores]`
fn unpack(ruby: &Ruby, packed: RString) -> Result<(RArray, RArray), Error> {
    let packed = convert::bytes(packed);
    let list = guarded(ruby, || format::list::unpack(&packed))?;
    Ok(convert::ids_and_scores(ruby, list.iter().map(|(key, score)| (key.key(), *score))))
}

/// The positions of the ids in their new order.
fn vary(ruby: &Ruby, ids: RArray, seed: RString, is_complete: bool) -> Result<Vec<usize>, Error> {
    let keys = convert::keys(ruby, ids)?;
    let keys: Vec<_> = keys.iter().map(OwnedKey::key).collect();
    let seed = convert::bytes(seed);
    guarded(ruby, || Ok(ranking::vary(&keys, &seed, is_complete)))
}

/// `[[x, y], ...]`
fn layout(ruby: &Ruby, vectors: Vec<Vec<f32>>) -> Result<Vec<(f32, f32)>, Error> {
    guarded(ruby, || Ok(embedding::layout(&vectors).into_iter().map(Into::into).collect()))
}
