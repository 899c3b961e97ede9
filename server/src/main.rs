//! The `usher` binary: command line, JSON API, middleware and embedded assets.

mod api;
mod assets;
mod body;
mod command;
mod demo;
mod http;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Not 1, which from `usher audit` means that it found violations.
const COULD_NOT_RUN: u8 = 2;

#[tokio::main]
async fn main() -> ExitCode {
    command::Cli::parse().run().await.unwrap_or_else(|error| {
        eprintln!("usher: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    })
}
