//! Who is near whom.

pub(crate) mod buckets;

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec2;

use crate::check::{self, MAX_COORDINATE};
use crate::{Agent, Error, Vector, scale, threads};
use buckets::Buckets;

/// Each cell is cut into this many along x, so that a run holds fewer who are out of range.
const COLUMNS: u32 = 2;

/// Finds the agents near a point. Rebuild it in every frame: that takes a few nanoseconds for each
/// agent, and allocates only when there are more than ever before.
///
/// The world is unbounded, and memory depends only on the number of agents.
#[derive(Debug, Clone)]
pub struct NeighbourGrid<V = Vec2> {
    cell_size: f32,
    /// Of the agents. The default distances of [`Flocking`](crate::Flocking) scale with it.
    largest_size: f32,
    buckets: Buckets,
    /// In the order of the buckets.
    entries: Vec<Entry<V>>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Entry<V> {
    position: V,
    index: u32,
    kind: u32,
    /// Two rows of one query may share a bucket. This tells them apart, so nobody is found twice.
    row: u32,
}

/// A question for a [`NeighbourGrid`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Near<V = Vec2> {
    centre: V,
    range: f32,
    kind: Option<u32>,
    except: Option<usize>,
}

/// An agent that was found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Neighbour<V = Vec2> {
    /// Its place in the list that the grid was built from.
    pub index: usize,
    /// Where it was when the grid was built. So agents can look around while the list is being changed.
    pub position: V,
    /// The square of the distance to its centre.
    pub distance_squared: f32,
}

impl<V: Vector> Near<V> {
    /// The agents whose centres are within `range`, which may be infinite. A NaN, a negative range,
    /// or a centre beyond [`MAX_COORDINATE`] finds nobody.
    pub fn new(centre: V, range: f32) -> Self {
        Self { centre, range, kind: None, except: None }
    }

    /// Only those of one [kind](NeighbourGrid::rebuild_by_kind).
    pub fn of_kind(self, kind: u32) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Not the one with this index, who is usually the one asking.
    pub fn except(self, index: usize) -> Self {
        Self { except: Some(index), ..self }
    }

    #[inline]
    fn is_sound(&self) -> bool {
        check::vector("centre", self.centre).and(check::limit("range", self.range)).is_ok()
    }

    #[inline]
    fn test(&self, entry: &Entry<V>, row: Option<u32>) -> Option<Neighbour<V>> {
        let (offset, index) = (entry.position - self.centre, entry.index as usize);
        let distance_squared = offset.dot(offset);
        let is_wanted = (distance_squared <= self.range * self.range)
            & (row.unwrap_or(entry.row) == entry.row)
            & (self.kind.unwrap_or(entry.kind) == entry.kind)
            & (self.except.unwrap_or(usize::MAX) != index);
        is_wanted.then_some(Neighbour { index, position: entry.position, distance_squared })
    }
}

/// With cells of size 1.
impl<V> Default for NeighbourGrid<V> {
    fn default() -> Self {
        Self { cell_size: 1.0, largest_size: 0.0, buckets: Buckets::default(), entries: Vec::new() }
    }
}

impl<V: Vector> NeighbourGrid<V> {
    /// An empty grid. Any size of cell gives the same answers; about the usual range is fastest.
    ///
    /// # Errors
    /// [`Error::BadValue`].
    pub fn new(cell_size: f32) -> Result<Self, Error> {
        check::positive("cell_size", cell_size)?;
        Ok(Self { cell_size, ..Self::default() })
    }

    /// Replaces the contents with these agents, all of kind 0.
    ///
    /// # Errors
    /// [`Error::BadAgent`], after which the grid holds all the sound ones; or [`Error::TooMany`].
    pub fn rebuild<A: Agent<Vector = V> + Sync>(&mut self, agents: &[A]) -> Result<(), Error> {
        self.rebuild_by_kind(agents, |_| 0)
    }

    /// Like [`rebuild`](Self::rebuild), with a number for each agent's kind, such as its team.
    ///
    /// # Errors
    /// As for [`rebuild`](Self::rebuild).
    pub fn rebuild_by_kind<A: Agent<Vector = V> + Sync>(
        &mut self,
        agents: &[A],
        kind_of: impl Fn(&A) -> u32 + Sync,
    ) -> Result<(), Error> {
        check::count(agents.len())?;
        let point = |index| check::position_of(&agents[index]);
        self.largest_size = scale::largest_size(agents);
        self.fill(agents.len(), self.cell_size, point, |index| kind_of(&agents[index]));
        check::left_out(agents, self.buckets.first_left_out())
    }

    /// `point` gives `None` for one that is to be left out.
    pub(crate) fn fill(
        &mut self,
        count: usize,
        cell_size: f32,
        point: impl Fn(usize) -> Option<V> + Sync,
        kind: impl Fn(usize) -> u32 + Sync,
    ) {
        self.cell_size = cell_size;
        self.buckets.sort(count, self.distance(cell_size), COLUMNS, &point);
        let (order, ring) = (self.buckets.order(), self.buckets.ring);
        threads::fill(&mut self.entries, order.len(), |place| {
            let (index, position) =
                (order[place], point(order[place] as usize).unwrap_or_default());
            let [_, y, z] = ring.cell_of(position);
            Entry { position, index, kind: kind(index as usize), row: row(y, z) }
        });
    }

