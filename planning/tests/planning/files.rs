//! Domains in TOML.

use npcraft_planning::file::{DomainFile, FileError};
use npcraft_planning::*;

const SMITH: &str = include_str!("../../examples/smith.toml");
const SENTRY: &str = include_str!("../../examples/sentry.toml");

fn cost(text: &str) -> Result<Option<f64>, FileError> {
    let file = DomainFile::parse(text)?;
    let domain = file.domain(&mut Keys::new())?;
    let plan = domain
        .plan(file.goal(&domain)?, &file.state(&domain)?)
        .map_err(|error| file.locate(&error))?;
    Ok(plan.map(|plan| plan.cost()))
}

fn without_flags(text: &str) -> String {
    text.replace("flags = ", "# ")
}

#[test]
fn a_file_gives_the_same_plan_however_it_was_saved() {
    let with_reals = SMITH.replace("cost = 2", "cost = 2.0").replace("wood = 1 }", "wood = 1.0 }");
    for text in [
        SMITH.into(),
        without_flags(SMITH),
        with_reals,
        format!("\u{feff}\n{}", SMITH.replace('\n', "\r\n")),
    ] {
        assert_eq!(cost(&text), Ok(Some(13.0)));
    }
}

#[test]
fn a_cost_comes_from_the_state_and_a_goal_may_be_named() {
    let text = r#"
        goals.Home = [{ key = "at_home", is = true }]
        actions = [{ name = "walk", cost = 1, cost_from = "metres", set = { at_home = true } }]
    "#;
    assert_eq!(cost(text), Ok(None));
    assert_eq!(
        cost(&format!("{text}\nstate = {{ metres = 2.5 }}\ngoal = \"Home\"")),
        Ok(Some(3.5))
    );
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let undeclared = without_flags(SMITH);
    let cases = [
        (SMITH, "cost = 3", "cost = -3", "action `make_pick`: the cost is -3.0"),
        (SMITH, "cost = 3", "cots = 3", "unknown field `cots`"),
        (
            SMITH,
            "key = \"has_pick\"",
            "key = \"has_axe\"",
            "action `mine`: the key `has_axe` is unknown",
        ),
        (
            SMITH,
            "key = \"has_sword\"",
            "key = \"sword\"",
            "goal `Sword`: the key `sword` is unknown",
        ),
        (SMITH, "\"has_pick\", is = true", "\"has_pick\"", "needs `is`, `at_least` or `at_most`"),
        (
            SMITH,
            "\"has_sword\", is = true",
            "\"has_sword\", is = \"yes\"",
            "but found the text \"yes\"",
        ),
        (
            SMITH,
            "state = { wood = 1 }",
            "state = { wood = 5 }",
            "`wood` is 5, but must be an integer from 0 to 4",
        ),
        (
            SMITH,
            "state = { wood = 1 }",
            "state = { wod = 1 }",
            "no variable `wod`; the nearest is `wood`",
        ),
        (SMITH, "wood = [0, 4]", "wood = [4, 0]", "must be in order"),
        (SMITH, "wood = [0, 4]", "wood = [4]", "limits must be `[min, max]`"),
        (SMITH, "name = \"buy_iron\"", "name = = 1", ""),
        (&undeclared, "key = \"has_pick\"", "key = \"Has_Pick\"", "the nearest is `has_pick`"),
        (&undeclared, "set = { has_pick", "set = { has_pcik", "is unknown"),
        (
            &undeclared,
            "add = { wood = 2 }",
            "add = { logs = 2 }",
            "it has no limits, and so is a flag",
        ),
        (SENTRY, "goal = \"Guard\"", "goal = \"Gaurd\"", "the nearest is `Guard`"),
        (SENTRY, "\"walk(to=tower)\"]", "\"walk(to=towr)\"]", "the nearest is `walk(to=tower)`"),
    ];
    for (text, right, wrong, expected) in cases {
        let line = 1 + text[..text.find(right).unwrap()].matches('\n').count();
        let error = cost(&text.replacen(right, wrong, 1)).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(expected), "{wrong}: {error}");
    }
}

#[test]
fn endless_recursion_is_reported_at_its_task() {
    let text = SENTRY.replace("then = [\"reload\"]", "then = [\"Load\"]");
    assert_eq!(
        cost(&text).unwrap_err().to_string(),
        "line 22: the recursion does not end: Load → Load"
    );
}

#[test]
fn a_file_states_its_name_and_its_known_cost() {
    let file = DomainFile::parse(&format!("cost = 13\n{SMITH}")).unwrap();
    assert_eq!((file.name(), file.known_cost()), (Some("Sword"), Some(13.0)));
    let file = DomainFile::parse(SENTRY).unwrap();
    assert_eq!((file.name(), file.known_cost()), (None, None));
}
