//! What the system allows this process, and how much of that is in use. Memory is known on Linux alone.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub use linux::{address_space, container, resident};

pub use super::allowance::{Allowance, Bound};

/// The cores that the process may use, within its affinity and its container's quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[cfg(not(target_os = "linux"))]
pub fn resident() -> Option<usize> {
    None
}

#[cfg(not(target_os = "linux"))]
pub fn container() -> Vec<Allowance> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
pub fn address_space() -> Vec<Allowance> {
    Vec::new()
}
