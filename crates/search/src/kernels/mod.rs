//! The only code that knows about vector instructions, and the only `unsafe` code.

#![allow(unsafe_code, reason = "vector instructions; each use has its proof")]

mod level;

pub use level::Level;
