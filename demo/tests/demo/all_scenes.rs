//! The tour, which is the program with no arguments. Tests start in alphabetical order, and this longest one must start
//! first, so that the others run beside it.

use crate::program::{Folder, SCENES};

#[test]
fn the_tour_reports_and_shows_every_scene() {
    let folder = Folder::new();
    let output = folder.run("");
    let results = output.lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> = results.filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, SCENES, "a new scene must be added to the tests' list");

    let page = folder.read("npcraft-tour/index.html");
    for scene in SCENES {
        assert!(page.contains(&format!("<img src=\"{scene}.gif\"")));
        assert!(folder.picture(&format!("npcraft-tour/{scene}.gif")).width() > 700);
    }
}
