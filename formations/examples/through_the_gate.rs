//! A wedge files through a gate, loses its leader, and forms again on the other side.

use npcraft_formations::*;
use npcraft_pathfinding::{BitGrid, Grid, Query, Search, ivec2, outline};

const SPACING: f32 = 2.0;
const DT: f32 = 0.1;
const NAMES: [&str; 2] = ["wedge", "single file"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A thick wall across the field, with a gate that is two cells wide.
    let is_open = |x, y| !(22..30).contains(&x) || (5..7).contains(&y);
    let grid = BitGrid::from_fn(ivec2(64, 17), |cell| is_open(cell.x, cell.y))?;
    let ground = Ground::new(outline(&grid), 2.5 * SPACING)?;
    let drill = Drill::new(SPACING, Wedge::default())
        .with_pattern(SingleFile::default())
        .with_automatic(true);

    // One search gives the group its route, and a member that is cut off its way back.
    let mut search = Search::new();
    let mut plan = |from: Vec2, to: Vec2| -> Option<Vec<Vec2>> {
        let outcome = search.find(&grid, Query::new(from.as_ivec2(), to.as_ivec2())).ok()?;
        Some(outcome.path()?.cells().map(|cell| cell.as_vec2() + 0.5).collect())
    };

    let (start, goal) = (Anchor::new(vec2(7.5, 8.5), Vec2::X)?, vec2(58.5, 8.5));
    let mut troop = Troop::new(start);
    for (id, slot) in (0..).zip(Wedge::default().slots(7, SPACING)?) {
        troop.join(id, 0, Body::at(start.to_world(slot.offset)))?;
    }
    troop.formation.march(plan(start.position(), goal).ok_or("there is no route")?)?;

    for step in 0.. {
        troop.step(&drill, &ground, &mut plan, DT)?;
        if troop.formation.anchor().position().x > 34.0 && troop.formation.leave(0) {
            println!("The leader falls.\n");
        } else if troop.formation.has_arrived() {
            show(&grid, &troop, step);
            break;
        } else if step % 200 == 0 {
            show(&grid, &troop, step);
        }
    }
    Ok(())
}

fn show(grid: &BitGrid, troop: &Troop, step: u16) {
    println!("After {:.0} s, in {}:", f32::from(step) * DT, NAMES[troop.formation.pattern()]);
    for y in 0..grid.size().y {
        let mark =
            |x| match troop.bodies().find(|(_, body)| body.position.as_ivec2() == ivec2(x, y)) {
                Some((id, _)) => char::from(b'0' + id as u8),
                None if grid.is_open(ivec2(x, y)) => '.',
                None => '#',
            };
        println!("{}", (0..grid.size().x).map(mark).collect::<String>());
    }
    println!();
}
