//! The whole of a run, as it is held in memory and as it is saved: one JSON object.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::hash::hash_of;
use super::{Scene, Settings};
use crate::files::InputFile;

/// The version of the save format. Raise it when an older program would misread a new save.
const FORMAT: u32 = 1;

/// A limit that no run reaches, and that keeps the count of steps far from overflow.
const MAX_STEPS: u64 = 1 << 53;

const DAMAGED: &str = "the save is damaged";

/// A scene with everything that is needed to go on with it.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "State: Serialize", deserialize = "State: Deserialize<'de>"))]
#[serde(deny_unknown_fields)]
pub struct Run<S: Scene, State = S> {
    format: u32,
    scene: String,
    pub seed: u64,
    /// The hash of the map that `--map` gave, to recognise it when it is named again beside `--load`.
    pub map_hash: Option<u64>,
    pub steps: u64,
    pub settings: S::Settings,
    pub state: State,
}

/// The fields that every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: u32,
    scene: String,
}

/// The state in a save, before its type is known. The releases' states differ in their fields.
pub struct SavedState<'a> {
    /// The whole save, so that an error gives the true line and column.
    text: &'a str,
    fields: FieldNames,
}

type FieldNames = BTreeMap<String, IgnoredAny>;

impl SavedState<'_> {
    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Save<T> {
            state: T,
        }
        Ok(parse::<Save<T>>(self.text)?.state)
    }
}

impl<S: Scene> Run<S> {
    /// A run that has taken no step yet.
    pub fn new(seed: u64, map_hash: Option<u64>, settings: S::Settings, state: S) -> Self {
        let scene = S::ABOUT.name.to_owned();
        Self { format: FORMAT, scene, seed, map_hash, steps: 0, settings, state }
    }

    /// Reads a save, and checks all of it.
    pub fn read(file: &InputFile) -> Result<Self> {
        let text = file.text()?;
        Self::from_json(text).with_context(|| file.name())
    }

    fn from_json(text: &str) -> Result<Self> {
        // The header goes first: "a save of another scene" says more than "missing field".
        let Header { format, scene } = parse(text)?;
        ensure!(format == FORMAT, "the save has format {format}, and this program reads {FORMAT}");
        ensure!(scene == S::ABOUT.name, "this is a save of `{scene}`, not of `{}`", S::ABOUT.name);
        let Run::<S, FieldNames> { seed, map_hash, steps, settings, state: fields, .. } =
            parse(text)?;
        settings.check().context(DAMAGED)?;
        let saved = SavedState { text, fields };
        let state = S::migrate(&saved, &settings).context(DAMAGED)?;
        let state = state.map_or_else(|| saved.parse(), Ok)?;
        let mut run = Self { steps, ..Self::new(seed, map_hash, settings, state) };
        run.restore().context(DAMAGED)?;
        Ok(run)
    }

    fn restore(&mut self) -> Result<()> {
        ensure!(self.steps <= MAX_STEPS, "it claims {} steps", self.steps);
        if let Some(own) = self.state.own_steps() {
            // Most scenes stop counting at the largest `u32`.
            let [steps, counted] = [self.steps, own].map(|steps| steps.min(u32::MAX.into()));
            ensure!(steps == counted, "it claims {} steps, and its state {own}", self.steps);
        }
        self.state.restore(&self.settings)
    }

    /// Writes the save.
    pub fn write(&self, writer: &mut dyn Write) -> Result<()> {
        self.fingerprint().context("the state cannot be saved")?;
        serde_json::to_writer(&mut *writer, self)?;
        Ok(writeln!(writer)?)
    }

    /// Hashes all that decides what happens next. The seed and the map count through what they
    /// have put into the state, so a map with other line endings gives the same hash.
    pub fn fingerprint(&self) -> Result<u64> {
        Ok(hash_of(&(self.steps, &self.settings, &self.state))?)
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_eof() { "the save is cut short" } else { "this is no valid save" };
        anyhow!("{cause}: {error}")
    })
}
