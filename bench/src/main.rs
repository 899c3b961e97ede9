//! Measures a release server over HTTP, with each baseline taken in the same run.

mod load;
mod report;
mod scenario;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use self::{report::Report, scenario::Stage};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Database {
    Sqlite,
    Postgres,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Scenario {
    /// Joins, polls, the rush, overload, the draw, memory and restart, with a million in line.
    Line,
    /// Purchases and sign-ups against the row-lock design; lists, pages and the download.
    Sale,
    /// Lecture lists with a million applications, and with a hundredth of that.
    Lectures,
    /// Sign-in, search, exports, import, audit, console and refunds, at two sizes.
    Office,
    /// Purchases by card, refunds and a cancelled date, at two sizes. It needs Node.js for the gateway's stand-in.
    Cards,
    /// Memory over ten minutes of traffic in which many requests are aborted.
    Soak,
}

/// Prints a table for each database, and exits with 1 if a target is missed.
#[derive(Parser)]
struct Options {
    #[arg(value_enum, default_values = ["sale", "line", "lectures", "office", "cards"])]
    scenarios: Vec<Scenario>,
    #[arg(long, value_enum, value_delimiter = ',', default_values = ["sqlite", "postgres"])]
    database: Vec<Database>,
    #[arg(long, default_value = "target/release/usher")]
    binary: PathBuf,
    /// How many wait in line.
    #[arg(long, default_value_t = 1_000_000)]
    people: usize,
    /// The length of each timed measurement.
    #[arg(long, default_value_t = 3.0)]
    seconds: f64,
    #[arg(long, default_value_t = 600.0)]
    soak_seconds: f64,
    /// A shell command that measures pretix and prints its purchases a second.
    #[arg(long, value_name = "COMMAND")]
    pretix: Option<String>,
    /// Where to write a chart for each database.
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    let mut misses = 0;
    for &database in &options.database {
        let mut report = Report::default();
        for &scenario in &options.scenarios {
            Stage::new(&options, database, &mut report).await?.play(scenario).await?;
        }
        let name = if database == Database::Sqlite { "SQLite" } else { "PostgreSQL" };
        println!("### {name}\n\n{}", report.table());
        if let Some(folder) = &options.charts {
            std::fs::write(folder.join(format!("performance-{}.svg", name.to_lowercase())), report.chart(name))?;
        }
        misses += report.misses();
    }
    anyhow::ensure!(misses == 0, "{misses} targets were missed");
    Ok(())
}
