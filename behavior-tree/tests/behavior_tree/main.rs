//! The tests of the public API. Those on reference data need the folder `NPCRAFT_DATA`.

mod blackboard;
mod machine;
mod script;
mod seeded;
mod xml;
