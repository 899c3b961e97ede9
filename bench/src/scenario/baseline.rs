//! What Usher is compared with.

use std::process::Command;

use anyhow::{Context, Result};
use usher_bench::Postgres;

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/row-lock");

/// The usual design at its best: `pgbench` on a Unix socket, with no HTTP to pay for, at the better of 2 and 8 clients.
pub fn row_lock(script: &str, seconds: f64) -> Result<f64> {
    let mut postgres = Postgres::start()?;
    let mut best: f64 = 0.0;
    for clients in [2, 8] {
        let printed = postgres.shell(&format!(
            "export PGDATABASE=run{clients}; createdb && psql -Xq -v ON_ERROR_STOP=1 -f '{SCRIPTS}/schema.sql' &&
             pgbench -n -M prepared -c {clients} -T {} -f '{SCRIPTS}/{script}.sql'",
            seconds.ceil(),
        ))?;
        let rate = printed.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());
        best = best.max(rate.context("pgbench gave no rate")?.parse()?);
    }
    Ok(best)
}

pub fn pretix(command: &str) -> Result<f64> {
    let printed = String::from_utf8(Command::new("sh").args(["-c", command]).output()?.stdout)?;
    printed.trim().parse().with_context(|| format!("--pretix must print one number, not {printed:?}"))
}
