//! Where the computing is done: off the server's thread, and a few jobs at a time.

use std::sync::Mutex;

use axum::http::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::Semaphore;

use crate::refusal::Refusal;

/// What a job works on. A job cannot be stopped once it has begun, and one on a large table may
/// take minutes, so such jobs queue apart from those whose size a lesson's settings bound.
#[derive(Clone, Copy)]
pub enum Lane {
    MadeData,
    Table,
}

static PLACES: [Semaphore; 2] = [const { Semaphore::const_new(3) }; 2];

/// Each job has a pool to itself. In a shared one, a long job would keep a short one waiting.
static IDLE: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());

/// Runs a job once there is a place for it. If its request is given up before then, it never starts.
pub async fn work<T: Send + 'static>(
    lane: Lane,
    job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let place = PLACES[lane as usize].acquire().await;
    let done = tokio::task::spawn_blocking(move || {
        // The place is held until the job ends, even if nobody is waiting for it any more.
        let _place = place;
        let idle = || IDLE.lock().expect("nothing panics while it holds the pools");
        let pool = idle().pop();
        let pool = pool.map_or_else(|| ThreadPoolBuilder::new().build(), Ok).map_err(fault)?;
        let outcome = pool.install(job);
        idle().push(pool);
        outcome
    });
    done.await.map_err(fault)?
}

fn fault(cause: impl std::fmt::Display) -> Refusal {
    Refusal::new(
        StatusCode::INTERNAL_SERVER_ERROR,
        format!("a fault in the lab, not in your settings: {cause}"),
    )
}
