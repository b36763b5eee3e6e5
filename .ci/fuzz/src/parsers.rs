//! The libraries' parsers of trees, tasks, domains and moves.

use npcraft_behavior_tree::blackboard::{Keys, MapBlackboard};
use npcraft_behavior_tree::xml::{Document, Registry, Script};
use npcraft_boardgames::connect4::{Board, ConnectFour, Player, evaluate, evaluate_threats};
use npcraft_boardgames::{Game, alpha_beta};
use npcraft_planning::Search;
use npcraft_planning::file::DomainFile;
use npcraft_utility_ai::task_file::{TaskFile, to_toml};

/// The files of a document are separated by zero bytes, and named `0`, `1` and so on.
pub fn xml(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let read = |path: &std::path::Path| {
        let number = path.to_string_lossy().parse().ok();
        number
            .and_then(|number| text.split('\0').nth(number))
            .map(String::from)
            .ok_or("no such file")
    };
    let (document, problems) = Document::read_partly("0", read);
    let registry = Registry::<MapBlackboard>::new();
    registry.check(&document, None);
    if !problems.is_empty() {
        return;
    }
    let written = document.to_xml();
    assert_eq!(Document::parse(&written).unwrap().to_xml(), written);

    let mut keys = Keys::new();
    if let Ok(tree) = registry.load(&document, None, &mut keys) {
        let (mut state, mut board) = (tree.new_state(1), MapBlackboard::new(&keys));
        (0..8).for_each(|_| drop(tree.tick(&mut state, &mut board, 0.4)));
        drop((tree.dot().with_state(&state).to_string(), tree.halt(&mut state, &mut board)));
    }
}

pub fn script(bytes: &[u8]) {
    let mut keys = Keys::new();
    if let Ok(script) = Script::compile(&String::from_utf8_lossy(bytes), &mut keys) {
        let mut board = MapBlackboard::new(&keys);
        (0..3).for_each(|_| drop(script.run(&mut board)));
    }
}

pub fn tasks(bytes: &[u8]) {
    let mut keys = Keys::new();
    let Ok(file) = TaskFile::parse(&String::from_utf8_lossy(bytes)) else { return };
    let Ok(reasoner) = file.reasoner(&mut keys) else { return };
    drop(reasoner.best(&MapBlackboard::new(&keys)));
    let written = to_toml(file.tasks(), file.policy()).unwrap();
    let again = TaskFile::parse(&written).unwrap();
    assert_eq!(to_toml(again.tasks(), again.policy()).unwrap(), written);
}

/// A domain as JSON if it begins with a brace, and else as TOML.
pub fn domain(bytes: &[u8]) {
    let plan = || {
        let file: DomainFile = match bytes.first() {
            Some(b'{') => serde_json::from_slice(bytes).ok()?,
            _ => DomainFile::parse(&String::from_utf8_lossy(bytes)).ok()?,
        };
        let domain = file.domain(&mut Keys::new()).ok()?;
        let mut search = Search::new();
        search.start(file.goal(&domain).ok()?, &file.state(&domain).ok()?);
        search.resume(&domain, 200).map_err(|error| file.locate(&error)).ok()
    };
    drop(plan());
}

pub fn moves(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(board) = text.parse::<ConnectFour>() {
        assert_eq!(evaluate(&board), evaluate(&board.mirrored()));
        let best = alpha_beta(&board, &evaluate_threats, 2).best_move();
        assert_eq!(best.is_some(), board.outcome().is_none());
    }
    drop(text.parse::<Board<9, 4>>().map(|board| board.to_string()));
    drop(text.parse::<Player>());
}
