//! Behavior trees and state machines.
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod blackboard;
pub mod machine;
#[cfg(feature = "xml")]
pub mod xml;
