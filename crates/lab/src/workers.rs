//! Where the computing is done: off the server's thread, and a few jobs at a time.

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::refusal::Refusal;

/// Enough that a quick job need not wait behind a slow one. Each job may use every core.
static PLACES: Semaphore = Semaphore::const_new(4);

/// Runs a job once there is a place for it. If its request is given up before then, it never starts.
pub async fn work<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let place = PLACES.acquire().await;
    let done = tokio::task::spawn_blocking(move || {
        // The place is held until the job ends, even if nobody is waiting for it any more.
        let _place = place;
        job()
    });
    done.await.unwrap_or_else(|fault| {
        Err(Refusal::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            format!("a fault in the lab, not in your settings: {fault}"),
        ))
    })
}
