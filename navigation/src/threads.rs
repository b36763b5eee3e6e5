//! The one place that knows whether there are threads.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Calls `work` with each item and its index. With the feature `rayon` the calls run side by side, so
/// none may depend on another.
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    let work = |(index, item): (usize, &mut T)| work(index, item);
    #[cfg(feature = "rayon")]
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        return items.par_iter_mut().enumerate().for_each(work);
    }
    items.iter_mut().enumerate().for_each(work);
}
