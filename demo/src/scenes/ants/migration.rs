//! Opens a colony whose ants and intruders were saved with a `journey` each, and with no navigator.

use anyhow::Result;
use serde_json::Value;

use super::intruders::PACE;
use crate::scenes::crawler::Crawler;
use crate::scenes::old_state::{insert, list, navigator_for, read, remove};

/// A cleaner with a load becomes a unit in its next turn, and all routes are planned again.
pub fn upgrade(state: &mut Value) -> Result<()> {
    let mut navigator = navigator_for(state)?;
    list(state, "ants")?.iter_mut().for_each(|ant| remove(ant, &["journey"]));
    for intruder in list(state, "intruders")? {
        let crawler: Crawler = read(intruder, "crawler")?;
        remove(intruder, &["journey"]);
        insert(intruder, "unit", navigator.add(crawler.to_unit(PACE))?)?;
    }
    insert(state, "navigator", navigator)
}
