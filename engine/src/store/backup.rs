//! Copying a live SQLite database.

use std::{
    fs::{self, File, OpenOptions},
    io,
    path::{Path, PathBuf},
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
    PartialCopy::make(url, to).await?.move_to(to)
}

/// A copy under a name of its own, since an interrupted one must not pass for whole. It is removed when dropped.
pub(super) struct PartialCopy {
    pub path: PathBuf,
}

impl PartialCopy {
    /// The database may have this release's format or an older one, which the copy keeps.
    pub async fn make(url: &str, beside: &Path) -> Result<Self, Error> {
        let store = Store::open(url, false).await?;
        match store.require_current_format().await {
            Ok(()) | Err(Error::OlderFormat(_)) => {}
            Err(error) => return Err(error),
        }
        let path = std::path::absolute(beside.with_added_extension(format!("{}.partial", std::process::id())))?;
        private_file(&path, OpenOptions::new().create_new(true))?;
        let copy = Self { path };
        let mut connection = store.options.connect().await?;
        sqlx::query("VACUUM INTO $1").bind(copy.path.to_string_lossy().into_owned()).execute(&mut connection).await?;
        connection.close().await?;
        File::open(&copy.path)?.sync_all()?;
        Ok(copy)
    }

    pub fn move_to(self, to: &Path) -> Result<(), Error> {
        fs::rename(&self.path, to)?;
        // The new name is durable only once its folder is.
        #[cfg(unix)]
        File::open(self.folder())?.sync_all()?;
        Ok(())
    }

    pub fn folder(&self) -> PathBuf {
        self.path.with_file_name("")
    }
}

impl Drop for PartialCopy {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
