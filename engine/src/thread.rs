//! Threads for work that must not wait behind requests.
//!
//! Among the tasks of ten thousand connections, each statement would wait for all of them to take a turn.

use std::io;

use tokio::runtime::{Builder, Handle};

/// Runs `work`, and whatever is spawned through the handle, until `work` ends.
pub(crate) fn start(name: &str, work: impl Future<Output = ()> + Send + 'static) -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(work))?;
    Ok(handle)
}
