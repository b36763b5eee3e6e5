//! The crowd under the mouse.

use anyhow::Result;
use glam::{IVec2, Vec2};

use super::{ARRIVAL, CrowdSettings, Plaza};
use crate::picture::colour::{AMBER, VIOLET, WHITE};
use crate::runner::{Handle, Inspection, Interactive};
use crate::scenes::editing::way_ahead;

/// How far beyond the first starts and goals a goal may be put on the open plane. It stays in view.
const MARGIN: f32 = 2.5;

impl Interactive for Plaza {
    fn can_paint(&self) -> bool {
        self.ground.is_some()
    }

    fn paint(&mut self, _: &CrowdSettings, cells: &[IVec2], is_wall: bool) -> Result<()> {
        let Some(ground) = &self.ground else { return Ok(()) };
        let spared = (self.bodies.iter().zip(&self.trips))
            .flat_map(|(body, trip)| [(body.position, body.radius), (trip.goal, 0.0)]);
        if let Some(ground) = ground.painted(cells, is_wall, spared)? {
            self.ground = Some(ground);
            self.trips.iter_mut().for_each(|trip| trip.journey.forget());
        }
        Ok(())
    }

    /// Only the selected agent's goal: a handle on every goal would hide the crowd.
    fn handles(&self, selected: Option<u64>) -> Vec<Handle> {
        let trip = selected.and_then(|id| index_of(self, id)).map(|index| &self.trips[index]);
        Vec::from_iter(trip.map(|trip| Handle {
            name: "goal",
            id: trip.id.into(),
            position: trip.goal,
        }))
    }

    fn drag(&mut self, _: &mut CrowdSettings, handle: Handle, to: Vec2) -> Result<()> {
        let place = match &self.ground {
            Some(ground) => ground.standing_place(to),
            None => Some(to.clamp(self.bounds[0] - MARGIN, self.bounds[1] + MARGIN)),
        };
        if let Some((goal, index)) = place.zip(index_of(self, handle.id)) {
            let trip = &mut self.trips[index];
            trip.goal = goal;
            trip.has_arrived = self.bodies[index].position.distance(goal) <= ARRIVAL;
        }
        Ok(())
    }

    fn inspect(&self, _: &CrowdSettings, id: u64) -> Option<Inspection> {
        let (index, mut seen) = (index_of(self, id)?, Inspection::default());
        let (body, trip) = (&self.bodies[index], &self.trips[index]);
        seen.say(if trip.has_arrived { "has arrived" } else { "is on its way" });
        match self.ground {
            Some(_) => seen.show_path(way_ahead(body.position, &trip.journey), VIOLET),
            None => seen.show_path([body.position, trip.goal], VIOLET),
        }
        seen.show_velocity("preferred", body.position, self.intents[index].preferred, AMBER);
        seen.show_velocity("velocity", body.position, body.velocity, WHITE);
        Some(seen)
    }
}

fn index_of(plaza: &Plaza, id: u64) -> Option<usize> {
    plaza.trips.iter().position(|trip| u64::from(trip.id) == id)
}
