//! Tests of the `prelude` crate.
