//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! The relative velocities at which two discs touch within some time form a cone with a rounded tip.
//! The shortest way out of that cone is a change of velocity that the two must make between them. If
//! each makes its share, they pass, and neither needs to know what the other chooses.

use glam::Vec2;

/// Two agents, as the first sees it.
pub(super) struct Encounter {
    /// To the other. It is not zero.
    pub offset: Vec2,
    /// Its own, less the other's.
    pub velocity: Vec2,
    pub radii: f32,
}

impl Encounter {
    /// The shortest way out of the cone: its direction, and its length, which is negative from outside.
    /// They are to keep clear for `1 / urgency` seconds, or if they overlap, to part in
    /// `1 / parting_urgency`.
    #[inline]
    pub fn way_out(&self, urgency: f32, parting_urgency: f32) -> (Vec2, f32) {
        let Self { offset, velocity, radii } = *self;
        let tangent_squared = offset.length_squared() - radii * radii;
        let urgency = if tangent_squared > 0.0 { urgency } else { parting_urgency };

        // The tip is a disc: the velocities that touch just as the time is up.
        let from_tip = velocity - offset * urgency;
        let toward = from_tip.dot(offset);
        let is_by_the_tip =
            toward < 0.0 && toward * toward > radii * radii * from_tip.length_squared();
        if is_by_the_tip || tangent_squared <= 0.0 {
            let length = from_tip.length();
            let normal =
                if length > 1e-15 { from_tip / length } else { -offset.normalize_or(Vec2::X) };
            return (normal, radii * urgency - length);
        }
        // The nearer flank of the cone, or the right one.
        let side = if offset.perp_dot(from_tip) > 0.0 { 1.0 } else { -1.0 };
        let normal = (offset.perp() * side * libm::sqrtf(tangent_squared) - offset * radii)
            / offset.length_squared();
        (normal, -velocity.dot(normal))
    }
}
