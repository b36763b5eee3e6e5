//! The one place that knows whether there are threads.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Calls `work` with each chunk of `size` items, and the index of its first. With the feature `rayon`
/// chunks run side by side, so none may depend on another.
pub(crate) fn for_each_chunk<T: Send>(
    items: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let work = |(number, chunk): (usize, &mut [T])| work(number * size, chunk);
    #[cfg(feature = "rayon")]
    if items.len() > size && rayon::current_num_threads() > 1 {
        return items.par_chunks_mut(size).enumerate().for_each(work);
    }
    items.chunks_mut(size).enumerate().for_each(work);
}

/// Makes `items` a list of `count`, and computes each from its index.
pub(crate) fn fill<T: Send + Clone + Default>(
    items: &mut alloc::vec::Vec<T>,
    count: usize,
    item: impl Fn(usize) -> T + Sync,
) {
    items.resize(count, T::default());
    for_each_chunk(items, 2048, |first, chunk| {
        (first..).zip(chunk).for_each(|(index, place)| *place = item(index));
    });
}
