//! Long work, on threads of its own.
//!
//! The calling Ruby thread waits without the GVL, and wakes often to run signal handlers and report progress. So a
//! handler that returns costs the work nothing, and one that raises cancels it. So does running out of memory.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use magnus::{Error, Ruby, Value};
use recommendable_core::{self as core, Progress};

use super::errors::{error, raised};
use super::memory;
use super::options::Options;

const TICK: Duration = Duration::from_millis(25);
/// Work that takes longer has freed enough to give back.
const LONG: Duration = Duration::from_millis(200);

/// Yields the fraction done to the Ruby block, if there is one.
pub fn run<T: Send + 'static>(
    options: &Options,
    work: impl FnOnce(&Progress) -> core::Result<T> + Send + 'static,
) -> Result<T, Error> {
    let ruby = options.ruby;
    let threads = options.get("threads")?;
    // A pool for each call, because the threads of a lasting one would be missing after a fork.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| error(ruby, "LimitError", format!("could not start {threads} threads: {cause}")))?;
    let mut watch_memory = memory::limit(options.get("memory_limit")?).watch();
    let progress = Arc::new(Progress::default());
    let (sender, receiver) = channel();
    pool.spawn({
        let progress = progress.clone();
        move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&progress)))))
    });

    let started = Instant::now();
    let mut room = Ok(());
    loop {
        if let Some(outcome) = wait_without_gvl(&receiver) {
            if started.elapsed() > LONG {
                memory::reclaim();
            }
            return raised(ruby, outcome.map(|result| room.and(result)));
        }
        // The work is waited for all the same, so that its memory is free when the caller goes on.
        room = room.and_then(|()| watch_memory()).inspect_err(|_| progress.cancel());
        tick(ruby, &progress).inspect_err(|_| progress.cancel())?;
    }
}

fn tick(ruby: &Ruby, progress: &Progress) -> Result<(), Error> {
    ruby.thread_check_ints()?;
    if ruby.block_given() {
        ruby.yield_value::<_, Value>(progress.fraction())?;
    }
    Ok(())
}

fn wait_without_gvl<T>(receiver: &Receiver<T>) -> Option<T> {
    struct Wait<'a, T> {
        receiver: &'a Receiver<T>,
        message: Option<T>,
    }

    extern "C" fn receive<T>(wait: *mut c_void) -> *mut c_void {
        // SAFETY: this is the `Wait` below, which outlives the call and is not otherwise used during it.
        let wait = unsafe { &mut *wait.cast::<Wait<T>>() };
        wait.message = wait.receiver.recv_timeout(TICK).ok();
        std::ptr::null_mut()
    }

    let mut wait = Wait { receiver, message: None };
    // SAFETY: `receive` touches no Ruby object, and this variant of the call never raises through Rust's frames.
    unsafe {
        rb_sys::rb_thread_call_without_gvl2(Some(receive::<T>), (&raw mut wait).cast(), None, std::ptr::null_mut())
    };
    wait.message
}
