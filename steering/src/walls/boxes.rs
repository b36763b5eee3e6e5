//! A tree of bounding boxes over segments. Unlike a grid it needs no cell size, and is as small for a
//! wall of a mile as for one of a yard.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec2;

/// The most segments in a leaf.
const LEAF: usize = 4;

/// Each node halves its parent's run of segments, so only the boxes need be stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct BoxTree {
    segments: Vec<[Vec2; 2]>,
    /// The lowest and highest corner. The children of node n are 2n + 1 and 2n + 2.
    boxes: Vec<[Vec2; 2]>,
}

impl BoxTree {
    pub fn new(segments: Vec<[Vec2; 2]>) -> Self {
        let mut tree = Self { segments, boxes: Vec::new() };
        if !tree.segments.is_empty() {
            tree.split(0, 0..tree.segments.len());
        }
        tree
    }

    pub fn segments(&self) -> &[[Vec2; 2]] {
        &self.segments
    }

    /// Visits every segment that reaches into the box, and some that do not.
    #[inline]
    pub fn for_each_in(&self, low: Vec2, high: Vec2, visit: &mut impl FnMut([Vec2; 2])) {
        if !self.segments.is_empty() {
            self.descend(0, 0..self.segments.len(), [low, high], visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        run: Range<usize>,
        query: [Vec2; 2],
        visit: &mut impl FnMut([Vec2; 2]),
    ) {
        let [low, high] = self.boxes[node];
        if !(low.cmple(query[1]) & high.cmpge(query[0])).all() {
            return;
        } else if run.len() <= LEAF {
            return self.segments[run].iter().copied().for_each(visit);
        }
        let middle = run.start.midpoint(run.end);
        self.descend(2 * node + 1, run.start..middle, query, visit);
        self.descend(2 * node + 2, middle..run.end, query, visit);
    }

    fn split(&mut self, node: usize, run: Range<usize>) {
        let ends = self.segments[run.clone()].iter().flatten();
        let [low, high] =
            ends.fold([Vec2::MAX, Vec2::MIN], |[low, high], &end| [low.min(end), high.max(end)]);
        self.boxes.resize(self.boxes.len().max(node + 1), [Vec2::ZERO; 2]);
        self.boxes[node] = [low, high];

        // The order is total, so that the tree depends on the set of walls and not on their order.
        let axis = usize::from(high.y - low.y > high.x - low.x);
        let bits = |segment: &[Vec2; 2]| segment.map(|end| end.to_array().map(f32::to_bits));
        let order = |a: &[Vec2; 2], b: &[Vec2; 2]| {
            (a[0] + a[1])[axis].total_cmp(&(b[0] + b[1])[axis]).then_with(|| bits(a).cmp(&bits(b)))
        };
        if run.len() <= LEAF {
            self.segments[run].sort_unstable_by(order);
        } else {
            // Each half is put in order further down, so here they need only be parted.
            let middle = run.start.midpoint(run.end);
            self.segments[run.clone()].select_nth_unstable_by(middle - run.start, order);
            self.split(2 * node + 1, run.start..middle);
            self.split(2 * node + 2, middle..run.end);
        }
    }
}
