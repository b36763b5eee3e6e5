//! Points sorted by cell, in a world with no edges.
//!
//! The cells are wound onto a ring of buckets: cell (x, y) is bucket x + y × stride, modulo the size
//! of the ring. So memory follows the number of points, however far apart they are, and yet the cells
//! of a row lie side by side, and a query reads one run for each row. The stride is the golden
//! ratio's share of the ring, which keeps rows apart better than any other. Distant cells may still
//! share a bucket, so whoever reads a run must test the distance.

use alloc::vec::Vec;
use core::ops::{Deref, Range};

use crate::{Vector, threads};

/// The stride along each axis, as a share of 2³². In space, y and z take the powers of the plastic
/// ratio, which does for two strides what the golden ratio does for one.
const PLANE_STRIDES: [u64; 3] = [0, 0x9e37_79b9, 0];
const SPACE_STRIDES: [u64; 3] = [0, 0xc13f_a9a9, 0x91e1_0da5];

/// Where points fall on the ring.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Ring {
    cells_per_unit: [f64; 3],
    /// A cell is this many times narrower along x than along the other axes.
    columns: u32,
    /// The size of the ring, less one.
    mask: u32,
    strides: [u32; 3],
}

impl Ring {
    /// The cell of a coordinate, plus a constant. It never falls as the coordinate grows.
    #[inline]
    fn cell(&self, axis: usize, coordinate: f32) -> u64 {
        // Near this number an `f64` counts in ones, so adding it rounds, in one instruction.
        const WHOLE_NUMBERS: f64 = (3u64 << 51) as f64;
        (f64::from(coordinate) * self.cells_per_unit[axis] + WHOLE_NUMBERS).to_bits()
    }

    #[inline]
    pub fn cell_of<V: Vector>(&self, point: V) -> [u64; 3] {
        core::array::from_fn(
            |axis| if axis < V::DIMENSIONS { self.cell(axis, point[axis]) } else { 0 },
        )
    }

    #[inline]
    pub fn bucket(&self, [x, y, z]: [u64; 3]) -> u32 {
        let rows = (y as u32).wrapping_mul(self.strides[1]);
        (x as u32).wrapping_add(rows).wrapping_add((z as u32).wrapping_mul(self.strides[2]))
            & self.mask
    }
}

/// A counting sort of points by bucket. Within a bucket they keep their order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Buckets {
    pub ring: Ring,
    /// The place of each bucket's first point. One more bucket holds the points that were left out.
    starts: Vec<u32>,
    /// The bucket of each point, by index.
    keys: Vec<u32>,
    /// The index of the point in each place.
    order: Vec<u32>,
}

impl Buckets {
    /// `point` gives `None` for one that is to be left out.
    pub fn sort<V: Vector>(
        &mut self,
        count: usize,
        cell_size: f32,
        columns: u32,
        point: impl Fn(usize) -> Option<V> + Sync,
    ) {
        let size = (count + count / 4).next_power_of_two().max(64);
        let shares = if V::DIMENSIONS == 2 { PLANE_STRIDES } else { SPACE_STRIDES };
        let ring = Ring {
            cells_per_unit: [columns, 1, 1].map(|parts| f64::from(parts) / f64::from(cell_size)),
            columns,
            mask: (size - 1) as u32,
            strides: shares.map(|share| ((share * size as u64) >> 32) as u32 | 1),
        };
        let key =
            |index| point(index).map_or(size as u32, |point| ring.bucket(ring.cell_of(point)));
        threads::fill(&mut self.keys, count, key);

        self.ring = ring;
        self.starts.clear();
        self.starts.resize(size + 1, 0);
        self.order.resize(count, 0);
        let (starts, order) = (&mut self.starts[..], &mut self.order[..]);
        self.keys.iter().for_each(|&key| starts[key as usize] += 1);
        let mut total = 0;
        for end in starts.iter_mut() {
            total += *end;
            *end = total;
        }
        // Filling each bucket from its end leaves its start behind.
        for (index, &key) in self.keys.iter().enumerate().rev() {
            starts[key as usize] -= 1;
            order[starts[key as usize] as usize] = index as u32;
        }
    }

    /// The index of the point in each place, without those that were left out.
    #[inline]
    pub fn order(&self) -> &[u32] {
        &self.order[..self.starts.last().map_or(0, |&end| end as usize)]
    }

    /// The lowest index that was left out.
    pub fn first_left_out(&self) -> Option<usize> {
        self.order.get(self.order().len()).map(|&index| index as usize)
    }

    /// The places of all points in the cells of some points, and within one `cell_size` of those. The runs
    /// are in order, and hold no place twice.
    pub fn runs_around<V: Vector>(&self, places: Range<usize>) -> Runs {
        let bucket_at = |place: usize| self.keys[self.order[place] as usize];
        let (first, last) = (bucket_at(places.start), bucket_at(places.end - 1));
        let mut runs = Runs::default();
        let layers: &[i32] = if V::DIMENSIONS == 2 { &[0] } else { &[-1, 0, 1] };
        for &z in layers {
            for y in -1..=1 {
                let corner =
                    self.ring.bucket([-(self.ring.columns as i32), y, z].map(|step| step as u64));
                self.runs(first.wrapping_add(corner), last - first + 2 * self.ring.columns + 1)
                    .into_iter()
                    .for_each(|run| runs.insert(run));
            }
        }
        let mut covered = 0;
        for run in &mut runs.list[..runs.count] {
            *run = run.start.max(covered)..run.end.max(covered);
            covered = run.end;
        }
        runs
    }

    /// The places in `length` buckets from `first` on. The second run is empty unless they wrap round.
    #[inline]
    pub fn runs(&self, first: u32, length: u32) -> [Range<usize>; 2] {
        let size = self.ring.mask as usize + 1;
        let first = (first & self.ring.mask) as usize;
        let end = first + size.min(length as usize);
        let start_of = |bucket: usize| self.starts[bucket] as usize;
        [
            start_of(first)..start_of(end.min(size)),
            0..if end > size { start_of(end - size) } else { 0 },
        ]
    }
}

/// Up to two runs for each of nine rows, by their starts.
#[derive(Default)]
pub(crate) struct Runs {
    list: [Range<usize>; 18],
    count: usize,
}

impl Runs {
    #[inline]
    fn insert(&mut self, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        let mut place = self.count;
        while place > 0 && self.list[place - 1].start > run.start {
            self.list[place] = self.list[place - 1].clone();
            place -= 1;
        }
        self.list[place] = run;
        self.count += 1;
    }
}

impl Deref for Runs {
    type Target = [Range<usize>];

    fn deref(&self) -> &[Range<usize>] {
        &self.list[..self.count]
    }
}
