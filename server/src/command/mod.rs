//! The command line.

mod maintain;
mod options;
mod progress;
mod serve;
mod services;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use self::options::{Address, Database, Serving};

/// Usher sells limited places to a crowd: concerts with a waiting room, and lecture sign-up.
///
/// Try `usher demo` first. Every option is also a variable: --public-url is USHER_PUBLIC_URL.
#[derive(Parser)]
#[command(name = "usher", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// What to log: error, warn, info or debug, or by module, as in `info,usher_engine=debug`
    #[arg(long, env = "USHER_LOG", global = true, default_value = "info,sqlx=warn", value_parser = log_filter)]
    #[arg(value_name = "FILTER", help_heading = "Logging")]
    log: String,

    /// How to write log lines, which go to standard error
    #[arg(long, env = "USHER_LOG_FORMAT", global = true, value_enum, default_value = "text")]
    #[arg(value_name = "FORMAT", help_heading = "Logging")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
enum Command {
    /// Serve sample concerts and lectures with play money, in a database of their own
    #[command(mut_arg("database", |arg| arg.default_value("sqlite://usher-demo.db")))]
    #[command(mut_arg("top_up", |arg| arg.default_value("free")))]
    #[command(mut_arg("lectures", |arg| arg.default_value("public")))]
    #[command(mut_arg("gateway", |arg| arg.hide(true)))]
    #[command(mut_arg("returns_per_second", |arg| arg.hide(true)))]
    #[command(mut_arg("toss_url", |arg| arg.hide(true)))]
    Demo {
        #[command(flatten)]
        serving: Serving,
        /// Simulated buyers, so that there is a line to watch
        #[arg(long, env = "USHER_CROWD", default_value_t = 0, value_name = "N")]
        #[arg(value_parser = clap::value_parser!(u32).range(..=100_000))]
        crowd: u32,
    },
    /// Migrate the database and serve the site
    ///
    /// While there is no organiser, it prints a one-time link that makes the first. SIGTERM or Ctrl-C finishes the
    /// requests under way and stops.
    #[command(after_help = options::SECRETS_HELP)]
    Serve(Serving),
    /// Check from the database alone that nothing is oversold or unbalanced
    ///
    /// It is safe during a sale. Exits 0 when all is well, 1 with each violation, and 2 when it could not check.
    Audit(Database),
    /// Print a one-time link that sets a new password
    ///
    /// Give it the site's own --database and --public-url. The link works once, for a day.
    #[command(mut_arg("listen", |arg| arg.help("The site's --listen, for a site with no --public-url")))]
    ResetLink {
        /// The account's e-mail address
        email: String,
        #[command(flatten)]
        database: Database,
        #[command(flatten)]
        address: Address,
    },
    /// Write a consistent copy of a live SQLite database (for PostgreSQL, use pg_dump)
    ///
    /// It is safe during a sale. The copy is one file, which `usher audit` and `usher serve` take as it is.
    #[command(mut_arg("database", |arg| arg.help("The database to copy, as sqlite://FILE")))]
    Backup {
        /// Where to write it; this must not exist yet
        file: PathBuf,
        #[command(flatten)]
        database: Database,
    },
    /// Put a backup in the place of a SQLite database (for PostgreSQL, use pg_restore)
    ///
    /// It refuses a damaged backup, and a database that a node has open. The new file has the owner of the old one,
    /// which is kept beside it.
    #[command(mut_arg("database", |arg| arg.help("The database to replace, as sqlite://FILE")))]
    Restore {
        /// What `usher backup` wrote; it is left as it is
        file: PathBuf,
        #[command(flatten)]
        database: Database,
    },
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let logs = tracing_subscriber::fmt().with_env_filter(EnvFilter::new(self.log)).with_writer(io::stderr);
        match self.log_format {
            LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).with_target(false).init(),
            LogFormat::Json => logs.json().flatten_event(true).init(),
        }
        match self.command {
            Command::Demo { serving, crowd } => serve::run(serving, Some(crowd)).await?,
            Command::Serve(serving) => serve::run(serving, None).await?,
            Command::Audit(database) => return maintain::audit(&database).await,
            Command::ResetLink { email, database, address } => maintain::reset_link(email, &database, &address).await?,
            Command::Backup { file, database } => maintain::backup(&file, &database).await?,
            Command::Restore { file, database } => maintain::restore(&file, &database).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A bare word that is no level would be taken for a module, and would silence the rest.
fn log_filter(filter: &str) -> Result<String, &'static str> {
    let has_levels = filter.split(',').all(|part| part.contains('=') || part.parse::<LevelFilter>().is_ok());
    let is_sound = has_levels && EnvFilter::try_new(filter).is_ok();
    is_sound
        .then(|| filter.to_owned())
        .ok_or("give error, warn, info or debug, or by module as in info,usher_engine=debug")
}
