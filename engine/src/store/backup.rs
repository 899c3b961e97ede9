//! Copying a live SQLite database.

use std::{
    fs::{self, File, OpenOptions},
    io,
    path::Path,
};

use sqlx::{ConnectOptions, Connection};

use super::{Dialect, Store, private_file};
use crate::Error;

/// Writes one moment of the database to a new file, without holding up a sale.
pub async fn backup(url: &str, to: &Path) -> Result<(), Error> {
    if Dialect::of(url)? == Dialect::Postgres {
        return Err(Error::BackupOfPostgres);
    }
    if to.exists() {
        return Err(Error::File { path: to.into(), source: io::ErrorKind::AlreadyExists.into() });
    }
    let store = Store::open(url, false).await?;
    store.require_current_format().await?;

    // An interrupted copy must not pass for a backup.
    let partial = to.with_added_extension(format!("{}.partial", std::process::id()));
    private_file(&partial, OpenOptions::new().create_new(true))?;
    let copy = async {
        let mut connection = store.options.connect().await?;
        sqlx::query("VACUUM INTO $1")
            .bind(std::path::absolute(&partial)?.to_string_lossy().into_owned())
            .execute(&mut connection)
            .await?;
        connection.close().await?;
        File::open(&partial)?.sync_all()?;
        Ok(fs::rename(&partial, to)?)
    };
    copy.await.inspect_err(|_| drop(fs::remove_file(&partial)))
}
