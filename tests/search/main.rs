//! Tests of the `search` crate.

mod approximate;
mod assign;
mod auto;
mod exact;
mod hand_worked;
mod hostile;
mod trees;
