//! Golden hashes of marches on which things go wrong: members are stunned, thrown and lost, walls are built, and
//! the orders change.

use npcraft_formations::*;
use npcraft_pathfinding::{Grid, Search, ivec2, outline};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::golden::Golden;
use crate::maps::{DT, drill, generated};

fn add_march(golden: &mut Golden, seed: u64, count: usize, steps: u32) {
    let (mut map, mut random, mut search) =
        (generated(seed), Pcg64::seed_from_u64(seed), Search::new());
    let mode = [Mode::TwoLevel, Mode::Scalable][seed as usize % 2];
    let matching = if seed % 5 == 4 { Matching::ByOrder } else { Matching::Nearest };
    let drill = drill()
        .with_mode(mode)
        .with_matching(matching)
        .with_automatic(!seed.is_multiple_of(3))
        .with_timeout(8.0);
    let drill = drill.with_zone(Zone::disc(map.from.lerp(map.to, 0.25), 5.0, 1));
    let swamp = [vec2(-2.0, -2.0), vec2(2.0, -2.0), vec2(2.0, 2.0), vec2(-2.0, 2.0)]
        .map(|corner| corner + map.from + vec2(9.0, 4.0));
    let edges =
        (0..4 * usize::from(seed % 4 == 1)).map(|side| [swamp[side], swamp[(side + 1) % 4]]);
    let (mut ground, mut troop) = (map.ground().with_avoided(edges).unwrap(), map.troop(count));
    troop.formation.march(map.route(&mut search, map.from, map.to).unwrap_or_default()).unwrap();
    for step in 0..steps {
        let (id, anchor) =
            (random.random_range(0..count as u64), troop.formation.anchor().position());
        let offset = (vec2(random.random(), random.random()) - 0.5) * 14.0;
        let is_open = |point: Vec2| map.grid.is_open(point.floor().as_ivec2());
        match (random.random_range(0..400), troop.body_mut(id)) {
            (0, Some(body)) => body.max_speed = if body.max_speed > 0.1 { 0.0 } else { 1.5 },
            (1, Some(body)) if is_open(body.position + offset) => body.position += offset,
            (2, Some(body)) => body.max_speed = 0.7,
            (3, _) if id > 1 => golden.add("leaving", troop.formation.leave(id)),
            (4, _) => troop.formation.set_pattern(id as usize % 2),
            (5, _) => {
                let goal = [map.to, map.from, anchor, anchor + offset][id as usize % 4];
                troop
                    .formation
                    .march(map.route(&mut search, anchor, goal).unwrap_or_default())
                    .unwrap();
            }
            (6, _) => {
                let middle = (anchor + 5.0 * (map.to - anchor).normalize_or_zero()).as_ivec2();
                for cell in (-3..=id as i32 % 9).map(|y| middle + ivec2(0, y)) {
                    map.grid.set_open(cell, false).ok();
                }
                ground.repair(outline(&map.grid)).unwrap();
            }
            _ => {}
        }
        let planner =
            |from, to| map.route(&mut search, from, to).filter(|_| !seed.is_multiple_of(7));
        golden.add("steps", (troop.step(&drill, &ground, planner, DT), troop.formation.status()));
        if step % 50 == 49 {
            golden.add("tracks", troop.formation.track());
            golden.add_bytes("saves", &postcard::to_allocvec(&troop).unwrap());
        }
    }
}

#[test]
fn marches_with_mishaps_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    (0..24).for_each(|seed| add_march(&mut golden, seed, 3 + seed as usize, 700));
    golden.check("mishaps");
}

/// Over 256 members are assigned in blocks.
#[test]
fn large_formations_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for (seed, count) in [(1, 300), (2, 600)] {
        let (mut random, mut troop) =
            (Pcg64::seed_from_u64(seed), Troop::new(Anchor::new(Vec2::ZERO, Vec2::X).unwrap()));
        for id in 0..count {
            troop.join(id, 0, Body::at(vec2(random.random(), random.random()) * -60.0)).unwrap();
        }
        let block = [vec2(-25.0, -6.0), vec2(-12.0, -6.0), vec2(-12.0, 5.0), vec2(-25.0, 5.0)];
        let ground =
            Ground::new((0..4).map(|side| [block[side], block[(side + 1) % 4]]), 0.0).unwrap();
        let drill = Drill::new(2.0, Square).with_pattern(Circle::default());
        for step in 0..12 {
            troop.formation.set_pattern(step / 8);
            troop.formation.leave(7 * step as u64 + 1);
            troop.step(&drill, &ground, |_, to| Some([to]), DT).unwrap();
            golden.add("posts", Vec::from_iter(troop.formation.posts().map(|post| post.place)));
        }
    }
    golden.check("large");
}
