//! Threads for work that must not wait behind requests, and must outlive a panic.
//!
//! Among the tasks of ten thousand connections, each statement would wait for all of them to take a turn.

use std::{io, panic::AssertUnwindSafe};

use futures_util::FutureExt;
use tokio::runtime::{Builder, Handle};

use crate::Error;

/// Runs `work`, and whatever is spawned through the handle, until `work` ends.
pub(crate) fn start(name: &str, work: impl Future<Output = ()> + Send + 'static) -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(work))?;
    Ok(handle)
}

/// Turns a panic into an error, so that the loop which runs `work` goes on.
pub(crate) async fn caught<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Error::Panicked(message.unwrap_or_default().into())
    })
}
