//! Golden hashes of generated games, in which a player gives every kind of order at random.

use std::ops::Range;

use npcraft_navigation::formations::{Circle, Column, Line, Pattern, Wedge};
use npcraft_navigation::navmesh::{Area, FlatSettings, Link, NavMesh, Volume};
use npcraft_navigation::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;

use crate::generator::generate;
use crate::golden::Golden;
use crate::judge::{Case, mesh_of};
use crate::levels::{Stage, squad, yard_with_deck};
use crate::maps::cells;

const DT: f32 = 0.1;

/// Adds all that a game can read of a navigator, and its save.
fn add_state<S: Space>(golden: &mut Golden, navigator: &Navigator<S>)
where
    Navigator<S>: Serialize,
{
    for (id, unit) in navigator.units() {
        golden.add("bodies", (unit.position, unit.velocity, unit.heading));
        golden.add("statuses", (navigator.status(id), navigator.activity(id), navigator.slot(id)));
        golden.add("routes", Vec::from_iter(navigator.route(id).unwrap()));
        golden.add("orders", Vec::from_iter(navigator.orders(id).unwrap()));
    }
    golden.add_bytes("saves", &postcard::to_allocvec(navigator).unwrap());
}

fn add_step<S: Space>(golden: &mut Golden, navigator: &Navigator<S>, step: u32)
where
    Navigator<S>: Serialize,
{
    golden.add("events", navigator.events());
    golden.add("work", navigator.spent());
    if step % 25 == 24 {
        add_state(golden, navigator);
    }
}

/// Commands a few units, or changes one. `points` are places on the map.
fn play<S: Space>(
    navigator: &mut Navigator<S>,
    points: [S::Point; 2],
    random: &mut Pcg64,
) -> Result<(), Error> {
    let all = Vec::from_iter(navigator.units().map(|(id, _)| id));
    let [first, other] = [(); 2].map(|()| random.random_range(0..all.len()));
    let ids = &all[first..all.len().min(first + random.random_range(1..12))];
    let (id, [point, next], amount) = (ids[0], points, random.random_range(0.5..3.0));
    let patterns: [&dyn Pattern; 4] =
        [&Wedge::default(), &Line, &Circle::default(), &Column::new(2)];
    let here = navigator.unit(id)?.position;
    match random.random_range(0..18) {
        0..3 => navigator.order_group(ids, Order::GoTo(point)),
        3 => navigator.queue_group(ids, Order::GoTo(point)),
        4 => navigator.order_group(ids, Order::Approach { point, range: amount }),
        5 | 6 => navigator.order_group(ids, Order::Follow { target: all[other], range: amount }),
        7 => navigator.order_group(ids, Order::Patrol(vec![point, next])),
        8 => navigator.order(id, Order::Steer((point - here) * 0.2)),
        9 => navigator.order(id, Order::Hold),
        10 => navigator.order_group(ids, Order::Stop),
        11 | 12 => navigator.march(ids, point, patterns[other % 4], 2.0 + amount / 4.0),
        13 => navigator.teleport(id, point),
        14 => navigator.update(id, |unit| {
            *unit = unit.with_max_turn_rate(2.0 * amount).with_max_acceleration(3.0 * amount);
        }),
        15 => navigator.update(id, |unit| {
            *unit = unit.with_priority(other as u8).with_radius(0.1 + amount / 4.0);
        }),
        16 => ids
            .iter()
            .try_for_each(|&id| navigator.update(id, |unit| unit.layers = Layers::team(2))),
        _ => navigator.remove(id).and_then(|unit| navigator.add(unit)).map(drop),
    }
}

/// Runs generated cases for `steps`. With a player, a command comes about twice a second, and the budget may be small.
fn add_cases<S: Space<Point = Vec2>, Map>(
    golden: &mut Golden,
    (seeds, steps, has_player): (Range<u64>, u32, bool),
    map_of: impl Fn(&BitGrid, u64) -> Map,
    start: impl Fn(&Map) -> Navigator<S>,
    advance: impl Fn(&mut Navigator<S>, &mut Map, &mut Pcg64),
) where
    Navigator<S>: Serialize,
{
    for seed in seeds {
        let (case, random) =
            (Case { rate: 10, ..generate(seed).0 }, &mut Pcg64::seed_from_u64(seed));
        let (mut grid, mut map) = (case.grid.clone(), map_of(&case.grid, seed));
        let open =
            Vec::from_iter(cells(IVec2::ZERO, grid.size() - 1).filter(|&cell| grid.is_open(cell)));
        let mut navigator = start(&map);
        case.populate(&mut navigator);
        if has_player && seed % 3 == 0 {
            navigator.set_budget(150);
        }
        for step in 0..steps {
            let revision = grid.revision();
            case.edit(&mut grid, step);
            if grid.revision() != revision {
                map = map_of(&grid, seed);
            }
            if has_player && step < steps * 2 / 3 && random.random_bool(0.2) {
                let points = [(); 2].map(|()| {
                    open[random.random_range(0..open.len())].as_vec2() + random.random::<f32>()
                });
                golden.add("commands", play(&mut navigator, points, random));
            }
            advance(&mut navigator, &mut map, random);
            add_step(golden, &navigator, step);
        }
    }
}

fn check_on_grids<G: Grid>(
    name: &str,
    cases: (Range<u64>, u32, bool),
    map_of: impl Fn(&BitGrid, u64) -> G,
) {
    let (mut golden, start) =
        (Golden::default(), |grid: &G| Navigator::new(grid, Layout::default()).unwrap());
    add_cases(&mut golden, cases, map_of, start, |navigator, grid, _| {
        navigator.step(grid, DT).unwrap();
    });
    golden.check(name);
}

