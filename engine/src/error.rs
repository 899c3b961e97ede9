//! Faults of the machinery, as opposed to refusals by the rules.

use std::{io, path::PathBuf, sync::Arc};

use sqlx::error::ErrorKind;
use usher_domain::{Code, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database address must begin with sqlite:// or postgres://")]
    UnknownDatabase,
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
    #[error("only SQLite is copied this way: use pg_dump for PostgreSQL")]
    BackupOfPostgres,
    #[error("{0} is not a time zone: use a name such as Asia/Seoul")]
    UnknownZone(String),
    #[error("--toss-url must be an https:// address, or http:// on this machine")]
    TossUrl,
    #[error("cannot make the client for Toss Payments: {0}")]
    TossClient(reqwest::Error),
    #[error("--smtp-url must look like smtps://user:password@mail.example.com: {0}")]
    SmtpUrl(lettre::transport::smtp::Error),
    #[error("--mail-from must look like `Tickets <tickets@example.com>`: {0}")]
    MailFrom(lettre::address::AddressError),
    #[error("this node is too far behind the change log")]
    Behind,
    #[error("the database did not answer in time")]
    Timeout,
    #[error("too many lookups are waiting")]
    Overloaded,
    /// The failure of a query that served several callers.
    #[error(transparent)]
    Shared(Arc<Self>),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("a stored row cannot be read: {0}")]
    Row(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// Whether the data is at fault, so that trying again cannot help.
    pub(crate) fn is_permanent(&self) -> bool {
        match self {
            // Class 22 is PostgreSQL's for values that it cannot take.
            Self::Database(sqlx::Error::Database(error)) => {
                error.kind() != ErrorKind::Other
                    || error.code().is_some_and(|code| code.len() == 5 && code.starts_with("22"))
            }
            Self::Database(sqlx::Error::ColumnDecode { .. }) | Self::Row(_) => true,
            Self::Shared(error) => error.is_permanent(),
            _ => false,
        }
    }
}

/// The cause goes to the log, and never to the caller.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        // Being turned away is no fault, and a line for each would add to the load.
        if !matches!(error, Error::Overloaded) {
            tracing::error!(%error, "the database failed");
        }
        if error.is_permanent() { Code::Unexpected } else { Code::Busy }.into()
    }
}
