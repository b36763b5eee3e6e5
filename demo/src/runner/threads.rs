//! The threads that a command works on.

use anyhow::{Context, Result};

/// Runs `work` with this many threads at its call, or else with one for each core.
pub fn with_threads<T: Send>(
    count: Option<u16>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    // To rayon, zero threads means one for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).build();
    pool.context("cannot start the threads")?.install(work)
}
