//! Tests of the `search` crate.

mod hand_worked;
