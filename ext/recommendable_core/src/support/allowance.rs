//! Limits on memory, as they are reported.

/// What memory is limited by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Setting,
    Container,
    AddressSpace,
}

/// Bytes under some limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub used: usize,
    pub limit: usize,
}

impl Allowance {
    pub fn left(self) -> usize {
        self.limit.saturating_sub(self.used)
    }
}
