//! The choice of vector instructions at run time.
//!
//! A hot loop is written once, and compiled for each instruction set.

use pulp::{Arch, WithSimd};

#[derive(Clone, Copy, Debug)]
pub struct Simd {
    name: &'static str,
    arch: Arch,
}

impl Simd {
    /// The instruction sets of this CPU, widest first.
    pub fn available() -> Vec<Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", pulp::x86::V4::try_new().map(Arch::V4)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", pulp::x86::V3::try_new().map(Arch::V3)),
            #[cfg(target_arch = "aarch64")]
            ("neon", pulp::aarch64::Neon::try_new().map(Arch::Neon)),
            ("portable", Some(Arch::Scalar)),
        ];
        candidates.into_iter().filter_map(|(name, arch)| Some(Self { name, arch: arch? })).collect()
    }

    pub fn widest() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// These instructions reach only code that is inlined into `work`, so it and whatever it calls in a hot loop are
    /// `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<W: WithSimd>(self, work: W) -> W::Output {
        self.arch.dispatch(work)
    }

    /// The same for a closure. Without this bound it could be `FnMut`, whose shim is not inlined.
    #[inline(always)]
    pub(crate) fn call<T>(self, work: impl FnOnce() -> T) -> T {
        self.run(work)
    }
}
