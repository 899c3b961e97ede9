//! Noticing that the SQLite file is no longer the one that this node opened.
//!
//! SQLite itself goes on writing to a file that was removed, and to one that was overwritten behind its back.

use std::{
    fs::{self, File},
    io::{self, Read, Seek},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};

use super::{Dialect, Store, Use, sqlite_path};
use crate::Error;

/// SQLite keeps a database in its file and in two more, whose names end with these.
pub(super) const COMPANIONS: [&str; 2] = ["-wal", "-shm"];
/// Places in the file's header: a byte that is 2 in WAL mode, which a backup is not in, and `PRAGMA user_version`.
const MODE_AT: usize = 18;
const STAMP_AT: usize = 60;

pub(super) struct Watch {
    identities: Vec<(PathBuf, Identity)>,
    state: Mutex<State>,
}

struct State {
    /// Open all the while, since closing it would drop the locks that this process has on the database.
    file: File,
    /// The last one read. In the true file it never falls.
    stamp: i32,
    is_lost: bool,
    /// Keeps the companions in place, and shows `usher restore` that the database is in use.
    anchor: Option<AnyConnection>,
}

impl Store {
    /// From now on, [`Store::check_file`] compares with the files that are there now.
    pub async fn watch_file(&mut self, url: &str) -> Result<(), Error> {
        if self.dialect == Dialect::Postgres {
            return Ok(());
        }
        let mut anchor = self.connect(Use::Lookups).await?;
        anchor.execute("SELECT format FROM site").await?;
        let path = sqlite_path(url)?;
        let real = path.canonicalize()?;
        let mut identities = Vec::new();
        for path in COMPANIONS.map(|ending| companion(&real, ending)).into_iter().chain([path]) {
            let identity = identity(&path)?;
            identities.push((path, identity));
        }
        let mut file = File::open(real)?;
        let stamp = read_stamp(&mut file)?;
        let state = State { file, stamp, is_lost: false, anchor: Some(anchor) };
        self.watch = Some(Watch { identities, state: Mutex::new(state) });
        Ok(())
    }

    /// Once this has failed it always will, and nothing more is read: the file there now is not this node's to touch.
    pub fn check_file(&self) -> Result<(), Error> {
        let Some(watch) = &self.watch else { return Ok(()) };
        let mut state = watch.state.lock();
        if !state.is_lost {
            let in_place = watch.identities.iter().all(|(path, then)| identity(path).is_ok_and(|now| now == *then));
            match read_stamp(&mut state.file) {
                Ok(stamp) if in_place && stamp.wrapping_sub(state.stamp) >= 0 => {
                    state.stamp = stamp;
                    return Ok(());
                }
                _ => state.is_lost = true,
            }
            // The call itself makes a pool refuse.
            self.pools().for_each(|pool| drop(pool.close()));
        }
        Err(Error::FileLost)
    }

    /// Writes the version into the file's header, by which an older copy is known when it is written over the file.
    pub async fn stamp_file(&self, transaction: &mut AnyConnection, version: i64) -> Result<(), Error> {
        if self.watch.is_some() {
            transaction
                .execute(sqlx::raw_sql(AssertSqlSafe(format!("PRAGMA user_version = {}", version as i32))))
                .await?;
        }
        Ok(())
    }

    pub(super) async fn release_file(&self) {
        let anchor = self.watch.as_ref().and_then(|watch| watch.state.lock().anchor.take());
        if let Some(anchor) = anchor {
            let _ = anchor.close().await;
        }
    }
}

pub(super) fn companion(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn read_stamp(file: &mut File) -> io::Result<i32> {
    let mut header = [0; STAMP_AT + 4];
    file.rewind()?;
    file.read_exact(&mut header)?;
    match header.last_chunk() {
        Some(&stamp) if header[MODE_AT] == 2 => Ok(i32::from_be_bytes(stamp)),
        _ => Err(io::Error::other("the database is not in WAL mode")),
    }
}

#[derive(Default, PartialEq)]
struct Identity {
    device: u64,
    inode: u64,
}

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<Identity> {
    use std::os::unix::fs::MetadataExt;

    fs::metadata(path).map(|file| Identity { device: file.dev(), inode: file.ino() })
}

/// Windows does not let an open database be removed or replaced.
#[cfg(windows)]
fn identity(path: &Path) -> io::Result<Identity> {
    fs::metadata(path).map(|_| Identity::default())
}
