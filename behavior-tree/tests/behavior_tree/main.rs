//! The tests of the public API. Those on reference data need the folder `NPCRAFT_DATA`.

mod bad_input;
mod blackboard;
mod hooks_together;
mod identity;
mod inspection;
mod keys;
mod machine;
mod memory;
mod message_nodes;
mod messages;
mod naive;
mod nodes;
mod plain;
mod preemption;
mod printing;
mod properties;
mod random_trees;
mod scheduler;
mod script;
mod seeded;
mod spelling;
mod stored;
mod world;
mod xml;
