//! A grid and its navigator, for tests that read as stories.

use npcraft_navigation::*;

pub const DT: f32 = 1.0 / 30.0;

pub struct Game<G = BitGrid> {
    pub grid: G,
    pub navigator: Navigator,
    pub events: Vec<Event>,
}

pub fn open(width: i32, height: i32) -> Game {
    Game::new(BitGrid::new(ivec2(width, height)).unwrap())
}

/// A wall at x = 15 on a map of 31 × 21, with a door in each of these rows.
pub fn two_rooms(doors: &[i32]) -> Game {
    Game::new(
        BitGrid::from_fn(ivec2(31, 21), |cell| cell.x != 15 || doors.contains(&cell.y)).unwrap(),
    )
}

/// Radius 0.4 and speed 3.
pub fn soldier(x: f32, y: f32) -> Unit {
    Unit::new(vec2(x, y), 0.4, 3.0)
}

/// Soldiers in columns of this height, 1.1 apart.
pub fn block(corner: Vec2, height: usize, count: usize) -> impl Iterator<Item = Unit> {
    (0..count).map(move |index| {
        soldier(corner.x + 1.1 * (index / height) as f32, corner.y + 1.1 * (index % height) as f32)
    })
}

impl<G: Grid> Game<G> {
    pub fn new(grid: G) -> Self {
        Self {
            navigator: Navigator::new(&grid, Layout::default()).unwrap(),
            grid,
            events: Vec::new(),
        }
    }

    pub fn add(&mut self, unit: Unit, order: Order) -> UnitId {
        let id = self.navigator.add(unit).unwrap();
        self.navigator.order(id, order).unwrap();
        id
    }

    pub fn send(&mut self, unit: Unit, x: f32, y: f32) -> UnitId {
        self.add(unit, Order::GoTo(vec2(x, y)))
    }

    pub fn add_all(&mut self, units: impl Iterator<Item = Unit>) -> Vec<UnitId> {
        units.map(|unit| self.navigator.add(unit).unwrap()).collect()
    }

    pub fn step(&mut self) {
        self.navigator.step(&self.grid, DT).unwrap();
        self.events.extend(self.navigator.events());
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT) as u32).for_each(|_| self.step());
    }

    /// Steps until all stand in their places, and returns the seconds that it took.
    #[track_caller]
    pub fn settle(&mut self, limit: f32) -> f32 {
        self.settle_watching(limit, |_| {})
    }

    /// `watch` sees the navigator after each step.
    #[track_caller]
    pub fn settle_watching(&mut self, limit: f32, mut watch: impl FnMut(&Navigator)) -> f32 {
        for step in 1..(limit / DT) as u32 {
            self.step();
            watch(&self.navigator);
            if is_at_rest(&self.navigator) {
                return step as f32 * DT;
            }
        }
        panic!("the units are not at rest after {limit} s");
    }

    pub fn position(&self, id: UnitId) -> Vec2 {
        self.navigator.unit(id).unwrap().position
    }

    pub fn status(&self, id: UnitId) -> Status {
        self.navigator.status(id).unwrap()
    }

    /// The statuses that a unit has gone through, by its events.
    pub fn history(&self, id: UnitId) -> Vec<Status> {
        self.events.iter().filter(|event| event.unit == id).map(|event| event.status).collect()
    }

    #[track_caller]
    pub fn assert_at(&self, id: UnitId, x: f32, y: f32, status: Status) {
        let position = self.position(id);
        assert!(
            position.distance(vec2(x, y)) < 0.2 && self.status(id) == status,
            "{} at {position}",
            self.status(id)
        );
    }
}

pub fn is_at_rest(navigator: &Navigator) -> bool {
    navigator.units().all(|(id, unit)| {
        let stands =
            matches!(navigator.activity(id).unwrap(), Activity::Resting | Activity::Holding);
        stands && unit.velocity == Vec2::ZERO && navigator.status(id).unwrap() != Status::Moving
    })
}