#[test]
fn cases_on_walls_end_on_their_golden_hashes() {
    check_on_grids("cases", (100..130, 450, false), |grid, _| grid.clone());
}

/// These are the cases of `generated.rs` that need an escape or a reordering.
#[test]
fn hard_cases_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in [322, 616, 649, 1626, 1725, 1932, 3094, 3324] {
        let mut step = 0;
        generate(seed).0.judge_watching(|_, _, navigator| {
            step += 1;
            if step % 8 == 0 {
                add_step(&mut golden, navigator, step / 8);
            }
        });
    }
    golden.check("hard-cases");
}

#[test]
fn play_on_walls_ends_on_its_golden_hashes() {
    check_on_grids("walls", (200..216, 400, true), |grid, _| grid.clone());
}

/// Walls, with patches of swamp, and fences and ledges along some lines.
struct Countryside(BitGrid, i32);

impl Grid for Countryside {
    fn size(&self) -> IVec2 {
        self.0.size()
    }

    fn is_open(&self, cell: IVec2) -> bool {
        self.0.is_open(cell)
    }

    fn step_cost(&self, from: IVec2, to: IVec2) -> f64 {
        let is_crossed =
            from.x.max(to.x) % 13 == 6 && from.x != to.x && (to.y / 5 + self.1) % 3 == 0;
        let is_barred = is_crossed && (self.1 % 2 == 0 || to.x < from.x);
        let rate = [1.0, 1.0, 2.5, 1.0, 7.0][((to.x / 4 * 3 + to.y / 3 * 7 + self.1) % 5) as usize];
        if is_barred { f64::INFINITY } else { rate * from.as_dvec2().distance(to.as_dvec2()) }
    }

    fn revision(&self) -> u64 {
        self.0.revision()
    }
}

#[test]
fn play_on_costs_and_fences_ends_on_its_golden_hashes() {
    check_on_grids("costs", (300..308, 300, true), |grid, seed| {
        Countryside(grid.clone(), seed as i32)
    });
}

fn on_mesh(mesh: &NavMesh<Vec2>) -> Navigator<NavMesh<Vec2>> {
    Navigator::on_mesh(mesh).unwrap()
}

#[test]
fn cases_on_meshes_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    add_cases(
        &mut golden,
        (400..408, 300, false),
        |grid, _| mesh_of(grid),
        on_mesh,
        |navigator, mesh, _| navigator.step(mesh, DT).unwrap(),
    );
    golden.check("mesh-cases");
}

/// The mesh has a margin and links, and gains obstacles and areas as the game goes on.
#[test]
fn play_on_meshes_ends_on_its_golden_hashes() {
    let map_of = |grid: &BitGrid, seed: u64| {
        let settings = FlatSettings::new(0.1 * (seed % 3) as f32).with_tile_size(12.0);
        let mut mesh = NavMesh::from_grid(grid, Layout::default(), settings).unwrap();
        let [one, other, third] = [0, 1, 2].map(|end| mesh.random_point(3 * seed + end).unwrap());
        mesh.add_links([Link::two_way(one, other).with_cost(2.0), Link::one_way(third, one)])
            .unwrap();
        mesh
    };
    let mut golden = Golden::default();
    add_cases(&mut golden, (500..507, 300, true), map_of, on_mesh, |navigator, mesh, random| {
        let volume = Volume::circle(
            mesh.random_point(random.random()).unwrap(),
            random.random_range(0.5..2.5),
        );
        match random.random_range(0..150) {
            0 => drop(mesh.add_obstacle(&volume).unwrap()),
            1 => drop(mesh.add_area(&volume, Area { cost: 4.0, flags: 0 }).unwrap()),
            _ => {}
        }
        navigator.step(mesh, DT).unwrap();
        let landing = navigator.crossings().find(|_| random.random_bool(0.3));
        landing.into_iter().for_each(|(id, _)| navigator.finish_crossing(id).unwrap());
    });
    golden.check("meshes");
}

#[test]
fn play_on_two_floors_ends_on_its_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..4 {
        let (mut mesh, random) = (yard_with_deck(seed != 0), &mut Pcg64::seed_from_u64(seed));
        let ladder = Link::two_way(vec3(25.5, 0.0, 10.0), vec3(23.3, 3.0, 10.0));
        mesh.add_links([ladder, Link::one_way(vec3(18.0, 3.0, 14.3), vec3(18.0, 0.0, 16.0))])
            .unwrap();
        let mut stage = Stage::new(mesh);
        stage.send_all(squad(vec3(1.0, 0.0, 2.0), 12), vec3(19.0, 3.0, 10.0));
        stage.send_all(squad(vec3(14.0, 3.0, 8.0), 12), vec3(19.0, 0.0, 10.0));
        for step in 0..900 {
            if step > 200 && random.random_bool(0.04) {
                let points = [(); 2].map(|()| stage.mesh.random_point(random.random()).unwrap());
                golden.add("commands", play(&mut stage.navigator, points, random));
            }
            if step == 500 {
                let crate_on_deck = Volume::cuboid(vec3(15.0, 2.9, 8.0), vec3(19.0, 4.0, 11.0));
                stage.mesh.add_obstacle(&crate_on_deck).unwrap();
            }
            stage.step();
            add_step(&mut golden, &stage.navigator, step);
        }
    }
    golden.check("floors");
}
