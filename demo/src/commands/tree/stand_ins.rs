//! What takes the place of the game, and of its nodes.

use std::str::FromStr;
use std::sync::Arc;

use npcraft_behavior_tree::blackboard::{Blackboard, Key, MapBlackboard, Refused, Value};
use npcraft_behavior_tree::xml::Registry;
use npcraft_behavior_tree::{Behavior, Context, Fault, Node, Status, Tick, sequence};

/// The letter that stands for each status.
const LETTERS: [(char, Status); 4] = [
    ('S', Status::Success),
    ('F', Status::Failure),
    ('R', Status::Running),
    ('K', Status::Skipped),
];

pub fn letter(status: Status) -> char {
    LETTERS.iter().find(|(_, other)| *other == status).expect("every status has a letter").0
}

/// The world of a dry run.
pub struct Stage {
    pub board: MapBlackboard,
    pub events: Vec<LeafEvent>,
}

pub struct LeafEvent {
    pub leaf: Arc<str>,
    /// `start`, `resume` or `halt`.
    pub verb: &'static str,
    pub status: Option<Status>,
}

/// `NAME=SFR`: the statuses that the leaves of one name or type give, in a cycle.
#[derive(Clone)]
pub struct Cue {
    pub leaf: String,
    statuses: Vec<Status>,
}

impl FromStr for Cue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || "write a name, `=` and some of the letters S, F, R and K, as in Walk=RRS";
        let (leaf, letters) = text.rsplit_once('=').ok_or_else(form)?;
        let status = |wanted: char| {
            LETTERS.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&wanted)).map(|l| l.1)
        };
        let statuses: Option<Vec<Status>> = letters.trim().chars().map(status).collect();
        let statuses = statuses.filter(|statuses| !statuses.is_empty()).ok_or_else(form)?;
        Ok(Self { leaf: leaf.trim().into(), statuses })
    }
}

/// The built-in nodes, and a stand-in for every other. An unknown leaf follows its cue, or succeeds.
/// An unknown node with children runs them as a sequence.
pub fn registry(cues: &[Cue]) -> Registry<Stage> {
    let (mut registry, cues) = (Registry::new(), cues.to_vec());
    registry.substitute(move |spec| {
        let cue_for = |leaf: &str| cues.iter().rfind(|cue| cue.leaf == leaf && !leaf.is_empty());
        let cue = cue_for(spec.name()).or_else(|| cue_for(spec.kind()));
        if spec.is_registered() && (cue.is_none() || spec.child_count() > 0) {
            return None;
        }
        spec.accept_any_ports();
        if spec.child_count() > 0 {
            return Some(sequence(spec.children(1..=usize::MAX)));
        }
        let name = if spec.name().is_empty() { spec.kind() } else { spec.name() };
        let statuses = cue.map_or(vec![Status::Success], |cue| cue.statuses.clone());
        Some(Behavior::leaf(spec.kind(), StandIn { name: name.into(), statuses }))
    });
    registry
}

struct StandIn {
    name: Arc<str>,
    statuses: Vec<Status>,
}

impl Node<Stage> for StandIn {
    /// The place in the cycle.
    type Memory = u32;
    const KEEPS_MEMORY: bool = true;

    fn tick(
        &self,
        place: &mut u32,
        stage: &mut Stage,
        tick: &mut Tick<'_, Stage>,
    ) -> Result<Status, Fault> {
        let status = self.statuses[*place as usize];
        *place = (*place + 1) % self.statuses.len() as u32;
        let verb = if tick.is_resumed() { "resume" } else { "start" };
        stage.events.push(LeafEvent { leaf: self.name.clone(), verb, status: Some(status) });
        Ok(status)
    }

    fn halt(&self, _: &mut u32, stage: &mut Stage, _: &mut Tick<'_, Stage>) -> Result<(), Fault> {
        stage.events.push(LeafEvent { leaf: self.name.clone(), verb: "halt", status: None });
        Ok(())
    }
}

impl Context for Stage {
    type Of<'a> = Self;
}

impl Blackboard for Stage {
    fn get(&self, key: Key) -> Option<Value> {
        self.board.get(key)
    }

    fn set(&mut self, key: Key, value: Value) -> Result<(), Refused> {
        self.board.set(key, value)
    }

    fn remove(&mut self, key: Key) -> Result<(), Refused> {
        self.board.remove(key)
    }

    fn revision(&self, key: Key) -> Option<u64> {
        self.board.revision(key)
    }
}
