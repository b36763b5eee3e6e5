//! The picture of a crowd. An agent's colour tells which way its trip goes, and a dot on it its status.

use glam::{Vec2, vec2};
use npcraft_navigation::{Activity, Grid, Status};

use super::{Plaza, Trip};
use crate::picture::colour::{AMBER, BLUE, CORAL, GREEN, MUTED_TEXT, VIOLET, WALL, WHITE};
use crate::picture::map_shapes::{self, marker, stroke};
use crate::picture::{Colour, DrawList, LegendEntry, Panel, Shape, Swatch};

/// The most pixels that the world takes.
const ROOM: Vec2 = vec2(1000.0, 720.0);
/// With more agents than this, their velocities and routes would be a blur.
const MAX_LINES: usize = 1000;
const STUCK: Colour = Colour::hex(0xff1f1f);
const HOLDING: Colour = Colour::hex(0x5a6378);

pub fn draw(plaza: &Plaza) -> DrawList {
    let (origin, size) = view(plaza);
    let navigator = &plaza.navigator;
    let agents =
        || plaza.trips.iter().filter_map(|trip| Some((trip, navigator.unit(trip.unit).ok()?)));
    let few_agents = || agents().filter(|_| plaza.trips.len() <= MAX_LINES);

    let goals = plaza.trips.iter().filter_map(|trip| trip.goal);
    let goals = goals.map(|centre| Shape::Disc { centre, radius: 0.15, colour: WALL });
    let routes = few_agents().filter_map(|(trip, _)| {
        let points = trip.way_ahead(navigator).ok().filter(|points| points.len() > 1)?;
        Some(Shape::Line { points, width: 1.0, colour: colour(trip).with_opacity(0.25) })
    });
    let discs = agents().map(|(trip, unit)| Shape::Disc {
        centre: unit.position,
        radius: unit.radius,
        colour: colour(trip),
    });
    let arrows =
        few_agents().map(|(_, unit)| stroke(unit.position, unit.velocity * 0.5, 1.5, WHITE));
    let dots = agents().filter_map(|(trip, unit)| {
        Some(marker(unit.position, 0.45 * unit.radius, status_colour(plaza, trip)?))
    });

    let panel = Panel { world_origin: origin, ..Panel::new(size) }
        .layer("map", plaza.has_map.then(|| Shape::Cells(map_shapes::walls(&plaza.grid))))
        .layer("goals", goals)
        .layer("routes", routes)
        .layer("agents", discs)
        .layer("velocities", arrows)
        .layer("statuses", dots.flatten());
    let legend = vec![
        LegendEntry::new("agents", Swatch::Disc, AMBER, "bound right"),
        LegendEntry::new("agents", Swatch::Disc, BLUE, "left"),
        LegendEntry::new("agents", Swatch::Disc, GREEN, "down"),
        LegendEntry::new("agents", Swatch::Disc, CORAL, "up"),
        LegendEntry::new("agents", Swatch::Disc, MUTED_TEXT, "idle"),
        LegendEntry::new("routes", Swatch::Line, AMBER.with_opacity(0.5), "route"),
        LegendEntry::new("velocities", Swatch::Line, WHITE, "half a second's travel"),
        LegendEntry::new("goals", Swatch::Disc, WALL, "goal"),
        LegendEntry::new("statuses", Swatch::Disc, WHITE, "dot: arrived"),
        LegendEntry::new("statuses", Swatch::Disc, VIOLET, "unreachable"),
        LegendEntry::new("statuses", Swatch::Disc, STUCK, "stuck"),
        LegendEntry::new("statuses", Swatch::Disc, HOLDING, "holding"),
    ];
    let panel_size = map_shapes::fitted_size(size.as_ivec2(), ROOM);
    DrawList { panel_size, columns: 1, panels: vec![panel], legend, ..DrawList::default() }
}

/// The top left corner and the size of what is drawn: the map, or a square around the bounds.
pub fn view(plaza: &Plaza) -> (Vec2, Vec2) {
    if plaza.has_map {
        return (Vec2::ZERO, plaza.grid.size().as_vec2());
    }
    let [low, high] = plaza.bounds;
    let side = (high - low).max_element().min(1e6) + 6.0;
    (low.midpoint(high) - side / 2.0, Vec2::splat(side))
}

/// An agent that moves, or is merely idle, has no dot.
fn status_colour(plaza: &Plaza, trip: &Trip) -> Option<Colour> {
    match plaza.status(trip) {
        Status::Arrived => Some(WHITE),
        Status::Unreachable => Some(VIOLET),
        Status::Stuck => Some(STUCK),
        Status::Idle if plaza.navigator.activity(trip.unit) == Ok(Activity::Holding) => {
            Some(HOLDING)
        }
        Status::Idle | Status::Moving => None,
    }
}

fn colour(trip: &Trip) -> Colour {
    let Some(way) = trip.goal.map(|goal| goal - trip.start) else { return MUTED_TEXT };
    match way.x.abs() >= way.y.abs() {
        true if way.x >= 0.0 => AMBER,
        true => BLUE,
        false if way.y >= 0.0 => GREEN,
        false => CORAL,
    }
}
