//! The picture of a crowd. An agent's colour tells which way its trip goes.

use glam::{Vec2, vec2};
use npcraft_pathfinding::Grid;

use super::{Plaza, Trip};
use crate::picture::colour::{AMBER, BLUE, CORAL, GREEN, WALL, WHITE};
use crate::picture::map_shapes::{self, stroke};
use crate::picture::{Colour, DrawList, LegendEntry, Panel, Shape, Swatch};

/// The most pixels that the world takes.
const ROOM: Vec2 = vec2(1000.0, 720.0);
/// With more agents than this, their velocities would be a blur.
const MAX_ARROWS: usize = 1000;

pub fn draw(plaza: &Plaza) -> DrawList {
    let (origin, size) = match &plaza.ground {
        Some(ground) => (Vec2::ZERO, ground.grid.size().as_vec2()),
        None => {
            let side = (plaza.bounds[1] - plaza.bounds[0]).max_element().min(1e6) + 6.0;
            (plaza.bounds[0].midpoint(plaza.bounds[1]) - side / 2.0, Vec2::splat(side))
        }
    };
    let agents = || plaza.bodies.iter().zip(&plaza.trips);
    let goals = plaza.trips.iter().map(|trip| Shape::Disc {
        centre: trip.goal,
        radius: 0.15,
        colour: WALL,
    });
    let discs = agents().map(|(body, trip)| Shape::Disc {
        centre: body.position,
        radius: body.radius,
        colour: colour(trip),
    });
    let arrows = (agents().filter(|_| plaza.bodies.len() <= MAX_ARROWS))
        .map(|(body, _)| stroke(body.position, body.velocity * 0.5, 1.5, WHITE));

    let panel = Panel { world_origin: origin, ..Panel::new(size) }
        .layer(
            "map",
            plaza.ground.as_ref().map(|ground| Shape::Cells(map_shapes::walls(&ground.grid))),
        )
        .layer("goals", goals)
        .layer("agents", discs)
        .layer("velocities", arrows);
    let legend = vec![
        LegendEntry::new("agents", Swatch::Disc, AMBER, "bound right"),
        LegendEntry::new("agents", Swatch::Disc, BLUE, "left"),
        LegendEntry::new("agents", Swatch::Disc, GREEN, "down"),
        LegendEntry::new("agents", Swatch::Disc, CORAL, "up"),
        LegendEntry::new("velocities", Swatch::Line, WHITE, "half a second's travel"),
        LegendEntry::new("goals", Swatch::Disc, WALL, "goal"),
    ];
    let panel_size = map_shapes::fitted_size(size.as_ivec2(), ROOM);
    DrawList { panel_size, columns: 1, panels: vec![panel], legend, ..DrawList::default() }
}

fn colour(trip: &Trip) -> Colour {
    let way = trip.goal - trip.start;
    match way.x.abs() >= way.y.abs() {
        true if way.x >= 0.0 => AMBER,
        true => BLUE,
        false if way.y >= 0.0 => GREEN,
        false => CORAL,
    }
}
