//! Sharing work among the cores, when there is enough of it to pay for waking them.

use std::sync::{Mutex, OnceLock};

/// Whether a job may use the thread pool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Threads {
    One,
    All,
}

impl Threads {
    /// The choice for a job that takes one core about this many nanoseconds.
    pub fn for_work(nanoseconds: usize) -> Self {
        if nanoseconds < 400_000 { Self::One } else { Self::All }
    }

    /// The choice for one pass over this many bytes. A program that only asks single queries
    /// should meet no thread, so this waits for a size where the gain is plain.
    pub fn for_reading(bytes: usize) -> Self {
        if bytes < 32 << 20 { Self::One } else { Self::All }
    }

    /// How many pieces of work run at once.
    pub fn count(self) -> usize {
        if self == Self::One { 1 } else { rayon::current_num_threads() }
    }

    /// Does `work` on each piece, and returns the results in the pieces' order.
    pub fn map<T: Send, R: Send>(
        self,
        pieces: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let pieces: Vec<T> = pieces.into_iter().collect();
        let mut results: Vec<Option<R>> = pieces.iter().map(|_| None).collect();
        let threads = if pieces.len() > 1 { self.count().min(pieces.len()) } else { 1 };
        let queue = Mutex::new(pieces.into_iter().zip(&mut results));
        let next = || queue.lock().ok()?.next();
        together(threads, &|| {
            while let Some((piece, result)) = next() {
                *result = Some(work(piece));
            }
        });
        results.into_iter().flatten().collect()
    }

    /// What `cell` holds, built now if it is empty.
    ///
    /// A build that waits for the pool must not hold the cell's lock, since the pool's threads may
    /// be waiting for that lock. So it builds first and stores after; on a pool thread, where many
    /// might do so at once, it takes the lock and builds alone.
    pub fn once<T>(self, cell: &OnceLock<T>, build: impl Fn(Self) -> T) -> &T {
        if cell.get().is_none() && self == Self::All && rayon::current_thread_index().is_none() {
            let _ = cell.set(build(Self::All));
        }
        cell.get_or_init(|| build(Self::One))
    }
}

/// Runs `work` on this many threads, the caller's among them.
fn together(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads == 1 {
        return work();
    }
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
