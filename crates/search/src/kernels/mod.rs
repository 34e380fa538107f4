//! The only code that knows about vector instructions, and the only `unsafe` code.

#![allow(unsafe_code, reason = "vector instructions; each use has its proof")]

pub(crate) mod lanes;
mod level;
mod panels;
mod rounding;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use level::Level;
pub(crate) use panels::{Pair, Panels, TILE_ROWS, at_most};
pub(crate) use rounding::{round, squares, total};

/// Hints that the start of `values` will be read soon.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for value in values.iter().step_by(64 / size_of::<T>()).take(8).chain(values.last()) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a hint reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}
