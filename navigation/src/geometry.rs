//! Points and segments on a plane.

use npcraft_pathfinding::{Vec2, vec2};

/// The point of the segment that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_segment(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    from + along * share.clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn distance_to_segment(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    nearest_on_segment(from, to, point).distance(point)
}

/// Whether two segments cross. A point on a line counts as to its right, so a path that has a vertex
/// on a segment crosses that segment once.
#[inline]
pub(crate) fn segments_cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let is_left = |from: Vec2, to: Vec2, point: Vec2| (to - from).perp_dot(point - from) > 0.0;
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
}

pub(crate) fn polyline_crosses(points: &[Vec2], segment: [Vec2; 2]) -> bool {
    points.windows(2).any(|leg| segments_cross(segment, [leg[0], leg[1]]))
}

/// The points of a hexagonal lattice with a spacing of 1, ring by ring from the origin outward.
pub(crate) fn hexagonal_spiral() -> impl Iterator<Item = Vec2> + Clone {
    const RISE: f32 = 0.866_025_4;
    let corner = |number: u32| {
        let half = [vec2(1.0, 0.0), vec2(0.5, RISE), vec2(-0.5, RISE)][number as usize % 3];
        if number % 6 < 3 { half } else { -half }
    };
    let ring = move |size: u32| {
        (0..6 * size)
            .map(move |step| corner(step) * size as f32 + corner(step + 2) * (step / 6) as f32)
    };
    [Vec2::ZERO].into_iter().chain((1..).flat_map(ring))
}
