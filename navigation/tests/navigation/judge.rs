//! Runs a case of orders, and judges it from positions and statuses alone.

use npcraft_navigation::navmesh::{FlatSettings, NavMesh};
use npcraft_navigation::*;

/// All must stand still for so many seconds after the limit.
const REST_SECONDS: f32 = 3.0;
/// A unit has so many seconds to leave a wall that is built on it.
const GRACE_SECONDS: f32 = 2.0;

#[derive(Clone)]
pub struct Case {
    pub grid: BitGrid,
    pub units: Vec<(Unit, Role)>,
    /// In the order of their times: seconds, the cell, and whether it opens.
    pub edits: Vec<(f32, IVec2, bool)>,
    /// Steps a second.
    pub rate: u32,
    /// Seconds for all to come to rest.
    pub limit: f32,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Role {
    Idle,
    Holds,
    GoesTo(Vec2),
    /// Is sent to the first point, and must end within a distance of the second, with this status.
    FallsShort(Vec2, Vec2, f32, Status),
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// The first breach of each rule.
    pub faults: Vec<(&'static str, String)>,
    /// When the last unit came to rest.
    pub seconds: f32,
    /// The most about-turns of one unit.
    pub reversals: u32,
}

impl Verdict {
    fn require(&mut self, holds: bool, rule: &'static str, detail: impl FnOnce() -> String) {
        if !holds && self.faults.iter().all(|fault| fault.0 != rule) {
            self.faults.push((rule, detail()));
        }
    }
}

/// A mesh that covers the open cells exactly.
pub fn mesh_of(grid: &BitGrid) -> NavMesh<Vec2> {
    NavMesh::from_grid(grid, Layout::default(), FlatSettings::new(0.0)).unwrap()
}

impl Case {
    /// Adds the units and gives their orders. Returns their handles.
    pub fn populate(&self, navigator: &mut Navigator<impl Space<Point = Vec2>>) -> Vec<UnitId> {
        let mut add = |&(unit, role): &(Unit, Role)| {
            let order = match role {
                Role::Idle => Order::Stop,
                Role::Holds => Order::Hold,
                Role::GoesTo(goal) | Role::FallsShort(goal, ..) => Order::GoTo(goal),
            };
            let id = navigator.add(unit).unwrap();
            navigator.order(id, order).unwrap();
            id
        };
        self.units.iter().map(&mut add).collect()
    }

    /// Makes the edits that fall due before this step.
    pub fn edit(&self, grid: &mut BitGrid, step: u32) {
        let is_due = |edit: &&(f32, IVec2, bool)| (edit.0 * self.rate as f32).ceil() as u32 == step;
        self.edits
            .iter()
            .filter(is_due)
            .for_each(|&(_, cell, is_open)| grid.set_open(cell, is_open).unwrap());
    }

    pub fn judge(&self) -> Verdict {
        self.judge_watching(|_, _, _| {})
    }

    /// `watch` sees the time, the grid and the navigator after each step.
    pub fn judge_watching(&self, mut watch: impl FnMut(f32, &BitGrid, &Navigator)) -> Verdict {
        let navigator = Navigator::new(&self.grid, Layout::default()).unwrap();
        self.judge_with(navigator, |navigator, grid, time, dt| {
            navigator.step(grid, dt).unwrap();
            watch(time, grid, navigator);
        })
    }

    /// Runs the case on a mesh of its grid, which is made anew after each edit.
    pub fn judge_on_mesh(&self) -> Verdict {
        let (mut mesh, mut revision) = (mesh_of(&self.grid), self.grid.revision());
        self.judge_with(Navigator::on_mesh(&mesh).unwrap(), |navigator, grid, _, dt| {
            if std::mem::replace(&mut revision, grid.revision()) != revision {
                mesh = mesh_of(grid);
            }
            navigator.step(&mesh, dt).unwrap();
        })
    }

    /// `take_step` gets the time at the end of the step, and its length.
    fn judge_with<S: Space<Point = Vec2>>(
        &self,
        mut navigator: Navigator<S>,
        mut take_step: impl FnMut(&mut Navigator<S>, &BitGrid, f32, f32),
    ) -> Verdict {
        let (ids, mut grid) = (self.populate(&mut navigator), self.grid.clone());
        let (mut verdict, dt) = (Verdict::default(), 1.0 / self.rate as f32);
        let mut tracks: Vec<Track> =
            self.units.iter().map(|unit| Track::new(unit.0.position)).collect();
        for step in 0..((self.limit + REST_SECONDS) / dt) as u32 {
            let time = (step + 1) as f32 * dt;
            self.edit(&mut grid, step);
            take_step(&mut navigator, &grid, time, dt);
            for (index, ((_, unit), track)) in navigator.units().zip(&mut tracks).enumerate() {
                let length = track.follow(&unit, dt);
                let at = || format!("unit {index} at {time:.1} s");
                verdict.require(length <= 1.05 * unit.max_speed * dt + 2e-3, "top speed", at);
                verdict.require(length == 0.0 || self.units[index].1 != Role::Holds, "hold", at);
                verdict.require(length == 0.0 || time <= self.limit, "rest", at);
                verdict.seconds = if length > 0.0 { time } else { verdict.seconds };
            }
            if verdict.seconds > time - 0.2 && step % (self.rate / 10).max(1) == 0 {
                self.judge_spacing(&navigator, &grid, time, &mut verdict);
            }
        }
        verdict.reversals = tracks.iter().map(|track| track.reversals).max().unwrap_or(0);
        let most = verdict.reversals;
        verdict.require(most as f32 <= 20.0 + self.limit / 5.0, "jitter", || {
            format!("{most} about-turns")
        });
        for (index, &id) in ids.iter().enumerate() {
            let (place, within, status) = self.expected_end(index);
            let (distance, said) = (
                navigator.unit(id).unwrap().position.distance(place),
                navigator.status(id).unwrap(),
            );
            verdict.require(distance <= within, "place", || {
                format!("unit {index} is {distance:.2} away, not {within:.2}")
            });
            verdict.require(said == status, "status", || {
                format!("unit {index} says {said}, not {status}")
            });
        }
        verdict
    }

    fn judge_spacing(
        &self,
        navigator: &Navigator<impl Space<Point = Vec2>>,
        grid: &BitGrid,
        time: f32,
        verdict: &mut Verdict,
    ) {
        let is_new = |cell: IVec2| {
            self.edits
                .iter()
                .any(|edit| edit.1 == cell && !edit.2 && time <= edit.0 + GRACE_SECONDS)
        };
        let mut units: Vec<(usize, Unit)> =
            navigator.units().map(|unit| unit.1).enumerate().collect();
        units.sort_by(|a, b| a.1.position.x.total_cmp(&b.1.position.x));
        let largest = units.iter().map(|unit| unit.1.radius).fold(0.0, f32::max);
        for (place, &(index, unit)) in units.iter().enumerate() {
            let clearance = wall_distance(
                |cell| !grid.is_open(cell) && !is_new(cell),
                unit.position,
                unit.radius,
            );
            verdict.require(clearance >= 0.9 * unit.radius, "wall", || {
                format!("unit {index} at {time:.1} s")
            });
            for (other, next) in units[place + 1..]
                .iter()
                .take_while(|next| next.1.position.x - unit.position.x < 2.0 * largest)
            {
                let share = unit.position.distance(next.position) / (unit.radius + next.radius);
                verdict.require(share >= 0.85, "apart", || {
                    format!("units {index} and {other} at {time:.1} s")
                });
            }
        }
    }

    /// Where a unit must end, within what distance, and what it must say.
    pub fn expected_end(&self, index: usize) -> (Vec2, f32, Status) {
        let (unit, role) = self.units[index];
        let members = || {
            self.units
                .iter()
                .filter(|other| other.1 == role)
                .map(|other| other.0.radius * other.0.radius)
        };
        match role {
            Role::Idle | Role::Holds => (unit.position, 3.0, Status::Idle),
            Role::GoesTo(goal) if members().count() == 1 => (goal, 0.5, Status::Arrived),
            Role::GoesTo(goal) => {
                (goal, 1.6 * members().sum::<f32>().sqrt() + unit.radius, Status::Arrived)
            }
            Role::FallsShort(_, place, within, status) => (place, within, status),
        }
    }
}

/// The distance from a point to the nearest wall, up to `reach`.
pub fn wall_distance(is_wall: impl Fn(IVec2) -> bool, point: Vec2, reach: f32) -> f32 {
    let [low, high] = [point - reach, point + reach].map(|corner| corner.floor().as_ivec2());
    let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y)));
    let distance = |cell: IVec2| point.distance(point.clamp(cell.as_vec2(), cell.as_vec2() + 1.0));
    cells.filter(|&cell| is_wall(cell)).map(distance).fold(reach, f32::min)
}

struct Track {
    position: Vec2,
    /// The way that it last moved at over a fifth of its speed.
    way: Vec2,
    reversals: u32,
}

impl Track {
    fn new(position: Vec2) -> Self {
        Self { position, way: Vec2::ZERO, reversals: 0 }
    }

    /// Returns the length of the unit's step.
    fn follow(&mut self, unit: &Unit, dt: f32) -> f32 {
        let step = unit.position - std::mem::replace(&mut self.position, unit.position);
        if step.length() > 0.2 * unit.max_speed * dt {
            self.reversals += u32::from(step.normalize().dot(self.way) < -0.5);
            self.way = step.normalize();
        }
        step.length()
    }
}
