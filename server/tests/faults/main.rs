//! Real processes under load, with something going wrong. Every acknowledgement is reconciled afterwards.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod clocks;
mod cutter;
mod floods;
mod history;
mod machine;
mod nginx;
mod nodes;
mod panics;
mod shop;
mod upgrade;

use std::path::Path;

use usher_bench::{Connection, Request, Server};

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

async fn logged(server: &Server, words: &str) {
    eventually(words, async || std::fs::read_to_string(server.log()).unwrap().contains(words)).await;
}

/// What `/readyz` says, which with any status but 200 is a reason.
async fn readiness(server: &Server) -> String {
    let mut connection = Connection::open(server.port).await.unwrap();
    let reply = connection.send(&Request::new("GET", "/readyz")).await.unwrap();
    assert_eq!(reply.status, if reply.body == b"ready" { 200 } else { 503 });
    String::from_utf8(reply.body.into()).unwrap()
}
