//! Golden hashes, which the libraries' tests include by path. They pin results, and the work that each took.
//!
//! A lockstep game relies on those bits. A golden hash also notices a mistake that no oracle can see, such as a weaker
//! heuristic or clumsier motion, but it shows only that something has changed. After a change that is meant to change
//! results, run `NPCRAFT_RENEW=1 cargo test golden`.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};
use std::path::Path;
use std::{env, fs};

/// A hash for each of several labels.
#[derive(Default)]
pub struct Golden(BTreeMap<String, Fnv>);

impl Golden {
    /// Adds a value's debug text to the hash of `label`. That text has every bit of a float.
    pub fn add(&mut self, label: &str, value: impl Debug) {
        write!(self.0.entry(label.to_owned()).or_default(), "{value:?};").unwrap();
    }

    /// Adds bytes, such as those of a save, to the hash of `label`.
    #[allow(dead_code, reason = "not every crate's tests hash a save")]
    pub fn add_bytes(&mut self, label: &str, bytes: &[u8]) {
        self.0.entry(label.to_owned()).or_default().mix(bytes);
    }

    /// Compares the hashes with the crate's `tests/fixtures/golden/NAME.txt`.
    #[track_caller]
    pub fn check(self, name: &str) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/golden");
        let file = folder.join(name).with_extension("txt");
        let lines =
            Vec::from_iter(self.0.iter().map(|(label, hash)| format!("{:016x} {label}", hash.0)));
        if env::var_os("NPCRAFT_RENEW").is_some() {
            fs::create_dir_all(folder).unwrap();
            fs::write(&file, lines.join("\n") + "\n").unwrap();
        }
        let stored = fs::read_to_string(&file).unwrap();
        assert_eq!(
            lines,
            Vec::from_iter(stored.lines()),
            "the results differ from {}",
            file.display()
        );
    }
}

/// The hash function FNV-1a.
#[derive(Default)]
struct Fnv(u64);

impl Fnv {
    fn mix(&mut self, bytes: &[u8]) {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.0 = bytes.iter().fold(self.0, step);
    }
}

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.mix(text.as_bytes());
        Ok(())
    }
}
