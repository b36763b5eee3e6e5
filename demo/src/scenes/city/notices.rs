//! What the `city` scene has to tell the user in the window.

use crate::runner::Notice;

/// Not saved, and no result depends on it.
#[derive(Default)]
pub struct Notices {
    pub latest: Notice,
    pub selected: Option<u64>,
    /// Whether the user has painted, in a city that has walkers.
    pub has_painted: bool,
}

impl Notices {
    pub fn fair_cut_off(&mut self) {
        self.latest
            .get_or_insert("No route leads the crowd to the fair. It waits for a way to open.");
    }

    /// Notes that the unit with this id has swapped a goal that was cut off. Barriers do that to
    /// some unit all the time, so only the selected one is reported, or the amber walker once the
    /// user has painted.
    pub fn goal_swapped(&mut self, id: u64) {
        if self.selected == Some(id) {
            self.latest = Some("No route led to the selected agent's goal, so it has another.");
        } else if self.has_painted && id == 0 {
            self.latest = Some("No route led to the amber walker's goal, so it has another.");
        }
    }
}
