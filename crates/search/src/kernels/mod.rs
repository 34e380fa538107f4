//! The only code that knows about vector instructions, and the only `unsafe` code.

#![allow(unsafe_code, reason = "vector instructions; each use has its proof")]

pub(crate) mod lanes;
mod level;
mod memory;
mod panels;
mod rounding;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use level::Level;
pub use memory::prefer_large_pages;
pub(crate) use memory::prefetch;
pub(crate) use panels::{Pair, Panels, TILE_ROWS, at_most};
pub(crate) use rounding::{round, squares, total};
