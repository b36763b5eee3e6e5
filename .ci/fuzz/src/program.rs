//! What only the demo reads, through its command line.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::{Builder, TempDir};

use crate::damage::altered;

const SAVES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../demo/tests/fixtures/saves/format-1");
const SEEDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds");

/// A table of agents, of edits, of queries on a level or of queries on a mesh, by its first byte.
pub fn tables(bytes: &[u8]) {
    static MAPS: LazyLock<TempDir> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        for (seed, name) in [("map/yard", "a.map"), ("obj/ramp", "a.obj"), ("mesh/fence", "a.mesh")]
        {
            fs::copy(Path::new(SEEDS).join(seed), folder.path().join(name)).unwrap();
        }
        folder
    });
    let Some((&which, table)) = bytes.split_first() else { return };
    let map = MAPS.path().join("a");
    let (map, briefly) = (map.display(), "--seconds 0.2 --threads 1");
    let command = match which % 4 {
        0 => format!("run crowd --set agents={{}} {briefly}"),
        1 => format!("run crowd --map {map}.map --set count=1 --set edits={{}} {briefly}"),
        2 => format!("path {map}.obj --scen {{}}"),
        _ => format!("path {map}.mesh --scen {{}}"),
    };
    run(&command, ".csv", table);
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
