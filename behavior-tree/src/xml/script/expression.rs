//! A compiled script's parts.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::operators::{Binary, Comparison, Prefix};
use crate::blackboard::{Entry, Value};

/// A run of operators such as `a + b - c` is one list. So only brackets and prefixes make an
/// expression deep, and a limit on those bounds every recursion.
#[derive(Debug, Clone)]
pub(super) enum Expression {
    Literal(Value),
    Entry(Entry),
    Prefix(Prefix, Box<Self>),
    /// Worked out from left to right.
    Chain(Box<Self>, Vec<(Binary, Self)>),
    /// `a < b < c` means `a < b && b < c`.
    Comparisons(Box<Self>, Vec<(Comparison, Self)>),
    /// `test ? then : otherwise`.
    Choice(Box<[Self; 3]>),
    Assignment(Entry, Assignment, Box<Self>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Assignment {
    /// `:=`
    Create,
    /// `=`
    Replace,
    /// `+=` and its kin.
    Update(Binary),
}
