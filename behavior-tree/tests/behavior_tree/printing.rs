//! Trees as text and as Graphviz.

use npcraft_behavior_tree::*;

use crate::world::{World, leaf};

#[test]
fn both_forms_show_an_agents_statuses() {
    let tree = Tree::new(sequence([retry(2, leaf("a", "S")), leaf("b", "R")])).unwrap();
    let mut state = tree.new_state(0);
    tree.tick(&mut state, &mut World::default(), 0.1).unwrap();
    let text = "\
Sequence [running]
├─ Retry (attempts=2) [success]
│  └─ Action \"a\"
└─ Action \"b\" [running]
";
    assert_eq!(tree.text().with_state(&state).to_string(), text);
    let dot = tree.dot().with_state(&state).to_string();
    for line in [r#"n2 [label="Action\nb\nrunning", fillcolor=gold];"#, "n0 -> n2;", "n1 -> n3;"] {
        assert!(dot.contains(line), "{dot}");
    }
}

#[test]
fn a_name_stays_text() {
    let tree = Tree::<World>::new(succeed().named("a\"]; \\N &lt;\nb")).unwrap();
    assert!(tree.dot().to_string().contains(r#"[label="Succeed\na\"]; \\N &amp;lt; b"];"#));
    assert_eq!(tree.text().to_string().lines().count(), 1);
}
