//! Sharing work among the cores, when there is enough of it to pay for waking them.

use rayon::prelude::*;
use std::sync::OnceLock;

/// The nanoseconds of work that repay waking the pool.
const WORTH_WAKING: usize = 400_000;

/// The same for handing work over inside the pool, whose threads are awake.
const WORTH_SHARING: usize = 30_000;

/// Whether a job may use the thread pool.
///
/// ```
/// let squares = search::Threads::for_work(3).map(1..=3, |number| number * number);
/// assert_eq!(squares, [1, 4, 9]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// The caller's thread alone.
    One,
    /// Every thread of the pool.
    All,
}

impl Threads {
    /// The choice for a job that takes one core about this many nanoseconds.
    pub fn for_work(nanoseconds: usize) -> Self {
        let least = if is_in_pool() { WORTH_SHARING } else { WORTH_WAKING };
        if nanoseconds < least { Self::One } else { Self::All }
    }

    /// The choice for one pass over this many bytes. A program that only asks single queries
    /// should meet no thread, so this waits for a size where the gain is plain.
    pub(crate) fn for_reading(bytes: usize) -> Self {
        if bytes < 32 << 20 { Self::One } else { Self::All }
    }

    /// Runs a `job` of many short steps inside the pool, if steps of so many nanoseconds are worth
    /// sharing there. From outside, it would sleep and wake for each.
    pub fn stay_awake<T: Send>(nanoseconds: usize, job: impl FnOnce() -> T + Send) -> T {
        if nanoseconds < WORTH_SHARING { job() } else { rayon::scope(|_| job()) }
    }

    /// How many pieces of work run at once.
    pub fn count(self) -> usize {
        if self == Self::One { 1 } else { rayon::current_num_threads() }
    }

    /// How many of these `items` to put in a piece, so that each thread gets a few turns.
    pub fn piece(self, items: usize) -> usize {
        items.div_ceil(if self == Self::One { 1 } else { 4 * self.count() }).max(1)
    }

    /// Does `work` on each piece, and returns the results in the pieces' order.
    pub fn map<T: Send, R: Send>(
        self,
        pieces: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let mut pieces = pieces.into_iter();
        let (least, most) = pieces.size_hint();
        if self == Self::One || most.is_some_and(|most| most < 2) {
            return pieces.map(work).collect();
        }
        // Many small pieces are dealt out in handfuls.
        let handful = least.div_ceil(32 * self.count()).max(1);
        let deal = || Some(pieces.by_ref().take(handful).collect::<Vec<T>>());
        let hands = std::iter::from_fn(deal).take_while(|hand| !hand.is_empty());
        let mut hands: Vec<(Vec<T>, Vec<R>)> = hands.map(|hand| (hand, Vec::new())).collect();
        let work = &work;
        let jobs = hands.iter_mut().map(|(hand, results)| -> Job {
            Box::new(move || results.extend(hand.drain(..).map(work)))
        });
        run(jobs.collect());
        let mut all = Vec::with_capacity(least);
        hands.iter_mut().for_each(|(_, results)| all.append(results));
        all
    }

    /// What `cell` holds, built now if it is empty.
    ///
    /// A build that waits for the pool must not hold the cell's lock, since the pool's threads may
    /// be waiting for that lock. So it builds first and stores after; on a pool thread, where many
    /// might do so at once, it takes the lock and builds alone.
    pub(crate) fn once<T>(self, cell: &OnceLock<T>, build: impl Fn(Self) -> T) -> &T {
        if cell.get().is_none() && self == Self::All && !is_in_pool() {
            let _ = cell.set(build(Self::All));
        }
        cell.get_or_init(|| build(Self::One))
    }
}

fn is_in_pool() -> bool {
    rayon::current_thread_index().is_some()
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, so that rayon's machinery is compiled once.
fn run(jobs: Vec<Job>) {
    jobs.into_par_iter().with_max_len(1).for_each(|job| job());
}
