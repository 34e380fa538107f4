//! Hints about memory. They change how soon a value arrives, and never what it is.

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

/// Asks Linux for 2 MiB pages behind a large buffer of zeros that is about to be filled. They are
/// quicker to fill, and a search that jumps about in them waits less.
pub fn prefer_large_pages<T>(buffer: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let start = buffer.as_ptr().cast::<u8>().cast_mut();
        let skipped = start.align_offset(PAGE);
        let length = size_of_val(&buffer[..]).saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            // SAFETY: these whole pages lie within the buffer, and the advice leaves their contents
            // as they are. If it is refused, nothing has changed.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    buffer
}
