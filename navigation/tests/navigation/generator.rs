//! Makes cases of orders from a seed.
//!
//! A case has squads that gather or go to places of their own, lone walkers, idle units, holders and edits
//! of the map. The oracle sees to it that each order can be carried out by its unit alone. Whether the
//! units can also get past each other is not checked.

use npcraft_navigation::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::judge::{Case, Role};
use crate::maps::{caves, cells, corridors, rooms};
use crate::oracle::Raster;

/// A case, and its par: the seconds of its longest walk and of a queue of all who move.
pub fn generate(seed: u64) -> (Case, f32) {
    let mut random = Pcg64::seed_from_u64(seed);
    loop {
        let grid = match seed % 3 {
            0 => {
                let (count, side) = (
                    ivec2(random.random_range(2..=4), random.random_range(1..=3)),
                    random.random_range(8..=16),
                );
                rooms(&mut random, count, side, 1..=4)
            }
            1 => corridors(&mut random),
            _ => caves(&mut random),
        };
        if let Some(found) = populate(&mut random, grid) {
            return found;
        }
    }
}

/// The limit is four times the par, after the last edit.
pub fn with_limit(mut case: Case, longest_walk: f32) -> (Case, f32) {
    let movers = case.units.iter().filter(|unit| matches!(unit.1, Role::GoesTo(_)));
    let par =
        longest_walk + movers.map(|(unit, _)| 3.0 * unit.radius / unit.max_speed).sum::<f32>();
    let delay = case.edits.last().map_or(0.0, |edit| edit.0);
    case.limit = delay + 4.0 * par + 10.0;
    (case, delay + par)
}

/// A radius and a speed, with the points where such a unit may start and end.
struct Kind {
    radius: f32,
    speed: f32,
    places: Vec<Vec2>,
}

struct Builder<'a> {
    random: &'a mut Pcg64,
    raster: Raster,
    units: Vec<(Unit, Role)>,
    /// The discs in which somebody ends.
    ends: Vec<(Vec2, f32)>,
    longest_walk: f32,
}

fn populate(random: &mut Pcg64, mut grid: BitGrid) -> Option<(Case, f32)> {
    let bare = Raster::new(&grid, &[]);
    let narrow: Vec<IVec2> =
        cells(IVec2::ZERO, grid.size() - 1).filter(|&cell| is_narrow(&grid, cell)).collect();
    let holders = holders(random, &bare, &narrow);
    let (edits, last_grid) = edits(random, &mut grid, &narrow, &holders);
    let (first, last) = (Raster::new(&grid, &holders), Raster::new(&last_grid, &holders));

    let mut kinds = Vec::new();
    for _ in 0..random.random_range(1..=3) {
        let radius = if random.random_bool(0.7) {
            random.random_range(4..=10)
        } else {
            random.random_range(4..=20)
        } as f32
            / 20.0;
        let fitting: Vec<usize> = (0..last.clearance().len())
            .filter(|&index| last.clearance()[index] >= radius)
            .collect();
        let joined = last.distances(last.point(*fitting.choose(random)?), radius);
        let places: Vec<usize> = fitting
            .into_iter()
            .filter(|&index| joined[index].is_finite() && first.clearance()[index] >= radius)
            .collect();
        // No edit may shut a unit in, wherever it is by then.
        let mut shutting = grid.clone();
        edits
            .iter()
            .filter(|edit| edit.2)
            .for_each(|edit| shutting.set_open(edit.1, true).unwrap());
        let widest =
            Raster::new(&shutting, &holders).distances(last.point(*places.first()?), 0.88 * radius);
        let is_shut_in = |index: usize| {
            widest[index].is_finite()
                && last.clearance()[index] >= radius
                && joined[index].is_infinite()
        };
        if places.len() < 1500
            || edits.iter().any(|edit| !edit.2) && (0..joined.len()).any(is_shut_in)
        {
            return None;
        }
        let places = places.into_iter().map(|index| last.point(index)).collect();
        kinds.push(Kind { radius, speed: random.random_range(1.5..5.0), places });
    }

    let ends = holders.iter().map(|unit| (unit.position, unit.radius)).collect();
    let units = holders.iter().map(|&unit| (unit, Role::Holds)).collect();
    let mut builder = Builder { random, raster: last, units, ends, longest_walk: 0.0 };
    let mut trip = None;
    for _ in 0..builder.random.random_range(1..=3) {
        // Half of the squads come the other way.
        let back = trip
            .filter(|_| builder.random.random_bool(0.5))
            .map(|[from, to]: [Vec2; 2]| [to, from]);
        trip = builder.add_squad(&kinds, back).or(trip);
    }
    trip?;
    for _ in 0..builder.random.random_range(0..=8) {
        builder.add_loner(&kinds);
    }
    for _ in 0..builder.random.random_range(0..=20) {
        let near = narrow.choose(builder.random).filter(|_| builder.random.random_bool(0.4));
        builder.add_idler(&kinds, near.map(|cell| cell.as_vec2() + 0.5));
    }
    let rate = *[10, 15, 20, 30, 60, 120].choose(builder.random)?;
    Some(with_limit(
        Case { grid, units: builder.units, edits, rate, limit: 0.0 },
        builder.longest_walk,
    ))
}

