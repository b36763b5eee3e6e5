//! What only the demo reads, through its command line.

use std::fs;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::Builder;

use crate::damage::altered;

const SAVES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../demo/tests/fixtures/saves/format-1");

/// A PGM picture, a Tiled map or a table of agents, by its first byte.
pub fn files(bytes: &[u8]) {
    match bytes.first() {
        Some(b'P') => run("path {} --from 0,0 --to 1,1", ".pgm", bytes),
        Some(b'<') => {
            run(
                "path {} --from 0,0 --to 1,1 --wall-property solid --cost-property cost",
                ".tmx",
                bytes,
            );
        }
        _ => run("run crowd --set agents={} --seconds 0.2 --threads 1", ".csv", bytes),
    }
}

pub fn scenes(bytes: &[u8]) {
    static SOUND: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut files: Vec<_> =
            fs::read_dir(SAVES).unwrap().map(|file| file.unwrap().path()).collect();
        files.sort();
        files.iter().map(|file| fs::read_to_string(file).unwrap().parse().unwrap()).collect()
    });
    let Some((&which, changes)) = bytes.split_first() else { return };
    let sound = &SOUND[usize::from(which) % SOUND.len()];
    // Other settings may rightly ask for hours of work.
    let mut save = sound.clone();
    save["state"] = altered(&sound["state"], changes);
    let scene = sound["scene"].as_str().unwrap();
    let command = format!("run {scene} --load {{}} --seconds 0.5 --threads 1 --json");
    run(&command, ".json", save.to_string().as_bytes());
}

fn run(command: &str, extension: &str, contents: &[u8]) {
    let file = Builder::new().suffix(extension).tempfile().unwrap();
    fs::write(&file, contents).unwrap();
    if std::env::var_os("FUZZ_SHOW").is_some() {
        println!("{}", String::from_utf8_lossy(contents));
    }
    let words = command.split(' ').map(|word| word.replace("{}", &file.path().to_string_lossy()));
    npcraft::run(["npcraft".to_owned()].into_iter().chain(words).map(Into::into));
}
