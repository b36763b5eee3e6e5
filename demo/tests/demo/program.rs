//! The test harness: runs the program in a temporary folder that holds a few small maps.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Every scene. The tests of the runner's features run on each.
pub const SCENES: [&str; 15] = [
    "city",
    "terrain",
    "rooms",
    "sheep",
    "flock",
    "crowd",
    "floors",
    "forage",
    "ants",
    "formations",
    "arena",
    "stealth",
    "connect4",
    "dice",
    "battle",
];

/// A wall to walk around, and a cell at the top right that is walled in.
pub const YARD: &str = "type octile\nheight 3\nwidth 7\nmap\n..@..@.\n..@..@@\n.......\n";

/// Three queries on [`YARD`]. The length of the last is wrong on purpose.
pub const YARD_QUERIES: &str = "version 1
0\tyard.map\t7\t3\t0\t0\t4\t0\t6.83
0\tyard.map\t7\t3\t1\t1\t1\t1\t0
0\tyard.map\t7\t3\t0\t2\t6\t2\t6.01
";

/// A hill of height 5 between the top corners, and level ground around it.
pub const HILL: &str = "P2\n3 2\n9\n0 5 0\n0 0 0\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("yard.map", YARD);
        folder.write("yard.scen", YARD_QUERIES);
        folder.write("hill.pgm", HILL);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The program, with `arguments` split at whitespace. `NPCRAFT_PROGRAM` can name another build of it.
    pub fn command(&self, arguments: &str) -> Command {
        let program = std::env::var_os("NPCRAFT_PROGRAM");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_npcraft").into()));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// The standard output and the standard error of a run that must succeed.
    #[track_caller]
    pub fn outputs(&self, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "npcraft {arguments}: {stderr}");
        (String::from_utf8(output.stdout).unwrap(), stderr)
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.outputs(arguments).0
    }

    /// What a run prints with `--json`, which must be one object.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a run fails without a panic or a result, and that its message has all `parts`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, parts: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "npcraft {arguments}: {message}");
        assert!(output.stdout.is_empty(), "npcraft {arguments} printed a result");
        for part in parts {
            assert!(message.contains(part), "npcraft {arguments}: no {part:?} in: {message}");
        }
    }
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64) {
    let found = found.as_f64().unwrap();
    assert!((found - expected).abs() <= 1e-9 * expected, "{found} is not {expected}");
}
