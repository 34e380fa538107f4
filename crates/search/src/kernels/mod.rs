//! The only code that knows about vector instructions, and the only `unsafe` code.

#![allow(unsafe_code, reason = "vector instructions; each use has its proof")]

pub(crate) mod lanes;
mod level;

pub use level::Level;
