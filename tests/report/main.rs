//! Tests of the `report` crate.

mod files;
mod numbers;
mod pictures;
mod text;
