//! Faults of the machinery, as opposed to refusals by the rules.

use std::{io, path::PathBuf, sync::Arc};

use usher_domain::{Code, Refusal};

pub(crate) const FILE_LOST: &str =
    "the database's file was removed or replaced under this node: stop it, run `usher restore`, and start it again";

/// SQLite's result codes for a state that passes: locks, memory, the disk, an interruption, a changed schema.
const PASSING_IN_SQLITE: [u32; 10] = [5, 6, 7, 8, 9, 10, 13, 14, 15, 17];
/// PostgreSQL's classes of the same kind: the connection and signing in, a server that is starting, stopping or only
/// a replica, locks and timeouts, resources.
const PASSING_IN_POSTGRES: [&str; 9] = ["08", "25", "28", "3D", "40", "53", "55", "57", "58"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database address must begin with sqlite:// or postgres://")]
    UnknownDatabase,
    #[error("a database in memory would lose every sale: name a file, such as sqlite://usher.db")]
    InMemory,
    #[error("its encoding, {0}, cannot hold every name: make one with `createdb --encoding UTF8 --template template0`")]
    Encoding(String),
    #[error("cannot open {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("this is not a database of Usher's: `usher serve` makes one")]
    NoSchema,
    #[error("the database has format {found}, and this release knows formats up to {known}: upgrade Usher")]
    NewerFormat { found: i64, known: i64 },
    #[error("the database has the older format {0}: start `usher serve` once to migrate it")]
    OlderFormat(i64),
    #[error("this database holds the demo's play money: give `usher serve` another with --database")]
    DemoDatabase,
    #[error("this database belongs to a real site: give `usher demo` another with --database")]
    RealDatabase,
    #[error("only SQLite is copied this way: use pg_dump and pg_restore for PostgreSQL")]
    BackupOfPostgres,
    #[error("the backup cannot be used: {0}")]
    Damaged(String),
    #[error("the database is in use: stop the node, and any other program that has it open")]
    InUse,
    #[error("{FILE_LOST}")]
    FileLost,
    #[error("{0} is not a time zone: use a name such as Asia/Seoul")]
    UnknownZone(String),
    #[error("--toss-url must be an https:// address, or http:// on this machine")]
    TossUrl,
    #[error("cannot make the client for Toss Payments: {0}")]
    TossClient(reqwest::Error),
    #[error("--smtp-url must look like smtps://USER:PASSWORD@HOST: {0}")]
    SmtpUrl(lettre::transport::smtp::Error),
    #[error("--mail-from must look like `Tickets <tickets@example.org>`: {0}")]
    MailFrom(lettre::address::AddressError),
    #[error("this node is too far behind the change log")]
    Behind,
    #[error("the database lacks changes that this node has seen, as after a failover to a copy that was behind")]
    OtherHistory,
    #[error("a panic: {0}")]
    Panicked(String),
    #[error("the database did not answer in time")]
    Timeout,
    #[error("too many lookups are waiting")]
    Overloaded,
    /// The failure of a query that served several callers.
    #[error(transparent)]
    Shared(Arc<Self>),
    #[error("{}", message_of(.0))]
    Database(#[from] sqlx::Error),
    #[error("a stored row cannot be read: {0}")]
    Row(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// What an operator can do about a database that cannot be opened, where the message does not say.
    pub fn cure(&self) -> Option<&'static str> {
        const OWNER: &str = "run as a user who may write to the file and its folder";
        const TLS: &str = "check the address's host name, sslmode and sslrootcert";
        Some(match self {
            Self::File { source, .. } => match source.kind() {
                io::ErrorKind::AlreadyExists => "name a file that does not exist yet",
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => OWNER,
                _ => "check the path, whose folder must exist",
            },
            Self::Database(sqlx::Error::Configuration(_)) => {
                "write it as sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME, and percent-encode the password"
            }
            // A certificate that is refused comes as invalid data.
            Self::Database(sqlx::Error::Io(error)) if error.kind() == io::ErrorKind::InvalidData => TLS,
            Self::Database(sqlx::Error::Io(_)) => "check that PostgreSQL is running, and its host and port",
            Self::Database(sqlx::Error::Tls(_)) => TLS,
            // SQLite's codes are short numbers, and PostgreSQL's have five characters.
            Self::Database(sqlx::Error::Database(error)) => match &*error.code()? {
                "8" | "14" | "1544" => OWNER,
                "11" | "26" => "name another file, or restore a backup",
                "13" | "53100" => "make room on the disk",
                "28P01" | "28000" => "check the user, the password and pg_hba.conf",
                "3D000" => "make it with `createdb --owner USER NAME`",
                "42501" => "make this user the owner of the database",
                "42P07" => "give Usher an empty database of its own",
                "25006" => "connect to the primary, and not to a replica",
                "53300" => "raise max_connections, or start fewer nodes",
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether the statement or its data is at fault, so that trying again cannot help.
    pub(crate) fn is_permanent(&self) -> bool {
        use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};

        match self {
            Self::Database(Database(error)) => match self.sqlite_code() {
                Some(code) => !PASSING_IN_SQLITE.contains(&code),
                None => {
                    !error.code().is_some_and(|code| PASSING_IN_POSTGRES.iter().any(|class| code.starts_with(class)))
                }
            },
            Self::Database(Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed) => false,
            Self::Database(_) | Self::Row(_) | Self::Panicked(_) => true,
            Self::Shared(error) => error.is_permanent(),
            _ => false,
        }
    }

    /// Whether another connection has SQLite's lock.
    pub(crate) fn is_locked(&self) -> bool {
        self.sqlite_code() == Some(5)
    }

    /// Whether SQLite finds a file malformed, or no database at all.
    pub(crate) fn is_damage(&self) -> bool {
        matches!(self.sqlite_code(), Some(11 | 26))
    }

    /// The primary result code, which is the lowest byte of the extended one.
    fn sqlite_code(&self) -> Option<u32> {
        let Self::Database(sqlx::Error::Database(error)) = self else { return None };
        error.try_downcast_ref::<sqlx::sqlite::SqliteError>()?;
        Some(error.code()?.parse::<u32>().ok()? & 0xff)
    }
}

/// Without the line of PostgreSQL's own source, which reads as if it were a line of the operator's.
fn message_of(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

/// The cause goes to the log, and never to the caller. It is logged here too, as a scheduler has no request.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        // Being turned away is no fault, and a line for each would add to the load.
        if !matches!(error, Error::Overloaded) {
            tracing::error!(%error, "the database failed");
        }
        let code = if error.is_permanent() { Code::Unexpected } else { Code::Busy };
        Self { cause: Some(error.to_string().into()), ..code.into() }
    }
}
