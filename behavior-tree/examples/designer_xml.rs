//! Runs a designer's file, `archer.xml`, with one node that the game supplies.

use npcraft_behavior_tree::blackboard::{Keys, MapBlackboard};
use npcraft_behavior_tree::xml::{Document, Input, Registry};
use npcraft_behavior_tree::{Behavior, Fault, Node, Setting, Status, Tick};

/// `<Say text="…"/>`
struct Say(Input<String>);

impl Node<MapBlackboard> for Say {
    type Memory = ();

    fn tick(
        &self,
        _: &mut (),
        board: &mut MapBlackboard,
        tick: &mut Tick<MapBlackboard>,
    ) -> Result<Status, Fault> {
        let text = self.0.read(board, tick)?;
        println!("{:.1} s: {text}", tick.time());
        Ok(Status::Success)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut registry = Registry::new();
    registry.register("Say", |spec| Behavior::leaf("Say", Say(spec.input("text"))));

    let mut keys = Keys::new();
    let tree = registry.load(&Document::parse(include_str!("archer.xml"))?, None, &mut keys)?;
    println!("{}", tree.text());

    let (mut board, mut state) = (MapBlackboard::new(&keys), tree.new_state(0));
    board.insert(keys.key("arrows"), 3);
    for _ in 0..8 {
        tree.tick(&mut state, &mut board, 0.5)?;
    }
    Ok(())
}
