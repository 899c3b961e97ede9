//! The commands that work on a database and end: `audit`, `reset-link`, `backup` and `restore`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::anyhow;
use usher_domain::{Caller, Code, Site};
use usher_engine::{Config, Engine};

use super::options::{Address, Database, with_cure};
use super::progress::spinner;

pub async fn audit(database: &Database) -> anyhow::Result<ExitCode> {
    let progress = spinner("Opening the database")?;
    let report = |done, all| progress.set_message(format!("Check {} of {all}", done + 1));
    let violations = usher_engine::audit(&database.url, report).await.map_err(|error| database.trouble(&error))?;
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
    let progress = spinner("Loading the database")?;
    let demo = usher_engine::is_demo(&database.url).await.map_err(|error| database.trouble(&error))?;
    let site = Site { public_url: address.public_url(address.listen).into(), demo, ..Site::default() };
    let config = Config { database: database.url.clone(), site, ..Config::default() };
    let engine = Engine::open(config).await.map_err(|error| database.trouble(&error))?;
    let link = engine.reset_link(&Caller::operator(), email.clone()).await;
    engine.close().await;
    drop(progress);
    let link = link.map_err(|refusal| match refusal.code {
        Code::ResourceNotFound => anyhow!("no account has the address {email}"),
        Code::InvalidRequest => anyhow!("{email} is not an e-mail address"),
        _ => refusal.into(),
    })?;
    println!("{link}");
    Ok(())
}

pub async fn backup(file: &Path, database: &Database) -> anyhow::Result<()> {
    let progress = spinner("Copying the database")?;
    usher_engine::backup(&database.url, file)
        .await
        .map_err(|error| anyhow!("no backup was made: {}", with_cure(&error)))?;
    drop(progress);
    println!("Wrote {} ({} bytes).", file.display(), file.metadata()?.len());
    Ok(())
}

pub async fn restore(file: &Path, database: &Database) -> anyhow::Result<()> {
    let progress = spinner("Checking and copying the backup")?;
    let kept = usher_engine::restore(&database.url, file)
        .await
        .map_err(|error| anyhow!("nothing was restored: {}", with_cure(&error)))?;
    drop(progress);
    println!("Restored {} from {}.", database.url, file.display());
    if let Some(kept) = kept {
        println!("The database that it replaces is now {}. Delete that when you are sure.", kept.display());
    }
    Ok(())
}
