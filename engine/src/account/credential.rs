//! From an access token or API key to who is calling.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use sqlx::AnyConnection;
use usher_domain::{
    AccountId, Caller, Code, Identity, Instant, Principal, Role, SessionId, Text,
    account::{Account, ApiKey, Session},
    secret,
    state::{Kind, Row},
};

use crate::{
    Engine, Error, Outcome,
    store::{self, Asks, Dialect, Gather, Param, Use},
};

const CACHED_SESSIONS: usize = 50_000;

#[derive(Clone)]
pub(crate) struct Known {
    digest: Text,
    expires_at: Instant,
    identity: Arc<Identity>,
}

/// Recent sessions. Absence is never cached, and the change log evicts what is outdated.
pub(crate) struct Credentials {
    operator: Option<(Text, Caller)>,
    sessions: Cache<SessionId, Known>,
    /// Counts evictions. A row that was read before one may be outdated, and is used but not cached.
    evictions: Mutex<u64>,
    misses: Gather<SessionId, Known>,
    query: Arc<str>,
}

type Found = (SessionId, Text, Instant, AccountId, Text, Role, Option<Text>, bool);

impl Credentials {
    pub fn new(operator_key: Option<&str>, dialect: Dialect) -> (Self, Asks<SessionId, Known>) {
        let plain = ["s.id", "s.digest", "s.expires_at", "a.id", "a.name", "a.role", "a.trainee"]
            .map(|name| (name, Kind::Text));
        let query = format!(
            "SELECT {} FROM {} {} {}",
            dialect.json_rows(plain.into_iter().chain([("a.verified", Kind::Flag)])),
            dialect.elements(),
            dialect.then_join("sessions s", &format!("s.id = {}", dialect.element(None, Kind::Integer))),
            dialect.then_join("accounts a", "a.id = s.account AND a.epoch = s.epoch"),
        );
        let (misses, receiver) = store::gather();
        let operator = operator_key.map(|key| (secret::digest(key), Caller::operator()));
        let sessions = Cache::new(CACHED_SESSIONS);
        (Self { operator, sessions, evictions: Mutex::default(), misses, query: query.into() }, receiver)
    }

    /// Takes the keys of a table's outdated rows, as a JSON array.
    pub fn forget(&self, table: &str, keys: &str) -> Result<(), Error> {
        if table == Session::SCHEMA.table {
            *self.evictions.lock() += 1;
            serde_json::from_str::<Vec<SessionId>>(keys)?.iter().for_each(|id| drop(self.sessions.remove(id)));
        } else if table == Account::SCHEMA.table {
            *self.evictions.lock() += 1;
            let ids: HashSet<AccountId> = serde_json::from_str(keys)?;
            self.sessions
                .retain(|_, known| !matches!(known.identity.principal, Principal::Account(id, _) if ids.contains(&id)));
        }
        Ok(())
    }

    pub fn forget_all(&self) {
        *self.evictions.lock() += 1;
        self.sessions.clear();
    }

    async fn session(&self, id: SessionId) -> Outcome<Option<Known>> {
        if let Some(known) = self.sessions.get(&id) {
            return Ok(Some(known));
        }
        Ok(self.misses.get(id).await?)
    }
}

impl Engine {
    /// The caller that a credential stands for, or `UNAUTHENTICATED`. The rest of the request fills in the other fields.
    pub async fn identify(&self, credential: &str) -> Outcome<Caller> {
        let digest = secret::digest(credential);
        if let Some((_, operator)) = self.credentials.operator.as_ref().filter(|(known, _)| *known == digest) {
            return Ok(operator.clone());
        }
        if let Some(id) = ApiKey::id_in(credential) {
            let key = self.look(|views| views.api_keys.get(&id).cloned().ok_or(Code::Unauthenticated)).await?;
            let key = Some(key).filter(|key| key.digest == digest && !key.revoked).ok_or(Code::Unauthenticated)?;
            return Ok(Identity::key(id, key.name, key.role).into());
        }
        let known = self.credentials.session(Session::id_in(credential).ok_or(Code::Unauthenticated)?).await?;
        let known = known.filter(|known| known.digest == digest && self.now() < known.expires_at);
        Ok(Caller { identity: Some(known.ok_or(Code::Unauthenticated)?.identity), ..Caller::default() })
    }

    /// Answers all the misses that have gathered with one query.
    pub(crate) async fn load_credentials(self, mut misses: Asks<SessionId, Known>) {
        let mut connection = None;
        while let Some(round) = self.stopping.run_until_cancelled(misses.next()).await.flatten() {
            let ids = round.keys();
            round.answer(store::in_time(self.load_sessions(&mut connection, &ids)).await);
        }
    }

    /// A connection of its own saves the ping that a pool adds to each use. It is kept only while it works.
    async fn load_sessions(
        &self,
        kept: &mut Option<AnyConnection>,
        ids: &[SessionId],
    ) -> Result<HashMap<SessionId, Known>, Error> {
        let Credentials { sessions, evictions, query, .. } = &self.credentials;
        let (evictions_before, ids) = (*evictions.lock(), serde_json::to_string(ids)?);
        let mut connection = self.store.reuse(kept, Use::Lookups).await?;
        let rows: Vec<Found> = store::json(&mut connection, query.clone(), &[Param::Str(&ids)]).await?;
        *kept = Some(connection);
        let known = |(id, digest, expires_at, account, name, role, trainee, verified): Found| {
            let identity = Identity { principal: Principal::Account(account, id), name, role, trainee, verified };
            (id, Known { digest, expires_at, identity: Arc::new(identity) })
        };
        let found: HashMap<SessionId, Known> = rows.into_iter().map(known).collect();
        let evictions = evictions.lock();
        if *evictions == evictions_before {
            found.iter().for_each(|(&id, known)| sessions.insert(id, known.clone()));
        }
        Ok(found)
    }
}
