//! BehaviorTree.CPP XML.

pub mod script;
