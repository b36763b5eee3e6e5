//! A port's text: a literal, or `{entry}`.

use alloc::string::String;

use crate::blackboard::{Blackboard, Entry, EntryError, FromValue};
use crate::{Context, Fault, Setting, Tick};

/// What a file gave to an input port: a value, or the entry to read one from. It is a [`Setting`].
#[derive(Debug, Clone)]
pub struct Input<T>(pub(super) Source<T>);

#[derive(Debug, Clone)]
pub(super) enum Source<T> {
    Literal(T),
    Entry(Entry),
    /// The file is wrong, so no tree will be built. This stands in while the rest is checked.
    Faulty,
}

impl<T: FromValue + Clone> Input<T> {
    /// The literal, or the entry's value now.
    ///
    /// # Errors
    /// If the entry is absent, or holds no `T`.
    #[inline]
    pub fn get(&self, board: &(impl Blackboard + ?Sized)) -> Result<T, EntryError> {
        match &self.0 {
            Source::Literal(value) => Ok(value.clone()),
            Source::Entry(entry) => entry.read(board),
            Source::Faulty => Err(EntryError::Absent { name: String::new() }),
        }
    }

    /// Like [`get`](Self::get), for a node to which no value is no error. It spares the message.
    #[inline]
    pub fn value(&self, board: &(impl Blackboard + ?Sized)) -> Option<T> {
        match &self.0 {
            Source::Literal(value) => Some(value.clone()),
            Source::Entry(entry) => T::from_value(&board.get(entry.key())?),
            Source::Faulty => None,
        }
    }
}

impl<C: Context, T: FromValue + Clone + Send + Sync + 'static> Setting<C, T> for Input<T>
where
    for<'a> C::Of<'a>: Blackboard,
{
    #[inline]
    fn read(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Result<T, Fault> {
        self.get(world).map_err(|error| tick.fault(error))
    }

    fn fixed(&self) -> Option<T> {
        if let Source::Literal(value) = &self.0 { Some(value.clone()) } else { None }
    }
}

/// A port in milliseconds, for a node that counts in seconds.
pub(super) struct Milliseconds(pub Input<u32>);

impl<C: Context> Setting<C, f32> for Milliseconds
where
    for<'a> C::Of<'a>: Blackboard,
{
    fn read(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Result<f32, Fault> {
        Ok(self.0.read(world, tick)? as f32 / 1000.0)
    }
}

/// The entry that a port's text names, if it is no literal. `{=}` is the port's own name.
pub(super) fn entry_name<'a>(port: &'a str, text: &'a str) -> Option<&'a str> {
    match text.trim().strip_prefix('{')?.strip_suffix('}')?.trim() {
        "" => None,
        "=" => Some(port),
        name => Some(name),
    }
}
