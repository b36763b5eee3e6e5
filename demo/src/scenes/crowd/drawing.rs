//! Draws the crowd. An agent's colour shows the direction of its trip, and a dot on it shows its
//! status.

use glam::Vec2;
use npcraft_navigation::{Activity, Grid, Status};

use super::state::CrowdScene;
use super::trip::Trip;
use crate::picture::colour::{AMBER, BLUE, CORAL, GREEN, MUTED_TEXT, VIOLET, WALL, WHITE};
use crate::picture::map_shapes::{self, MAX_MAP_SIZE, map_picture, marker, stroke};
use crate::picture::{Colour, DrawList, LegendEntry, Panel, Shape};

/// Velocities and routes are drawn only up to this many agents.
const MAX_LINES: usize = 1000;
const STUCK: Colour = Colour::hex(0xff1f1f);
const HOLDING: Colour = Colour::hex(0x5a6378);

pub fn draw(scene: &CrowdScene) -> DrawList {
    let (origin, size) = view(scene);
    let navigator = &scene.navigator;
    let agents =
        || scene.trips.iter().filter_map(|trip| Some((trip, navigator.unit(trip.unit).ok()?)));
    let few_agents = || agents().filter(|_| scene.trips.len() <= MAX_LINES);

    let goals = scene.trips.iter().filter_map(|trip| trip.goal);
    let goals = goals.map(|centre| Shape::disc(centre, 0.15, WALL));
    let routes = few_agents().filter_map(|(trip, _)| {
        let points =
            trip.route_ahead(navigator, scene.walls()).ok().filter(|points| points.len() > 1)?;
        Some(Shape::line(points, 1.0, colour(trip).with_opacity(0.25)))
    });
    let discs = agents().map(|(trip, unit)| Shape::disc(unit.position, unit.radius, colour(trip)));
    let arrows =
        few_agents().map(|(_, unit)| stroke(unit.position, unit.velocity * 0.5, 1.5, WHITE));
    let dots = agents().filter_map(|(trip, unit)| {
        Some(marker(unit.position, 0.45 * unit.radius, status_colour(scene, trip)?))
    });

    let panel = Panel { world_origin: origin, ..Panel::new(size) }
        .layer("map", scene.walls().map(|grid| Shape::Cells(map_shapes::walls(grid))))
        .layer("goals", goals)
        .layer("routes", routes)
        .layer("agents", discs)
        .layer("velocities", arrows)
        .layer("statuses", dots.flatten());
    let legend = vec![
        LegendEntry::disc("agents", AMBER, "going right"),
        LegendEntry::disc("agents", BLUE, "left"),
        LegendEntry::disc("agents", GREEN, "down"),
        LegendEntry::disc("agents", CORAL, "up"),
        LegendEntry::disc("agents", MUTED_TEXT, "idle"),
        LegendEntry::line("routes", AMBER.with_opacity(0.5), "route"),
        LegendEntry::line("velocities", WHITE, "half a second's travel"),
        LegendEntry::disc("goals", WALL, "goal"),
        LegendEntry::disc("statuses", WHITE, "dot: arrived"),
        LegendEntry::disc("statuses", VIOLET, "unreachable"),
        LegendEntry::disc("statuses", STUCK, "stuck"),
        LegendEntry::disc("statuses", HOLDING, "holding"),
    ];
    map_picture(panel, MAX_MAP_SIZE, legend)
}

/// The top left corner and the size of what is drawn: the map, or a square around the bounds.
pub fn view(scene: &CrowdScene) -> (Vec2, Vec2) {
    if scene.has_map {
        return (Vec2::ZERO, scene.grid.size().as_vec2());
    }
    let [low, high] = scene.bounds;
    let side = (high - low).max_element().min(1e6) + 6.0;
    (low.midpoint(high) - side / 2.0, Vec2::splat(side))
}

/// The colour of an agent's status dot. A moving or idle agent has none, unless it holds position.
fn status_colour(scene: &CrowdScene, trip: &Trip) -> Option<Colour> {
    match scene.status(trip) {
        Status::Arrived => Some(WHITE),
        Status::Unreachable => Some(VIOLET),
        Status::Stuck => Some(STUCK),
        Status::Idle if scene.navigator.activity(trip.unit) == Ok(Activity::Holding) => {
            Some(HOLDING)
        }
        Status::Idle | Status::Moving => None,
    }
}

fn colour(trip: &Trip) -> Colour {
    let Some(direction) = trip.goal.map(|goal| goal - trip.start) else { return MUTED_TEXT };
    match direction.x.abs() >= direction.y.abs() {
        true if direction.x >= 0.0 => AMBER,
        true => BLUE,
        false if direction.y >= 0.0 => GREEN,
        false => CORAL,
    }
}
