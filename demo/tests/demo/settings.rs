//! `--config`, `--set`, `--print-config`, and the reference of flags and settings.

use crate::program::{Folder, SCENES};

#[test]
fn the_printed_config_reproduces_the_run() {
    let folder = Folder::new();
    for (scene, change) in [("city", "speed=2.3"), ("terrain", "from=[3,4]")] {
        folder.write(
            "printed.toml",
            folder.run(&format!("run {scene} --set {change} --print-config")),
        );
        let hash =
            |flags| folder.json(&format!("run {scene} --seconds 0.2 {flags}"))["hash"].take();
        assert_eq!(hash("--config printed.toml".to_owned()), hash(format!("--set {change}")));
        assert_ne!(hash("--config printed.toml".to_owned()), hash(String::new()));
    }
}

#[test]
fn the_last_set_wins_over_a_file_from_windows() {
    let folder = Folder::new();
    folder.write("city.toml", "\u{feff}walkers = 3\r\n\r\nspeed = 2\r\n");
    let config =
        folder.run("run city --config city.toml --set walkers=4 --set walkers=5 --print-config");
    assert!(config.contains("walkers = 5\n") && config.contains("speed = 2.0\n"), "{config}");
}

#[test]
fn a_bad_setting_in_a_file_is_named_with_its_line() {
    let folder = Folder::new();
    for (line, cause) in [
        ("wakers = 3", "unknown field `wakers`, expected one of `walkers`, `crowd`"),
        ("walkers = \"many\"", "invalid type"),
        ("walkers = 4000000000", "`walkers` must be from 0 to 10000"),
        ("speed = nan", "`speed` must be"),
        ("speed 3", "expected"),
    ] {
        folder.write("city.toml", format!("barriers = 1\n\n{line}\n"));
        folder.fails("run city --config city.toml", &["city.toml: line 3", cause]);
    }
}

#[test]
fn a_bad_flag_is_quoted() {
    let folder = Folder::new();
    folder.fails("run city --set speed=fast", &["--set speed=fast", "string \"fast\""]);
    folder.fails("run city --set speed", &["--set speed", "KEY=VALUE"]);
    folder.fails("run city --set size=[20,100000]", &["`size` must be from 15 to 1024"]);
    folder.fails("run terrain --set to=[500,1]", &["--set to=[500,1]", "off the map"]);
    folder.fails("run terrain --set to=[5,1,2]", &["--set to=[5,1,2]"]);
    folder.fails("run city --layers map,trees", &["`trees`", "map, field, expanded"]);
    folder.fails("run town", &SCENES);
    folder.fails("run city --threads 0", &["--threads"]);
    for seconds in ["-1", "nan", "1e30"] {
        folder.fails(&format!("run city --seconds {seconds}"), &["--seconds must be"]);
    }
}

#[test]
fn a_scale_that_overflows_is_named_with_its_line() {
    let folder = Folder::new();
    folder.write("steep.toml", "weight = 2\nscale = 1000\n");
    for map in ["", "--map hill.pgm"] {
        let arguments = format!("run terrain --config steep.toml {map}");
        folder.fails(&arguments, &["steep.toml: line 2", "use a scale of at most"]);
    }
}

#[test]
fn toml_of_over_eight_mebibytes_is_refused_before_it_is_parsed() {
    let folder = Folder::new();
    folder.write("long.toml", "#".repeat(8 << 20));
    folder.run("run city --config long.toml --print-config");
    folder.write("long.toml", "#".repeat((8 << 20) + 1));
    for arguments in ["run city --config long.toml", "score long.toml"] {
        folder.fails(arguments, &["long.toml", "8 MiB"]);
    }
}

#[test]
fn the_reference_page_is_what_the_program_prints() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference.md");
    let (page, printed) = (std::fs::read_to_string(page).unwrap(), Folder::new().run("reference"));
    assert!(page.lines().eq(printed.lines()), "run `cargo run -- reference > docs/reference.md`");
}
