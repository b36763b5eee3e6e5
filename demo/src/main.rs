//! The `npcraft` program.

fn main() {}
