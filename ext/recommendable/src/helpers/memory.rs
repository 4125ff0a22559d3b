//! The limit on memory, with this platform's way to give freed memory back.

use recommendable_core::MemoryLimit;

pub fn limit(bytes: usize) -> MemoryLimit {
    MemoryLimit { bytes, reclaim }
}

/// glibc keeps the pages of small blocks that were freed, and they count against the process.
pub fn reclaim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's own locks, and touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
