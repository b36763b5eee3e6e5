//! The third layer: a query on the labels.
//!
//! Neither end need be a corner. But unless the direct route is clear, a best path hops first to
//! a corner in reach of the start, and last from one in reach of the goal. The labels of the first
//! kind are merged into one label for the start. Those of the second are held against that.

use alloc::vec::Vec;

use glam::IVec2;

use super::corners::{Corners, is_direct};
use super::edges::length;
use super::labels::{Labels, Link};
use crate::BitGrid;
use crate::grid::Directions;

/// A distance in the high half, and in the low half the entry that gives it. The least of several
/// is then found without a branch, and of two as short, the earlier corner wins.
type Offer = u64;

const NO_OFFER: Offer = Offer::MAX;

/// The scratch space of a query.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lookup {
    /// The corners in reach of each end, and how far they are.
    in_reach: [Vec<(u32, u32)>; 2],
    /// The start's label, spread out by hub. Between queries it holds no offer.
    from_start: Vec<Offer>,
    /// The ends of the route that was found, and its corners.
    pub waypoints: Vec<IVec2>,
}

impl Lookup {
    /// Fills the waypoints, or leaves none if no route joins these open cells.
    pub fn find(&mut self, grid: &BitGrid, corners: &Corners, labels: &Labels, ends: [IVec2; 2]) {
        let [start, goal] = ends;
        self.waypoints.clear();
        if is_direct(grid, start, goal) {
            return self.waypoints.extend(ends);
        }
        for (end, list) in ends.into_iter().zip(&mut self.in_reach) {
            list.clear();
            corners.in_reach(grid, end, Directions::DIAGONAL, |cell| {
                list.push((corners.number(cell), length(end, cell)));
            });
        }
        if self.from_start.len() < corners.cells.len() {
            self.from_start.resize(corners.cells.len(), NO_OFFER);
        }
        let Some([first, last]) = self.best_hub(labels) else { return };

        let cells = |link| labels.route_to_hub(link).map(|corner| corners.cells[corner as usize]);
        self.waypoints.push(start);
        self.waypoints.extend(cells(first));
        let past_hub = self.waypoints.len();
        self.waypoints.push(goal);
        self.waypoints.extend(cells(last));
        self.waypoints[past_hub..].reverse();
    }

    /// The entries of the first and the last corner for the hub of a best route.
    fn best_hub(&mut self, labels: &Labels) -> Option<[Link; 2]> {
        let offer = |distance: u32, link: Link| u64::from(distance) << 32 | u64::from(link.0);
        let [near_start, near_goal] = &self.in_reach;
        let from_start = &mut self.from_start[..];
        for &(corner, hop) in near_start {
            for (place, entry) in labels.of(corner).iter().enumerate() {
                let best = &mut from_start[entry.hub as usize];
                *best = offer(hop + entry.distance, Link::new(corner, place)).min(*best);
            }
        }
        let (mut least, mut links) = (NO_OFFER >> 32, None);
        for &(corner, hop) in near_goal {
            for (place, entry) in labels.of(corner).iter().enumerate() {
                let to_hub = from_start[entry.hub as usize];
                let total = (to_hub >> 32) + u64::from(hop + entry.distance);
                if total < least {
                    (least, links) = (total, Some([Link(to_hub as u32), Link::new(corner, place)]));
                }
            }
        }
        for &(corner, _) in near_start {
            labels.of(corner).iter().for_each(|entry| from_start[entry.hub as usize] = NO_OFFER);
        }
        links
    }
}
