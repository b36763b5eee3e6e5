//! A row of values that can be used up as a queue.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use super::Value;

/// A row of values, read as a slice and made with `collect`.
///
/// Clones share the items, and each knows where its own part begins. So neither cloning nor
/// [`pop_front`](Self::pop_front) allocates.
///
/// A list is flat: one that is collected into another gives its items. No save, however damaged, can
/// therefore nest deeply enough to overflow the stack.
#[derive(Clone, Default)]
pub struct List {
    /// A thin pointer, which keeps every [`Value`] a word smaller than `Arc<[Value]>` would.
    items: Arc<Vec<Value>>,
    start: usize,
}

impl List {
    /// The texts between the semicolons of `a;b;c`. Empty text is an empty list.
    pub fn parse(text: &str) -> Self {
        text.split_terminator(';').collect()
    }

    /// Takes the first item off this list. Its clones keep theirs.
    pub fn pop_front(&mut self) -> Option<Value> {
        let front = self.first()?.clone();
        self.start += 1;
        Some(front)
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items[self.start..]
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut items = Vec::new();
        for value in values {
            match value.into() {
                Value::List(list) => items.extend_from_slice(&list),
                item => items.push(item),
            }
        }
        Self { items: Arc::new(items), start: 0 }
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.iter().enumerate() {
            write!(f, "{}{item}", if index > 0 { ";" } else { "" })?;
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Arc, List, Value, Vec};

    /// A [`Value`] that is no list, with the variants in the same order.
    #[derive(Deserialize)]
    #[serde(rename = "Value")]
    enum Item {
        Bool(bool),
        Int(i64),
        Real(f64),
        Text(Arc<str>),
        /// Keeps the place of a list, and is never read.
        List(Never),
        Point([f32; 3]),
    }

    #[derive(Deserialize)]
    enum Never {}

    impl Serialize for List {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.iter())
        }
    }

    impl<'de> Deserialize<'de> for List {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let value = |item| match item {
                Item::Bool(holds) => Value::Bool(holds),
                Item::Int(int) => Value::Int(int),
                Item::Real(real) => Value::Real(real),
                Item::Text(text) => Value::Text(text),
                Item::List(never) => match never {},
                Item::Point(point) => Value::Point(point),
            };
            Ok(Vec::deserialize(deserializer)?.into_iter().map(value).collect())
        }
    }
}
