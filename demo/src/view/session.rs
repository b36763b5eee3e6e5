//! One scene in the window: the user's choices, and the clock that turns real time into steps.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use eframe::egui::Context;

use super::host::{Order, Request, Snapshot};
use super::link::Link;
use super::sheet::Camera;
use crate::runner::{DEFAULT_SEED, Registration, Setup};

/// The most real seconds that a scene makes up for, after it has fallen behind.
const MOST_OWED: f32 = 0.25;

pub struct Session {
    pub scene: &'static Registration,
    setup: Setup,
    /// For the next reset.
    pub seed: u64,
    pub is_paused: bool,
    /// Simulated seconds in a real one.
    pub speed: f32,
    /// The sliders that the user has moved. They outlast a reset.
    pub moved: BTreeMap<&'static str, f32>,
    pub hidden_layers: BTreeSet<&'static str>,
    pub camera: Camera,
    /// These wait for the next request.
    pub orders: Vec<Order>,
    steps_owed: f32,

    /// `None` until the first request, and after a reset.
    link: Option<Link>,
    /// When the request that is still unanswered was sent, by the window's clock.
    waiting_since: Option<f64>,
    pub snapshot: Option<Snapshot>,
    /// The scene then stands until it is reset.
    pub fault: Option<String>,
}

impl Session {
    pub fn new(scene: &'static Registration, setup: Setup) -> Self {
        Self {
            scene,
            seed: setup.seed.unwrap_or(DEFAULT_SEED),
            setup,
            is_paused: false,
            speed: 1.0,
            moved: BTreeMap::new(),
            hidden_layers: BTreeSet::new(),
            camera: Camera::default(),
            orders: Vec::new(),
            steps_owed: 0.0,
            link: None,
            waiting_since: None,
            snapshot: None,
            fault: None,
        }
    }

    pub fn reset(&mut self) {
        (self.link, self.waiting_since, self.fault, self.steps_owed) = (None, None, None, 0.0);
        self.orders = self.moved.iter().map(|(name, &value)| Order::Slide(name, value)).collect();
    }

    pub fn step_once(&mut self) {
        (self.is_paused, self.steps_owed) = (true, self.steps_owed.floor() + 1.0);
    }

    pub fn slide(&mut self, name: &'static str, value: f32) {
        self.moved.insert(name, value);
        self.orders.push(Order::Slide(name, value));
    }

    /// Whether the host has been at work for long enough to say so.
    pub fn is_busy(&self, window: &Context) -> bool {
        self.waiting_since.is_some_and(|since| window.input(|input| input.time) > since + 0.3)
    }

    pub fn receive(&mut self) {
        let Some(answer) = self.link.as_ref().and_then(Link::receive) else { return };
        self.waiting_since = None;
        match answer {
            Ok(snapshot) => self.snapshot = Some(snapshot),
            Err(error) => self.fault = Some(format!("{error:#}")),
        }
    }

    /// Sends what this frame has ordered, and the steps that are due. Only one request is under way
    /// at a time, so a slow scene builds up no queue.
    pub fn send(&mut self, window: &Context) {
        if self.fault.is_some() {
            return self.orders.clear();
        }
        let (now, dt) = window.input(|input| (input.time, input.stable_dt));
        let running = self.snapshot.as_ref().filter(|it| !self.is_paused && !it.is_over);
        if let Some(snapshot) = running {
            let rate = self.speed * snapshot.steps_per_second as f32;
            self.steps_owed = (self.steps_owed + rate * dt).min(1.0 + rate * MOST_OWED);
        }
        if running.is_some() || self.waiting_since.is_some() {
            window.request_repaint();
        }
        let has_news = self.link.is_none() || self.steps_owed >= 1.0 || !self.orders.is_empty();
        if has_news && self.waiting_since.is_none() {
            let link = self.link.get_or_insert_with(|| {
                let mut setup = Setup { seed: Some(self.seed), ..self.setup.clone() };
                // A save cannot go on under another seed, so the scene then begins afresh.
                setup.save.take_if(|_| setup.seed != self.setup.seed);
                Link::new(self.scene, setup, window.clone())
            });
            link.send(Request {
                orders: mem::take(&mut self.orders),
                steps: self.steps_owed as u32,
            });
            (self.waiting_since, self.steps_owed) = (Some(now), self.steps_owed.fract());
        }
    }
}
