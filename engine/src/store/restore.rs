//! Putting a backup in the place of a SQLite database.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use sqlx::{
    ConnectOptions, Connection, Executor,
    sqlite::{SqliteConnectOptions, SqliteLockingMode},
};

use super::{
    Dialect,
    backup::PartialCopy,
    file::{COMPANIONS, companion},
    sqlite_path,
};
use crate::Error;

/// Nothing changes unless the backup is sound and nobody has the database open. Gives where the old one is kept.
pub async fn restore(url: &str, backup: &Path) -> Result<Option<PathBuf>, Error> {
    if Dialect::of(url)? == Dialect::Postgres {
        return Err(Error::BackupOfPostgres);
    }
    let backup = backup.canonicalize().map_err(|source| Error::File { path: backup.into(), source })?;
    // Through a link, it is the file at its end that is replaced.
    let named = sqlite_path(url)?;
    let database = named.canonicalize().unwrap_or(named);
    require_unused(&database).await?;

    let copy = checked_copy(&backup, &database).await?;
    #[cfg(unix)]
    hand_over(&copy, &database)?;
    // A node may have started during the copy.
    require_unused(&database).await?;
    let kept = set_aside(&database)?;
    copy.move_to(&database)?;
    Ok(kept)
}

async fn checked_copy(backup: &Path, database: &Path) -> Result<PartialCopy, Error> {
    let checking = async {
        let mut connection = options_for(backup).connect().await?;
        let found: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut connection).await?;
        connection.close().await?;
        if found != "ok" {
            return Err(Error::Damaged(found.replace('\n', " ")));
        }
        let escaped = backup.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
        PartialCopy::make(&format!("sqlite:{escaped}"), database).await
    };
    checking.await.map_err(|error| match error {
        Error::NoSchema => Error::Damaged("it is not a database of Usher's".into()),
        _ if error.is_damage() => Error::Damaged(error.to_string()),
        _ => error,
    })
}

/// Every connection to a database in WAL mode keeps a shared lock on it, for as long as it is open.
async fn require_unused(database: &Path) -> Result<(), Error> {
    if !database.exists() {
        return Ok(());
    }
    let locking = async {
        let options = options_for(database).locking_mode(SqliteLockingMode::Exclusive);
        let mut connection = options.busy_timeout(Duration::from_secs(1)).connect().await?;
        let locked = connection.execute("BEGIN EXCLUSIVE; ROLLBACK").await;
        connection.close().await.and(locked)
    };
    match locking.await.map_err(Error::from) {
        Err(error) if error.is_locked() => Err(Error::InUse),
        // Damage is the usual reason to restore.
        Err(error) if !error.is_damage() => Err(error),
        _ => Ok(()),
    }
}

fn options_for(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(file).disable_statement_logging()
}

/// The copy gets the owner and mode of the file that it replaces. With none, root gives it to the folder's owner.
#[cfg(unix)]
fn hand_over(copy: &PartialCopy, database: &Path) -> Result<(), Error> {
    use std::os::unix::fs::{MetadataExt, chown};

    let model = if database.exists() {
        let old = database.metadata()?;
        fs::set_permissions(&copy.path, old.permissions())?;
        old
    } else if copy.path.metadata()?.uid() == 0 {
        copy.folder().metadata()?
    } else {
        return Ok(());
    };
    chown(&copy.path, Some(model.uid()), Some(model.gid()))
        .map_err(|source| Error::File { path: database.into(), source })
}

/// The companions go too, even without their database: SQLite would take them for the backup's own.
fn set_aside(database: &Path) -> Result<Option<PathBuf>, Error> {
    let endings = || [""].into_iter().chain(COMPANIONS);
    let name = |number: u32| database.with_added_extension(format!("replaced-{number}"));
    let mut number = 1;
    while endings().any(|ending| companion(&name(number), ending).exists()) {
        number += 1;
    }
    let kept = name(number);
    for ending in endings().filter(|ending| companion(database, ending).exists()) {
        fs::rename(companion(database, ending), companion(&kept, ending))?;
    }
    Ok(kept.exists().then_some(kept))
}
