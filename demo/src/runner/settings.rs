//! Scene settings: the defaults, overridden by `--config`, and then by each `--set`. An error names
//! the line or flag that caused it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use glam::IVec2;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use crate::files::InputFile;

/// A struct of settings, which [`settings!`] declares. It denies unknown fields, and serde's message
/// for one lists the known ones.
pub trait Settings: Default + PartialEq + Serialize + DeserializeOwned + Send {
    /// Every field, for the reference.
    fn fields() -> Vec<Field>;

    /// Validates every value. It is called before the scene allocates any memory.
    fn check(&self) -> Result<(), BadSetting>;

    /// Validates what no range covers. [`check`](Self::check) calls it last.
    fn check_rest(&self) -> Result<(), BadSetting> {
        Ok(())
    }

    /// Validates a `--config` file, for settings that can locate an error more exactly than by its
    /// top-level key.
    fn check_file(_file: &InputFile) -> Result<()> {
        Ok(())
    }

    /// The settings as TOML that `--config` accepts.
    fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }

    /// The files that the settings name, so that no output replaces them.
    fn input_files(&self) -> Vec<&PathBuf> {
        Vec::new()
    }
}

/// The description of one setting.
pub struct Field {
    pub key: &'static str,
    /// The field's doc comment.
    pub meaning: &'static str,
    /// The least and the greatest value, if it has a range.
    pub range: Option<[String; 2]>,
}

/// Declares a struct of [`Settings`] as a table: each field is a doc comment for users, and then
/// `name: Type = default`, followed by `=> range` and `; serde(...)` if it has those. An
/// `impl Settings` block after it may override the provided methods.
macro_rules! settings {
    (
        pub struct $name:ident {
            $(
                $(#[doc = $doc:literal])+
                $vis:vis $field:ident: $type:ty = $default:expr $(=> $range:expr)? $(; serde $serde:tt)?,
            )*
        }
        $(impl Settings { $($methods:tt)* })?
    ) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde $serde])? $vis $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::runner::Settings for $name {
            fn fields() -> Vec<$crate::runner::Field> {
                vec![$($crate::runner::Field {
                    key: stringify!($field),
                    meaning: concat!($($doc),+),
                    range: None$(.or(Some([$range.start(), $range.end()].map(|end| end.to_string()))))?,
                }),*]
            }

            fn check(&self) -> Result<(), $crate::runner::BadSetting> {
                $($($crate::runner::within(stringify!($field), self.$field, $range)?;)?)*
                self.check_rest()
            }
            $($($methods)*)?
        }
    };
}
pub(crate) use settings;

/// An invalid setting. The runner uses the key to report where the user wrote the value.
#[derive(Debug)]
pub struct BadSetting {
    pub key: &'static str,
    /// The rest of a sentence that begins with the key.
    pub reason: String,
}

impl Display for BadSetting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` {}", self.key, self.reason)
    }
}

impl std::error::Error for BadSetting {}

/// Checks that a setting lies in `range`. NaN fails.
pub fn within<T>(key: &'static str, value: T, range: impl Limits<T>) -> Result<(), BadSetting> {
    range.check(value).map_err(|reason| BadSetting { key, reason })
}

/// The allowed values of a setting of type `T`.
pub trait Limits<T> {
    /// The error is the reason of a [`BadSetting`].
    fn check(&self, value: T) -> Result<(), String>;
}

impl<T: PartialOrd + fmt::Debug> Limits<T> for RangeInclusive<T> {
    fn check(&self, value: T) -> Result<(), String> {
        if self.contains(&value) {
            return Ok(());
        }
        Err(format!("must be from {:?} to {:?}, not {value:?}", self.start(), self.end()))
    }
}

/// The range applies to each side of a size.
impl Limits<IVec2> for RangeInclusive<i32> {
    fn check(&self, size: IVec2) -> Result<(), String> {
        self.check(size.x).and(self.check(size.y))
    }
}

/// The settings that the user gave, by key.
#[derive(Clone, Default)]
pub struct Overrides {
    by_key: BTreeMap<String, Override>,
    file: Option<InputFile>,
}

#[derive(Clone)]
struct Override {
    value: Value,
    /// Where the value was written: a line of a file, or a flag.
    origin: String,
}

impl Overrides {
    /// Collects the keys of a `--config` file, and then each `--set` assignment.
    pub fn new(file: Option<InputFile>, assignments: &[String]) -> Result<Self> {
        let mut overrides = Self::default();
        file.iter().try_for_each(|file| overrides.add_file(file))?;
        assignments.iter().try_for_each(|assignment| overrides.add_assignment(assignment))?;
        Ok(Self { file, ..overrides })
    }

    fn add_file(&mut self, file: &InputFile) -> Result<()> {
        let text = file.toml_text()?;
        let location =
            |offset: usize| file.location_after(&text.as_bytes()[..offset.min(text.len())]);
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
            let location = error.span().map_or_else(|| file.name(), |span| location(span.start));
            anyhow!("{location}: {}", error.message())
        })?;
        for (key, value) in table {
            let origin = location(key.span().start);
            self.by_key.insert(key.into_inner(), Override { value, origin });
        }
        Ok(())
    }

    /// Adds one `KEY=VALUE`. A value that is not TOML is a string, so a file name needs no quotes.
    fn add_assignment(&mut self, assignment: &str) -> Result<()> {
        let origin = format!("--set {assignment}");
        let (key, text) =
            assignment.split_once('=').with_context(|| format!("{origin}: expected KEY=VALUE"))?;
        let value = text.trim().parse().unwrap_or_else(|_| Value::from(text));
        self.by_key.insert(key.trim().to_owned(), Override { value, origin });
        Ok(())
    }

    /// Applies the overrides to `base`, and validates the result.
    pub fn apply<S: Settings>(&self, base: &S) -> Result<S> {
        self.file.iter().try_for_each(S::check_file)?;
        let mut table = Table::try_from(base)?;
        for (key, Override { value, origin }) in &self.by_key {
            table.insert(key.clone(), value.clone());
            // Deserializing after each key shows which key is at fault.
            if let Err(error) = table.clone().try_into::<S>() {
                return Err(anyhow!("{origin}: {}", error.message()));
            }
        }
        let settings: S = table.try_into()?;
        settings.check().map_err(|bad| self.locate(bad.into()))?;
        Ok(settings)
    }

    /// If the error is a [`BadSetting`] for an overridden key, adds where the user wrote that key.
    pub fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref::<BadSetting>().and_then(|bad| self.by_key.get(bad.key)) {
            Some(culprit) => error.context(culprit.origin.clone()),
            None => error,
        }
    }
}
