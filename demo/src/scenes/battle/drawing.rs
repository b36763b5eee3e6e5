//! Draws the battle: the map, both influence maps, the squads' paths and the soldiers.

use glam::{Vec2, vec2};
use npcraft_pathfinding::Grid;

use super::soldier::{FULL_HEALTH, RADIUS};
use super::squad::Objective;
use super::state::Battle;
use crate::picture::colour::{AMBER, BLUE, CORAL, GREEN, GROUND, MUTED_TEXT, WALL, WHITE};
use crate::picture::map_shapes::{map_panel, map_picture, marked_cells};
use crate::picture::{Colour, DrawList, LegendEntry, Raster, Shape};
use crate::scenes::units::between_walls;

/// The most pixels that the map takes.
const MAX_MAP_SIZE: Vec2 = vec2(1100.0, 1030.0);
const SIDES: [Colour; 2] = [BLUE, CORAL];
const RUBBLE: Colour = Colour::hex(0x6b5a3e);
/// The colour and the label of a squad's path, indexed by [`Objective`].
const ROUTES: [(Colour, &str); 4] = [
    (WHITE, "hold the front"),
    (AMBER, "strike a weak point"),
    (GREEN, "fall back"),
    (MUTED_TEXT.with_opacity(0.4), "advance"),
];

pub fn draw(battle: &Battle) -> DrawList {
    let size = battle.field.map.size();
    let influence = Raster::from_fn(size, |cell| {
        let [blue, red] = battle.armies.each_ref().map(|army| army.influence.get(cell));
        // Quantized to a few bands, which keeps a GIF small.
        SIDES[usize::from(red > blue)].with_opacity((blue.max(red) * 3.0).round() * 0.07)
    });
    let routes =
        battle.squads.iter().filter(|squad| !squad.formation.has_arrived()).flat_map(|squad| {
            let colour = ROUTES[squad.objective().unwrap_or(Objective::Advance) as usize].0;
            let parts = between_walls(squad.formation.track(), &battle.field.map);
            parts.into_iter().map(move |part| Shape::line(part, 1.0, colour))
        });
    let soldiers = battle.soldiers.iter().map(|soldier| {
        let wounds = (3.0 - 3.0 * soldier.health / FULL_HEALTH).round() / 5.0;
        let colour = SIDES[usize::from(soldier.side)].mix(GROUND, wounds);
        Shape::disc(soldier.body.position, RADIUS, colour)
    });
    let rubble = battle.rubble.iter().filter(|&&cell| battle.field.map.is_open(cell));
    let rubble = marked_cells(size, rubble.map(|&cell| (cell, RUBBLE)));
    let panel = map_panel(&battle.field.map)
        .layer("map", [rubble])
        .layer("influence", [Shape::Cells(influence)])
        .layer("routes", routes)
        .layer("soldiers", soldiers);

    let mut legend = vec![
        LegendEntry::disc("soldiers", BLUE, "blue"),
        LegendEntry::disc("soldiers", CORAL, "red, darker when wounded"),
        LegendEntry::square("map", WALL, "wall"),
        LegendEntry::square("map", RUBBLE, "fallen wall"),
    ];
    legend.extend(ROUTES.map(|(colour, label)| LegendEntry::line("routes", colour, label)));
    map_picture(panel, MAX_MAP_SIZE, legend)
}