    /// All who are near. The order is arbitrary, and the same on every run.
    #[inline]
    pub fn within(&self, near: Near<V>) -> impl Iterator<Item = Neighbour<V>> {
        let near = Near { range: self.distance(near.range), ..near };
        self.rows(near).flat_map(move |(entries, row)| {
            entries.iter().filter_map(move |entry| near.test(entry, row))
        })
    }

    /// The index of the agent in each place. Those that are near each other have places that are.
    #[inline]
    pub(crate) fn order(&self) -> &[u32] {
        self.buckets.order()
    }

    /// Like [`within`](Self::within), but with no branch on who is near, which cannot be predicted. It
    /// writes their places plus `first` from `found[count]` on, and returns the new count.
    #[inline]
    pub(crate) fn write_places(
        &self,
        near: Near<V>,
        first: u32,
        found: &mut Vec<u32>,
        mut count: usize,
    ) -> usize {
        let mut read = |run: Range<usize>, row| {
            if found.len() < count + run.len() {
                found.resize(count + run.len(), 0);
            }
            let found = &mut found[..];
            for (place, entry) in (first + run.start as u32..).zip(&self.entries[run]) {
                found[count] = place;
                count += usize::from(near.test(entry, row).is_some());
            }
        };
        let Some([low, high]) = self.cells_around(near.centre, near.range) else {
            read(0..self.entries.len(), None);
            return count;
        };
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let [run, wrapped] = self.runs(low, high, y, z);
                read(run, Some(row(y, z)));
                if !wrapped.is_empty() {
                    read(wrapped, Some(row(y, z)));
                }
            }
        }
        count
    }

    /// Replaces `found` with the nearest `count` of those, in order. Of two that are as near, the lower
    /// index wins.
    pub fn nearest(&self, near: Near<V>, count: usize, found: &mut Vec<Neighbour<V>>) {
        let near = Near { range: self.distance(near.range), ..near };
        let mut range = self.distance(self.cell_size);
        loop {
            // A circle that takes in all cells is as cheap as an endless one.
            let is_last = !near.is_sound()
                || range >= near.range
                || self.cells_around(near.centre, range).is_none();
            found.clear();
            found.extend(self.within(if is_last { near } else { Near { range, ..near } }));
            if is_last || found.len() >= count {
                break;
            }
            range *= 2.0;
        }
        found.sort_unstable_by_key(|other| (other.distance_squared.to_bits(), other.index));
        found.truncate(count);
    }

    #[inline]
    fn distance(&self, setting: f32) -> f32 {
        scale::flock_distance(setting, self.largest_size)
    }

    /// The runs of entries that may be near, each with the row that it was read for.
    #[inline]
    fn rows(&self, near: Near<V>) -> impl Iterator<Item = (&[Entry<V>], Option<u32>)> {
        let cells = near.is_sound().then(|| self.cells_around(near.centre, near.range));
        let everyone = (cells == Some(None)).then_some((&self.entries[..], None));
        let [low, high] = cells.flatten().unwrap_or([[1; 3], [0; 3]]);
        let rows =
            (low[2]..high[2] + 1).flat_map(move |z| (low[1]..high[1] + 1).map(move |y| (y, z)));
        let runs = rows.flat_map(move |(y, z)| {
            let runs = self.runs(low, high, y, z);
            runs.into_iter()
                .filter(|run| !run.is_empty())
                .map(move |run| (&self.entries[run], Some(row(y, z))))
        });
        runs.chain(everyone)
    }

    /// The places in one row of a box of cells.
    #[inline]
    fn runs(&self, low: [u64; 3], high: [u64; 3], y: u64, z: u64) -> [Range<usize>; 2] {
        self.buckets.runs(self.buckets.ring.bucket([low[0], y, z]), (high[0] - low[0] + 1) as u32)
    }

    /// The lowest and highest cell of the box around a circle. `None` if there are more cells than
    /// agents, so that it is quicker to test everyone.
    #[inline]
    fn cells_around(&self, centre: V, range: f32) -> Option<[[u64; 3]; 2]> {
        // A little wider, since the test of distance rounds.
        let corner = |side: f32| {
            V::from_axes(|axis| {
                (centre[axis] + side * range).clamp(-MAX_COORDINATE, MAX_COORDINATE)
            })
        };
        let [low, high] = [-1.0001, 1.0001].map(|side| self.buckets.ring.cell_of(corner(side)));
        let cells =
            (0..3).fold(1u64, |cells, axis| cells.saturating_mul(high[axis] - low[axis] + 1));
        (cells <= self.entries.len() as u64).then_some([low, high])
    }
}

/// A query spans fewer than 2¹⁶ rows along y wherever it spans several along z.
#[inline]
fn row(y: u64, z: u64) -> u32 {
    (y as u32).wrapping_add((z as u32) << 16)
}
