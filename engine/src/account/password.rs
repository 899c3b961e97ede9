//! Password hashing, kept from starving the sale.

use std::{sync::Arc, thread::available_parallelism};

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use usher_domain::{Code, Refusal, Text};

use crate::Outcome;

/// About three seconds of work for each core that hashes.
const QUEUE_A_CORE: usize = 128;

pub(crate) struct Hasher {
    /// Half of the machine's.
    cores: Arc<Semaphore>,
    queue: Semaphore,
}

impl Default for Hasher {
    fn default() -> Self {
        let cores = available_parallelism().map_or(1, |cores| (cores.get() / 2).max(1));
        Self { cores: Arc::new(Semaphore::new(cores)), queue: Semaphore::new(cores * QUEUE_A_CORE) }
    }
}

impl Hasher {
    pub async fn hash(&self, password: String) -> Outcome<Text> {
        let hash = self.run(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()));
        Ok(hash.await?.map_err(Refusal::unexpected)?.into())
    }

    /// Takes as long with no hash as with one, so that timing does not tell who has an account.
    pub async fn verify(&self, password: String, hash: Option<Text>) -> Outcome<bool> {
        match hash {
            Some(hash) => {
                self.run(move || Argon2::default().verify_password(password.as_bytes(), &*hash).is_ok()).await
            }
            None => self.hash(password).await.map(|_| false),
        }
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
        let _queued = self.queue.try_acquire().or(Err(Code::Busy))?;
        let core = self.cores.clone().acquire_owned().await.or(Err(Code::Busy))?;
        // The work owns its core, since it goes on when its caller hangs up.
        let work = move || (work(), drop(core)).0;
        tokio::task::spawn_blocking(work).await.map_err(Refusal::unexpected)
    }
}
