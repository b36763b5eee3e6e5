//! The running scene, as the window sees it: requests go in, and snapshots come out.

use std::time::Duration;

use anyhow::Result;
use glam::{IVec2, Vec2};
use web_time::Instant;

use crate::picture::DrawList;
use crate::runner::{
    Agent, Dial, Handle, Input, Inspection, Registration, Selection, Setup, Simulation,
};

/// A scene that cannot keep up slows down, and is still drawn about this often.
const LONGEST_BURST: Duration = Duration::from_millis(30);

pub enum Order {
    Slide(&'static str, f32),
    Paint {
        cells: Vec<IVec2>,
        is_wall: bool,
    },
    /// Selects agents, or commands those that are selected.
    Input(Input),
    Grab(Handle),
    /// Moves what was grabbed last.
    Drag(Vec2),
}

pub struct Request {
    pub orders: Vec<Order>,
    /// Taken after the orders.
    pub steps: u32,
}

/// All that the window shows of a scene.
pub struct Snapshot {
    pub list: DrawList,
    pub is_over: bool,
    pub steps_per_second: u32,
    pub dials: Vec<Dial>,
    pub can_paint: bool,
    pub click_hint: Option<&'static str>,
    pub handles: Vec<Handle>,
    pub agents: Vec<Agent>,
    pub takes_commands: bool,
    pub selected: Vec<Agent>,
    /// Of the selected agents, under a heading.
    pub inspection: Option<(String, Inspection)>,
}

pub struct Host {
    simulation: Box<dyn Simulation>,
    selection: Selection,
    grabbed: Option<Handle>,
}

impl Host {
    pub fn open(scene: &Registration, setup: &Setup) -> Result<Self> {
        Ok(Self {
            simulation: (scene.open)(setup)?,
            selection: Selection::default(),
            grabbed: None,
        })
    }

    pub fn answer(&mut self, request: Request) -> Result<Snapshot> {
        request.orders.into_iter().try_for_each(|order| self.obey(order))?;
        let began = Instant::now();
        for _ in 0..request.steps {
            if self.simulation.is_over() {
                break;
            }
            self.simulation.step(&mut |_| {})?;
            if began.elapsed() > LONGEST_BURST {
                break;
            }
        }
        Ok(self.snapshot())
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Slide(name, value) => self.simulation.slide(name, value)?,
            Order::Paint { cells, is_wall } => self.simulation.paint(&cells, is_wall)?,
            Order::Input(input) => self.selection.apply(input, self.simulation.as_mut())?,
            Order::Grab(handle) => self.grabbed = Some(handle),
            Order::Drag(to) => {
                if let Some(handle) = self.grabbed {
                    self.grabbed = self.simulation.drag(self.selection.single(), handle, to)?;
                }
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        let simulation = self.simulation.as_ref();
        Snapshot {
            list: simulation.draw(),
            is_over: simulation.is_over(),
            steps_per_second: simulation.steps_per_second(),
            dials: simulation.dials(),
            can_paint: simulation.can_paint(),
            click_hint: simulation.click_hint(),
            handles: simulation.handles(self.selection.single()),
            agents: simulation.agents().collect(),
            takes_commands: simulation.takes_commands(),
            selected: self.selection.agents(simulation),
            inspection: self.selection.inspect(simulation),
        }
    }
}