/// Whether a cell lies in a door or a corridor.
fn is_narrow(grid: &BitGrid, cell: IVec2) -> bool {
    grid.is_open(cell)
        && [IVec2::X, IVec2::Y]
            .into_iter()
            .any(|across| cross_section(grid, cell, across).len() <= 4)
}

fn cross_section(grid: &BitGrid, cell: IVec2, across: IVec2) -> Vec<IVec2> {
    let run = |way: IVec2| {
        (1..).map(move |count| cell + way * count).take_while(|&next| grid.is_open(next))
    };
    run(-across).chain([cell]).chain(run(across)).collect()
}

fn holders(random: &mut Pcg64, raster: &Raster, narrow: &[IVec2]) -> Vec<Unit> {
    let mut holders: Vec<Unit> = Vec::new();
    for _ in 0..random.random_range(0..=3) * random.random_range(0..=4) {
        let anywhere = raster.point(random.random_range(0..raster.clearance().len()));
        let middle = narrow
            .choose(random)
            .filter(|_| random.random_bool(0.4))
            .map_or(anywhere, |cell| cell.as_vec2() + 0.5);
        let position =
            middle + vec2(random.random_range(-0.3..0.3), random.random_range(-0.3..0.3));
        let radius = random.random_range(0.2..0.7);
        let is_apart =
            holders.iter().all(|other| other.position.distance(position) >= other.radius + radius);
        if is_apart && raster.clearance()[raster.index(position)] >= radius + 0.18 {
            holders.push(Unit::new(position, radius, 3.0));
        }
    }
    holders
}

/// Doors that shut, doors that open, and buildings. A door that opens is shut in `grid`. Returns the edits,
/// and the grid after them.
fn edits(
    random: &mut Pcg64,
    grid: &mut BitGrid,
    narrow: &[IVec2],
    holders: &[Unit],
) -> (Vec<(f32, IVec2, bool)>, BitGrid) {
    let (mut edits, mut last, whole) =
        (Vec::<(f32, IVec2, bool)>::new(), grid.clone(), grid.clone());
    for _ in 0..random.random_range(0..=1) * random.random_range(1..=4) {
        let (time, kind) = (random.random_range(0.5..15.0), random.random_range(0..3));
        let changed = match narrow.choose(random).filter(|_| kind < 2) {
            Some(&cell) => [IVec2::X, IVec2::Y]
                .map(|across| cross_section(&whole, cell, across))
                .into_iter()
                .min_by_key(Vec::len)
                .unwrap(),
            None => {
                let low = ivec2(
                    random.random_range(0..grid.size().x - 2),
                    random.random_range(0..grid.size().y - 2),
                );
                cells(low, low + random.random_range(0..=2))
                    .filter(|&cell| whole.is_open(cell))
                    .collect()
            }
        };
        let is_taken = |cell: &IVec2| {
            edits.iter().any(|edit| edit.1.chebyshev_distance(*cell) <= 3)
                || holders
                    .iter()
                    .any(|unit| unit.position.distance(cell.as_vec2() + 0.5) < unit.radius + 0.8)
        };
        if !changed.iter().any(is_taken) {
            for cell in changed {
                if kind == 0 { &mut *grid } else { &mut last }.set_open(cell, false).unwrap();
                edits.push((time, cell, kind == 0));
            }
        }
    }
    edits.sort_by(|a, b| a.0.total_cmp(&b.0));
    (edits, last)
}

