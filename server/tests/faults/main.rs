//! Real processes under load, with something going wrong. Every acknowledgement is reconciled afterwards.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod cutter;
mod floods;
mod machine;
mod nginx;
mod nodes;
mod shop;

use std::path::Path;

use usher_bench::Server;

const SQLITE: &str = "sqlite://usher.db";

fn node(database: &str) -> Server {
    Server::new(Path::new(env!("CARGO_BIN_EXE_usher")), database).unwrap()
}

async fn started(database: &str) -> Server {
    let mut server = node(database);
    server.start().await.unwrap();
    server
}

/// Waits for what must happen by itself. The bound only turns a hang into a failure.
async fn eventually(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    for _ in 0..9_000 {
        if has_happened().await {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("this never happened: {what}");
}
