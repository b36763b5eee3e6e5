//! `floors`: walkers on the navigation mesh of a building, with ramps, a ladder, drops and a moving cart.
//!
//! The [`Navigator`] walks them over the mesh, and follows its edits. At an off-mesh link it hands a walker
//! over to the scene, which moves it across and hands it back.

mod building;
mod drawing;

use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec3, vec3};
use npcraft_navigation::{Navigator, Order, Status, Unit, UnitId};
use npcraft_navmesh::NavMesh;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::MapFile;
use crate::picture::DrawList;
use crate::picture::colour::AMBER;
use crate::runner::{
    About, Agent, Handle, Inspection, Interactive, RngSource, Scene, Slider, settings, slider,
};
use crate::wording::counted;
use building::{Building, DEPTH, FLOORS, LADDER, RADIUS, STOREY};
use drawing::{project, unproject};

const STEPS_PER_SECOND: u32 = 20;
const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
const SPEED: f32 = 3.5;

settings! {
    pub struct FloorsSettings {
        /// Walkers.
        count: u32 = 18 => 0..=200,
        /// The time in which the cart rolls to the other doorway and back.
        cart_seconds: f32 = 16.0 => 4.0..=3600.0,
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Floors {
    navigator: Navigator<NavMesh>,
    /// The goal of each of the navigator's units, in their order.
    goals: Vec<Vec3>,
    /// From 0 to 1 over the cart's round trip.
    cart_phase: f32,
    arrivals: u64,
    climbs: u64,
    drops: u64,
    rng: RngSource,
    #[serde(skip)]
    building: Building,
}

impl Scene for Floors {
    type Settings = FloorsSettings;

    const ABOUT: About = About {
        name: "floors",
        title: "Three floors on a navigation mesh",
        watch: "The pale lines are a navigation mesh, baked from the building's triangles. Each \
                walker heads for another floor, by a ramp, the ladder or a drop. The red cart cuts \
                a moving hole in the mesh, and walkers turn to the doorway that it leaves open.",
        steps_per_second: STEPS_PER_SECOND,
        has_end: false,
        layers: &["level", "mesh", "links", "routes", "cart", "walkers"],
    };

    fn new(settings: &FloorsSettings, mut rng: RngSource, map: Option<&MapFile>) -> Result<Self> {
        if let Some(file) = map {
            bail!("{}: `floors` has a level of its own, and takes no map", file.name());
        }
        let building = Building::default();
        let (mut navigator, mut goals) = (Navigator::on_mesh(&building.mesh)?, Vec::new());
        for index in 0..settings.count as usize {
            let start = random_point(&building.mesh, index % FLOORS.len(), &mut rng);
            navigator.add(Unit::new(start, RADIUS, SPEED))?;
            goals.push(start);
        }
        Ok(Self {
            navigator,
            goals,
            cart_phase: 0.0,
            arrivals: 0,
            climbs: 0,
            drops: 0,
            rng,
            building,
        })
    }

    fn restore(&mut self, _: &FloorsSettings) -> Result<()> {
        ensure!(self.goals.len() == self.navigator.units().len(), "it has lost or gained walkers");
        ensure!((0.0..1.0).contains(&self.cart_phase), "the cart is off its track");
        Ok(self.building.move_cart(0.0, self.cart_phase)?)
    }

    fn default_seconds(_: &FloorsSettings) -> f64 {
        20.0
    }

    fn step(&mut self, settings: &FloorsSettings) -> Result<()> {
        let before = self.cart_phase;
        self.cart_phase = (before + DT / settings.cart_seconds).fract();
        self.building.move_cart(before, self.cart_phase)?;

        for (index, (id, unit)) in self.navigator.units().enumerate().collect::<Vec<_>>() {
            let status = self.navigator.status(id)?;
            if let Some(crossing) = self.navigator.crossing(id)? {
                let is_ladder = crossing.flags == LADDER;
                let stride = DT * SPEED * if is_ladder { 0.5 } else { 2.0 };
                if unit.position.distance(crossing.to) > stride {
                    self.navigator
                        .set_position(id, unit.position.move_towards(crossing.to, stride))?;
                } else {
                    self.navigator.finish_crossing(id)?;
                    let count = if is_ladder { &mut self.climbs } else { &mut self.drops };
                    *count = count.saturating_add(1);
                }
            } else if status != Status::Moving {
                self.arrivals = self.arrivals.saturating_add((status == Status::Arrived).into());
                let floor =
                    floor_of(unit.position) + self.rng.generator().random_range(1..FLOORS.len());
                self.goals[index] =
                    random_point(&self.building.mesh, floor % FLOORS.len(), &mut self.rng);
                self.navigator.order(id, Order::GoTo(self.goals[index]))?;
            }
        }
        Ok(self.navigator.step(&self.building.mesh, DT)?)
    }

    fn metrics(&self, _: &FloorsSettings) -> serde_json::Value {
        let Self { arrivals, climbs, drops, .. } = self;
        json!({ "walkers": self.goals.len(), "arrivals": arrivals, "climbs": climbs, "drops": drops })
    }

    fn summary(&self, _: &FloorsSettings) -> String {
        let (walkers, arrivals) =
            (counted(self.goals.len() as u64, "walker"), counted(self.arrivals, "trip"));
        let (climbs, drops) = (counted(self.climbs, "climb"), counted(self.drops, "drop"));
        format!("{walkers} have made {arrivals} between floors, with {climbs} and {drops}")
    }

    fn agents(&self) -> impl Iterator<Item = Agent> {
        let positions = self.navigator.units().map(|(_, unit)| project(unit.position));
        (0..).zip(positions).map(|(id, position)| Agent { id, kind: "walker", position })
    }

    fn draw(&self, _: &FloorsSettings) -> DrawList {
        drawing::draw(&self.building.mesh, &self.navigator, self.cart_phase)
    }
}

impl Interactive for Floors {
    fn sliders() -> Vec<Slider<FloorsSettings>> {
        vec![slider!(
            cart_seconds,
            4.0..=120.0,
            Logarithmic,
            "Cart's round trip",
            "s",
            "The time to the other doorway and back."
        )]
    }

    fn handles(&self, selected: Option<u64>) -> Vec<Handle> {
        let handle = |id| {
            Some(Handle { name: "goal", id, position: project(*self.goals.get(id as usize)?) })
        };
        selected.and_then(handle).into_iter().collect()
    }

    fn drag(&mut self, _: &mut FloorsSettings, handle: Handle, to: Vec2) -> Result<()> {
        let mut on_floors = (0..FLOORS.len()).map(|floor| unproject(to, floor as f32 * STOREY));
        let goal = on_floors.find_map(|point| self.building.mesh.locate(point));
        if let Some((id, goal)) = self.unit_id(handle.id).zip(goal) {
            self.goals[handle.id as usize] = goal;
            self.navigator.order(id, Order::GoTo(goal))?;
        }
        Ok(())
    }

    fn inspect(&self, _: &FloorsSettings, walker: u64) -> Option<Inspection> {
        let (id, mut inspection) = (self.unit_id(walker)?, Inspection::default());
        inspection.add_line(format!("{:?}", self.navigator.activity(id).ok()?));
        inspection.add_line(format!("heads for floor {}", floor_of(self.goals[walker as usize])));
        inspection.shapes.extend(drawing::route(
            &self.building.mesh,
            &self.navigator,
            id,
            2.5,
            AMBER,
        ));
        Some(inspection)
    }
}

impl Floors {
    fn unit_id(&self, walker: u64) -> Option<UnitId> {
        self.navigator.units().nth(walker as usize).map(|(id, _)| id)
    }
}

/// The nearest floor, counted from the ground.
fn floor_of(position: Vec3) -> usize {
    ((position.y / STOREY).round() as usize).min(FLOORS.len() - 1)
}

fn random_point(mesh: &NavMesh, floor: usize, rng: &mut RngSource) -> Vec3 {
    let (mut random, [west, east]) = (rng.generator(), FLOORS[floor]);
    let point = vec3(
        random.random_range(west..east),
        floor as f32 * STOREY,
        random.random_range(0.0..DEPTH),
    );
    mesh.nearest_point(point).unwrap_or(point)
}