impl Builder<'_> {
    fn is_free_start(&self, point: Vec2, radius: f32) -> bool {
        self.units
            .iter()
            .all(|(unit, _)| unit.position.distance(point) >= 1.1 * (unit.radius + radius))
    }

    fn is_free_end(&self, point: Vec2, radius: f32) -> bool {
        self.ends.iter().all(|&(centre, reach)| centre.distance(point) >= 1.1 * (reach + radius))
    }

    /// A place for a unit near the start of a flood, which `accepts` takes.
    fn place_near(
        &mut self,
        kind: &Kind,
        distances: &[f32],
        accepts: impl Fn(&Self, Vec2) -> bool,
    ) -> Option<Vec2> {
        let mut guesses: Vec<Vec2> = kind.places.sample(self.random, 1200).copied().collect();
        guesses.sort_by(|a, b| {
            distances[self.raster.index(*a)].total_cmp(&distances[self.raster.index(*b)])
        });
        guesses.into_iter().find(|&point| accepts(self, point))
    }

    /// Returns where the squad starts and ends.
    fn add_squad(&mut self, kinds: &[Kind], trip: Option<[Vec2; 2]>) -> Option<[Vec2; 2]> {
        let mixed = self.random.random_bool(0.5);
        let kinds = if mixed { kinds } else { std::slice::from_ref(kinds.choose(self.random)?) };
        let members: Vec<&Kind> = (0..self.random.random_range(2..=40))
            .filter_map(|_| kinds.choose(self.random))
            .collect();
        let largest = kinds.iter().max_by(|a, b| a.radius.total_cmp(&b.radius))?;
        let [from, to] = trip.unwrap_or([
            *largest.places.choose(self.random)?,
            *largest.places.choose(self.random)?,
        ]);
        let to_goal: Vec<Vec<f32>> =
            kinds.iter().map(|kind| self.raster.distances(to, kind.radius)).collect();
        let (near_start, near_goal) =
            (self.raster.distances(from, 0.2), self.raster.distances(to, 0.2));

        // A gathering needs room: its members may cover half of the floor within its bound.
        let gathers = self.random.random_bool(0.6);
        let area: f32 = members.iter().map(|kind| kind.radius * kind.radius).sum();
        let bound = 1.6 * area.sqrt();
        let has_room = to_goal.iter().all(|distances| {
            Raster::area_within(distances, bound) >= 1.5 * std::f32::consts::PI * area
        });
        if gathers && (!has_room || !self.is_free_end(to, bound))
            || to_goal.iter().any(|distances| distances[self.raster.index(from)].is_infinite())
        {
            return None;
        }
        self.ends.extend(gathers.then_some((to, bound)));
        for kind in members {
            let distances = &to_goal[kinds.iter().position(|other| std::ptr::eq(other, kind))?];
            let is_joined =
                |builder: &Self, point| distances[builder.raster.index(point)].is_finite();
            let start = self.place_near(kind, &near_start, |builder, point| {
                builder.is_free_start(point, kind.radius) && is_joined(builder, point)
            });
            let is_free = |builder: &Self, point| {
                builder.is_free_end(point, kind.radius + 0.15) && is_joined(builder, point)
            };
            let goal = if gathers { Some(to) } else { self.place_near(kind, &near_goal, is_free) };
            let Some((start, goal)) = start.zip(goal) else { continue };
            self.add_walker(
                kind,
                start,
                goal,
                distances[self.raster.index(start)] + distances[self.raster.index(goal)],
            );
        }
        Some([from, to])
    }

    fn add_loner(&mut self, kinds: &[Kind]) -> Option<()> {
        let kind = kinds.choose(self.random)?;
        let (start, goal) = (*kind.places.choose(self.random)?, *kind.places.choose(self.random)?);
        (self.is_free_start(start, kind.radius) && self.is_free_end(goal, kind.radius + 0.15))
            .then_some(())?;
        self.add_walker(
            kind,
            start,
            goal,
            self.raster.distances(start, kind.radius)[self.raster.index(goal)],
        );
        Some(())
    }

    fn add_walker(&mut self, kind: &Kind, start: Vec2, goal: Vec2, walk: f32) {
        self.units.push((Unit::new(start, kind.radius, kind.speed), Role::GoesTo(goal)));
        self.ends.push((goal, kind.radius));
        self.longest_walk = self.longest_walk.max(walk / kind.speed);
    }

    fn add_idler(&mut self, kinds: &[Kind], place: Option<Vec2>) -> Option<()> {
        let kind = kinds.choose(self.random)?;
        let position = place
            .filter(|place| kind.places.contains(place))
            .unwrap_or(*kind.places.choose(self.random)?);
        (self.is_free_start(position, kind.radius) && self.is_free_end(position, kind.radius))
            .then_some(())?;
        self.units.push((Unit::new(position, kind.radius, kind.speed), Role::Idle));
        self.ends.push((position, kind.radius));
        Some(())
    }
}
