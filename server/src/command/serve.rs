//! `usher serve` and `usher demo`: from options to a running node, and back to a clean stop.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use anyhow::{Context, anyhow};
use tokio::net::TcpListener;
use usher_engine::Engine;

use super::options::Serving;
use super::progress::spinner;
use crate::demo;
use crate::http::{self, Edge};

/// With a `crowd`, even of nobody, this is the demo.
pub async fn run(options: Serving, crowd: Option<u32>) -> anyhow::Result<()> {
    let listener = bind(options.address.listen, "--listen")?;
    let config = options.config(listener.local_addr()?, crowd.is_some())?;
    let metrics = match options.metrics_listen {
        Some(address) => Some((bind(address, "--metrics-listen")?, http::record_metrics()?)),
        None => None,
    };
    tracing::info!("opening the database");
    let progress = spinner("Migrating and loading the database")?;
    let engine = Engine::open(config).await.map_err(|error| options.database.trouble(&error))?;
    drop(progress);
    let stop = stop_signal()?;
    engine.start_schedulers();
    if let Some((listener, recorder)) = metrics {
        tracing::info!(listen = %listener.local_addr()?, "serving metrics");
        http::serve_metrics(listener, recorder, engine.clone());
    }

    let crowd = match crowd {
        Some(size) => Some(start_demo(&engine, size).await?),
        None => announce(&engine).await.map(|()| None)?,
    };
    tracing::info!(listen = %listener.local_addr()?, version = env!("CARGO_PKG_VERSION"), "serving");
    http::serve(listener, Edge::new(engine.clone(), options.policy())?, stop).await;
    if let Some(crowd) = crowd {
        crowd.disperse(&engine).await;
    }
    engine.close().await;
    tracing::info!("stopped");
    Ok(())
}

async fn start_demo(engine: &Engine, size: u32) -> anyhow::Result<demo::Crowd> {
    let progress = spinner("Setting up the demo")?;
    let crowd = demo::start(engine, size).await.context("cannot set up the demo")?;
    drop(progress);
    let url = &engine.site().public_url;
    println!(
        "The demo is at {url}\nEverything in it is invented, and anyone who can reach it can enter with one click:
  as a buyer       {url}/demo/buyer
  as an employee   {url}/demo/employee
  as an organiser  {url}/demo/organiser"
    );
    Ok(crowd)
}

/// To standard output and not to the log, as the link is a secret.
async fn announce(engine: &Engine) -> anyhow::Result<()> {
    println!("Usher is at {}", engine.site().public_url);
    if let Some(link) = engine.setup_link().await? {
        println!("There is no organiser yet. This link makes the first, once, within a day:\n  {link}");
    }
    Ok(())
}

fn bind(address: SocketAddr, option: &str) -> anyhow::Result<TcpListener> {
    http::bind(address).map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::AddrInUse => "stop the program that has the port, or choose another",
            ErrorKind::PermissionDenied => "choose a port above 1023",
            _ => "choose an address that this machine has",
        };
        anyhow!("cannot listen on {address}: {error}; {cure} with {option}")
    })
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
