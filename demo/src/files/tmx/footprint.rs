//! The cells that a shape lies on.
//!
//! Every cell that the shape reaches into counts. Asking only about the middles of cells would lose
//! a thin fence, and a path would go through it. Such a cell either has a part of the shape's edge
//! in it, or lies wholly inside, so each row takes those two steps.

use glam::{DVec2, IVec2, ivec2};

use super::outline::Outline;

/// A shape may reach this share of a cell into it unnoticed. That forgives rounding, and lets a
/// shape that ends on a line of the grid leave the next cell alone.
const MARGIN: f64 = 0.01;

/// Calls `visit`, once or more, for each cell under the shape on a map of this size.
pub fn for_each_cell(outline: &Outline, size: IVec2, mut visit: impl FnMut(IVec2)) {
    // A line or a point could hide between two cells' margins, so for those the cells overlap a
    // little. The nudge sends one that is on a line of the grid to the cell to its right or below.
    let (least, most) = outline.bounds();
    let is_thin = !outline.is_closed || (most - least).min_element() <= 2.0 * MARGIN;
    let (nudge, margin) = if is_thin { (MARGIN, -1e-9) } else { (0.0, MARGIN) };
    // Of `count` columns or rows, those that a stretch reaches into.
    let reached = |least: f64, most: f64, count: i32| {
        ((least + margin).floor() as i32).max(0)..((most - margin).ceil() as i32).min(count)
    };

    let points = outline.points.iter().map(|&point| point + nudge);
    let end = if outline.is_closed { points.clone().next() } else { points.clone().next_back() };
    let edges: Vec<(DVec2, DVec2)> = points.clone().zip(points.skip(1).chain(end)).collect();

    for y in reached(least.y + nudge, most.y + nudge, size.y) {
        let mut visit_span = |one: f64, other: f64| {
            reached(one.min(other), one.max(other), size.x).for_each(|x| visit(ivec2(x, y)));
        };
        let top = f64::from(y);
        let (upper, middle, lower) = (top + margin, top + 0.5, top + 1.0 - margin);
        let mut crossings = Vec::new();
        for &(from, to) in &edges {
            if from.y.max(to.y) <= upper || from.y.min(to.y) >= lower {
                continue;
            }
            let x_at = |y: f64| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            if from.y == to.y {
                visit_span(from.x, to.x);
            } else {
                visit_span(x_at(from.y.clamp(upper, lower)), x_at(to.y.clamp(upper, lower)));
            }
            if outline.is_closed && (from.y < middle) != (to.y < middle) {
                crossings.push(x_at(middle));
            }
        }
        // Along the middle of the row, the edges lead into the shape and out of it by turns.
        crossings.sort_by(f64::total_cmp);
        for &[enter, leave] in crossings.as_chunks().0 {
            visit_span(enter, leave);
        }
    }
}

/// About how many steps [`for_each_cell`] takes at most, where visiting a cell is one.
pub fn work(outline: &Outline, size: IVec2) -> f64 {
    let (least, most) = outline.bounds();
    let extent = (most - least + 1.0).min(size.as_dvec2());
    extent.element_product() + 4.0 * outline.points.len() as f64 * extent.element_sum()
}
