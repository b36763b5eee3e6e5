//! Golden hashes of tactical queries, occupancy maps and trails on generated maps, and of the work that each takes.

use npcraft_influence_map::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::golden::Golden;

struct Yard {
    grid: CostGrid,
    terrain: Terrain,
    layout: Layout,
    random: Pcg64,
}

impl Yard {
    /// Crates of 2 × 2 cells, on every other map with mud between them.
    fn new(seed: u64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        let blocks = Vec::from_iter((0..14 * 11).map(|_| random.random_range(0..9)));
        let cost = |cell: IVec2| match blocks[(cell.y / 2 * 14 + cell.x / 2) as usize] {
            0 | 1 => f64::INFINITY,
            2 if seed.is_multiple_of(2) => 2.5,
            _ => 1.0,
        };
        let grid = CostGrid::from_fn(ivec2(27, 22), cost).unwrap();
        let layout = Layout::new(vec2(-7.0, 3.0), [0.5, 3.0][seed as usize / 2 % 2]).unwrap();
        let layout = layout.with_flipped_y(seed.is_multiple_of(3));
        Self { terrain: Terrain::new(&grid).unwrap(), grid, layout, random }
    }

    fn point(&mut self) -> Vec2 {
        loop {
            let point =
                vec2(self.random.random(), self.random.random()) * self.grid.size().as_vec2();
            if self.grid.is_open(point.as_ivec2()) {
                return self.layout.to_world(point);
            }
        }
    }

    /// A random length of about this many cells.
    fn length(&mut self, cells: f32) -> f32 {
        self.layout.cell_size() * cells * self.random.random_range(0.5..1.5)
    }

    fn querier(&mut self, id: u64) -> Querier {
        let querier = Querier::new(id, self.point(), self.length(0.4), self.length(9.0));
        if id.is_multiple_of(2) { querier.with_weapon_range(self.length(14.0)) } else { querier }
    }
}

#[test]
fn tactical_queries_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..12 {
        let mut yard = Yard::new(seed);
        let (mut search, mut claims) =
            (PositionSearch::new(yard.layout), Claims::new(yard.length(1.5)).unwrap());
        for id in 0..10 {
            let (querier, points, reach) =
                (yard.querier(id), [(); 3].map(|()| yard.point()), yard.length(5.0));
            let [target, other, _] = points;
            let criteria = [
                Criterion::distance_to(target)
                    .at_least(reach / 3.0)
                    .with_weight(-2.0)
                    .with_clamp(0.0, 3.0 * reach),
                Criterion::angle_from(target, other - target).at_most(2.5).with_weight(0.7),
                Criterion::path_distance().with_weight(-0.4),
                if id < 7 { Criterion::not_past(other, reach) } else { Criterion::can_see(other) },
            ];
            let (centre, inner) = (querier.position, reach / 2.0);
            let started = match id {
                0..3 => search.start_cover(querier, &points[..=id as usize]),
                3 => search.start_flank(querier, target, Front::Facing(other - target)),
                4 => search.start_flank(querier, target, Front::Allies(&points[1..])),
                5 => search.start(querier, Generator::BesideWalls, &criteria),
                6 => search.start(querier, Generator::Around { centre, radius: reach }, &criteria),
                7 => search.start(
                    querier,
                    Generator::Ring { centre, inner, outer: reach },
                    &criteria,
                ),
                8 => search.start(querier, Generator::Points(&points), &criteria),
                _ => search.start(querier, Generator::Reachable, &criteria),
            };
            started.unwrap();
            while search.resume(&yard.terrain, &mut claims, 150).unwrap() == Progress::Paused {
                golden.add("slices", (search.spent(), search.best_so_far(&yard.terrain, &claims)));
            }
            golden.add("candidates", search.candidates());
            golden.add("answers", (search.answer(), search.spent(), claims.as_slice()));
        }
    }
    golden.check("tactics");
}

#[test]
fn occupancy_maps_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..10 {
        let mut yard = Yard::new(seed);
        let mut map = OccupancyMap::new(yard.layout, yard.length(3.0))
            .unwrap()
            .with_max_radius(yard.length(14.0))
            .unwrap();
        let (mut search, mut claims) =
            (PositionSearch::new(yard.layout), Claims::new(yard.length(1.5)).unwrap());
        let lost_at = yard.point();
        map.reset(&yard.terrain, lost_at).unwrap();
        for step in 0..12 {
            let (position, facing, angle) =
                (yard.point(), yard.point() - lost_at, yard.random.random_range(0.3..4.0));
            let cone = ViewCone::new(position, facing, angle, yard.length(6.0))
                .with_near_range(yard.length(1.5));
            map.update(&yard.terrain, &[cone], 0.35).unwrap();
            golden.add(
                "maps",
                (
                    map.area(),
                    map.likeliest(),
                    map.probability_at(lost_at),
                    Vec::from_iter(map.cells()),
                ),
            );
            let querier = yard.querier(step % 3);
            golden.add(
                "search positions",
                (
                    search.find_search_position(&yard.terrain, &mut claims, querier, &map),
                    search.spent(),
                ),
            );
        }
    }
    golden.check("occupancy");
}

#[test]
fn a_walk_along_a_trail_ends_on_its_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..10 {
        let mut yard = Yard::new(seed);
        let (source, mut position, layout) = (yard.point(), yard.point(), yard.layout);
        let follower = TrailFollower::default()
            .with_layout(layout)
            .with_range(1.5 + seed as f32 / 4.0)
            .with_stall_time(0.6)
            .with_ignore_time(1.0);
        let (mut pheromone, mut state, reach) =
            (Layer::new(&yard.terrain), follower.new_state(), &mut Reach::new());
        for _ in 0..25 {
            let (place, age) = (yard.point(), yard.random.random_range(0.0..20.0));
            follower.deposit(&mut pheromone, &yard.terrain, place, age).unwrap();
            pheromone.propagate(&yard.terrain, &Propagation::default()).unwrap();
        }
        for step in 0..120 {
            let (anywhere, stride, terrain) = (yard.point(), yard.length(0.4), &yard.terrain);
            let concentration = pheromone.sample_in_world(layout, terrain, position).unwrap();
            golden.add(
                "readings",
                (
                    concentration,
                    pheromone.gradient_in_world(layout, terrain, position),
                    pheromone.downhill_in_world(layout, terrain, position, 6.0 * stride, reach),
                ),
            );
            let trail = &mut Trail {
                pheromone: &mut pheromone,
                source: Some(source),
                radius: 3.0 * stride,
            };
            let next = match step / 40 {
                1 => follower.retrace(trail, terrain, position, reach).unwrap(),
                _ => follower.follow(&mut state, trail, terrain, position, reach, 0.1).unwrap(),
            };
            let follows = follower.should_follow(&mut state.clone(), concentration, 0.5);
            let walk = terrain
                .walk_in_world(
                    layout,
                    position,
                    (next.target().unwrap_or(anywhere) - position).normalize_or(Vec2::X),
                    stride,
                )
                .unwrap();
            golden.add("steps", (next, follows, walk, &state));
            position = walk.position();
        }
        golden.add("pheromone", pheromone.values());
    }
    golden.check("trails");
}
