//! Tests of the `search` crate.

mod exact;
mod hand_worked;
mod hostile;
