//! The commands that work on a database and end: `audit`, `reset-link` and `backup`.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressFinish};
use usher_domain::{Caller, Code, Site};
use usher_engine::{Config, Engine};

use super::options::{Address, Database};

/// Shows only on a terminal, and clears itself when dropped.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

pub async fn audit(database: &Database) -> anyhow::Result<ExitCode> {
    let progress = spinner("Opening the database");
    let report = |done, all| progress.set_message(format!("Check {} of {all}", done + 1));
    let violations = usher_engine::audit(&database.url, report).await.with_context(|| database.trouble())?;
    drop(progress);
    if violations.is_empty() {
        println!("Every invariant holds.");
        return Ok(ExitCode::SUCCESS);
    }
    violations.iter().for_each(|violation| println!("{violation}"));
    println!("Violations: {}", violations.len());
    Ok(ExitCode::FAILURE)
}

pub async fn reset_link(email: String, database: &Database, address: &Address) -> anyhow::Result<()> {
    let demo = usher_engine::is_demo(&database.url).await.with_context(|| database.trouble())?;
    let site = Site { public_url: address.public_url(address.listen).into(), demo, ..Site::default() };
    let config = Config { database: database.url.clone(), site, ..Config::default() };
    let engine = Engine::open(config).await.with_context(|| database.trouble())?;
    let link = engine.reset_link(&Caller::operator(), email.clone()).await;
    engine.close().await;
    let link = link.map_err(|refusal| match refusal.code {
        Code::ResourceNotFound => anyhow!("no account has the address {email}"),
        _ => refusal.into(),
    })?;
    println!("{link}");
    Ok(())
}

pub async fn backup(file: &Path, database: &Database) -> anyhow::Result<()> {
    let progress = spinner("Copying the database");
    usher_engine::backup(&database.url, file).await.context("no backup was made")?;
    drop(progress);
    println!("Wrote {} ({} bytes).", file.display(), file.metadata()?.len());
    Ok(())
}
