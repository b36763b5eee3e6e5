//! How far an agent looks.
//!
//! In a throng only the nearest few matter, since they hide the rest. Sorting to find them would cost
//! more than it saves. So an agent narrows its view while it sees too many, and widens it again while
//! it sees too few. It always sees all whom it could touch in this step.

use super::pace::Pace;

/// The number of neighbours that an agent tries to have in view.
const COMPANY: f32 = 8.0;
/// About how long the view takes to adapt, in [radii](super::pace).
const VIEW_RADII: f64 = 2.7;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(super) struct View {
    /// From 0, for the whole horizon, to 1, for one step.
    pub narrowed: f32,
}

impl View {
    /// From edge to edge: as far as two like the agent can close in time.
    #[inline]
    pub fn reach(self, max_speed: f32, pace: Pace) -> f32 {
        2.0 * max_speed * (pace.horizon * (1.0 - self.narrowed)).max(pace.dt)
    }

    /// After a step in which it held `seen` neighbours.
    #[inline]
    pub fn after(self, seen: usize, pace: Pace) -> Self {
        let surplus = (seen as f32 - COMPANY) / (seen as f32 + COMPANY);
        let change = surplus * pace.dt / pace.seconds(VIEW_RADII);
        Self { narrowed: (self.narrowed + change).clamp(0.0, 1.0) }
    }
}

/// How full a view is that holds `seen` neighbours, from 0 to 1.
#[inline]
pub(super) fn crowding(seen: usize) -> f32 {
    (seen as f32 / COMPANY).min(1.0)
}
