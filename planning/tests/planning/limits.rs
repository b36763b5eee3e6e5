//! Input at a limit of size is accepted, and input just past it is refused.

use npcraft_planning::file::{DomainFile, MAX_BYTES};
use npcraft_planning::*;

#[test]
fn every_kind_of_clause_counts_toward_the_limit() {
    // The action has 3 + 2 + 2 clauses, and the method 1 + 3 + 2 + 3.
    let build = |in_goal: usize| {
        let conditions = |count| vec![is("a", true); count];
        let action = Action::new("act").when(conditions(3)).set("a", true).set("b", true);
        let method =
            Method::new("how").when(conditions(3)).then(["other"; 2]).then_later(["other"; 3]);
        Domain::builder()
            .flags(["a", "b"])
            .actions([action.with_argument("x", 1).with_argument("y", 2), Action::new("other")])
            .task("Task", [method])
            .goal("Goal", conditions(in_goal))
            .build(&mut Keys::new())
    };
    build(MAX_CLAUSES - 16).unwrap();
    assert!(matches!(build(MAX_CLAUSES - 15), Err(Error::TooMany { max: MAX_CLAUSES, .. })));
}

#[test]
fn a_file_may_have_exactly_the_most_bytes() {
    assert!(DomainFile::parse(&"#".repeat(MAX_BYTES + 9)).unwrap_err().message.contains("8 MiB"));
    let text = "actions = []\n";
    DomainFile::parse(&(text.to_owned() + &"#".repeat(MAX_BYTES - text.len()))).unwrap();
}

#[test]
fn an_absent_entry_is_zero_only_where_its_limits_allow() {
    let read = |limits| {
        let mut keys = Keys::new();
        let domain = Domain::builder().integer("level", limits).build(&mut keys).unwrap();
        domain.read(&MapBlackboard::new(&keys))?.get(&domain, "level")
    };
    assert_eq!(read(0..=3), Ok(0.into()));
    assert!(read(1..=3).unwrap_err().to_string().contains("absent"));
}
