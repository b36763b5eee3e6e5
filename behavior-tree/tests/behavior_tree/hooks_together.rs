//! A node with all preconditions and postconditions at once.

use npcraft_behavior_tree::Status::{Failure, Running, Skipped, Success};
use npcraft_behavior_tree::blackboard::{Blackboard, Keys, Value};
use npcraft_behavior_tree::xml::Document;
use npcraft_behavior_tree::xml::dry_run::{DryRun, Stubs};

const TREE: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Main">
    <Work _failureIf="fail" _successIf="succeed" _skipIf="skip" _while="!stop"
          _onSuccess="log := log .. 's'" _onFailure="log := log .. 'f'" _onHalted="log := log .. 'h'" _post="log := log .. 'p'"/>
</BehaviorTree></root>"#;

#[test]
fn preconditions_apply_in_their_order_and_a_halt_runs_its_own_hook() {
    let mut keys = Keys::new();
    let stubs = Stubs::new().with_script("Work", [Running]);
    let tree = stubs.load(&Document::parse(TREE).unwrap(), None, &mut keys).unwrap();
    for bits in 0..16_u32 {
        let (mut run, mut state) = (DryRun::new(&keys), tree.new_state(0));
        for (bit, name) in ["fail", "succeed", "skip", "stop"].into_iter().enumerate() {
            run.board.insert(keys.key(name), bits >> bit & 1 == 1);
        }
        run.board.insert(keys.key("log"), "-");
        let expected = *[Failure, Success, Skipped, Skipped]
            .get(bits.trailing_zeros() as usize)
            .unwrap_or(&Running);
        assert_eq!(tree.tick(&mut state, &mut run, 0.1), Ok(expected), "{bits:04b}");
        assert_eq!(run.events.len(), usize::from(expected == Running));

        if expected == Running {
            tree.halt(&mut state, &mut run).unwrap();
        }
        let log = match expected {
            Failure => "-fp",
            Success => "-sp",
            Running => "-h",
            _ => "-",
        };
        assert_eq!(run.get(keys.key("log")), Some(Value::from(log)), "{bits:04b}");
    }
}
