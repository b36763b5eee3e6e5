//! Golden hashes, which the libraries' tests include by path. They pin results, and the work that each took.
//!
//! A lockstep game relies on those bits. A golden hash also notices a mistake that no oracle can see, such as a weaker
//! heuristic or clumsier motion, but it shows only that something has changed. After a change that is meant to change
//! results, run `NPCRAFT_RENEW=1 cargo test golden`.

#![allow(dead_code, reason = "each crate uses only some methods")]

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A hash for each of several labels.
#[derive(Default)]
pub struct Golden(BTreeMap<String, Fnv>);

impl Golden {
    /// Adds a value's debug text to the hash of `label`. That text has every bit of a float.
    pub fn add(&mut self, label: &str, value: impl Debug) {
        write!(self.0.entry(label.to_owned()).or_default(), "{value:?};").unwrap();
    }

    /// Adds bytes, such as those of a save, to the hash of `label`.
    pub fn add_bytes(&mut self, label: &str, bytes: &[u8]) {
        self.0.entry(label.to_owned()).or_default().mix(bytes);
    }

    /// [`add_verdicts`](Self::add_verdicts) for saves in the crate's `tests/fixtures/0.1.0`.
    pub fn add_stored<T: DeserializeOwned>(&mut self, names: &[&str]) {
        for name in names {
            let json = fs::read_to_string(fixtures().join(format!("0.1.0/{name}.json"))).unwrap();
            self.add_verdicts::<T>(name, &json);
        }
    }

    /// [`add_verdicts`](Self::add_verdicts) for a value's save.
    pub fn add_saved<T: Serialize + DeserializeOwned>(&mut self, label: &str, value: &T) {
        self.add_verdicts::<T>(label, &serde_json::to_string(value).unwrap());
    }

    /// Replaces up to 150 of the numbers in a save, one at a time, and adds whether it still loads. A lost check of a
    /// save may do no harm that another test notices.
    fn add_verdicts<T: DeserializeOwned>(&mut self, label: &str, json: &str) {
        let loads = |json: &[u8]| serde_json::from_slice::<T>(json).is_ok();
        assert!(loads(json.as_bytes()), "{label}");
        let is_part = |letter: char| letter.is_ascii_digit() || "-.e".contains(letter);
        let after_marks = json.match_indices([':', ',', '[']).map(|(mark, _)| mark + 1);
        let is_number = |&start: &usize| {
            json[start..].starts_with(|first: char| first == '-' || first.is_ascii_digit())
        };
        let starts = Vec::from_iter(after_marks.filter(is_number));
        for &start in starts.iter().step_by(1 + starts.len() / 150) {
            let (before, after) = (&json[..start], json[start..].trim_start_matches(is_part));
            for number in ["0", "1", "2", "-1", "255", "4000000000", "1e30"] {
                self.add(label, loads(format!("{before}{number}{after}").as_bytes()));
            }
        }
    }

    /// Compares the hashes with the crate's `tests/fixtures/golden/NAME.txt`.
    #[track_caller]
    pub fn check(self, name: &str) {
        let folder = fixtures().join("golden");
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

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// Continues a hash over more bytes, by FNV-1a.
pub fn fnv(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// A running [`fnv`] hash.
#[derive(Default)]
struct Fnv(u64);

impl Fnv {
    fn mix(&mut self, bytes: &[u8]) {
        self.0 = fnv(self.0, bytes);
    }
}

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.mix(text.as_bytes());
        Ok(())
    }
}
