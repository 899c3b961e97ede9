//! From an access token or API key to who is calling.

use std::{collections::HashSet, sync::Arc};

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use usher_domain::{
    AccountId, Caller, Code, Identity, Instant, Principal, Role, SessionId, Text,
    account::{Account, ApiKey, Session},
    secret,
    state::{Kind, Row},
};

use crate::{Engine, Error, Outcome, store::Dialect};

const CACHED_SESSIONS: usize = 50_000;

#[derive(Clone)]
struct Known {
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
}

impl Credentials {
    pub fn new(operator_key: Option<&str>) -> Self {
        let operator = operator_key.map(|key| (secret::digest(key), Caller::operator()));
        Self { operator, sessions: Cache::new(CACHED_SESSIONS), evictions: Mutex::default() }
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
        let known = self.session(Session::id_in(credential).ok_or(Code::Unauthenticated)?).await?;
        let known = known.filter(|known| known.digest == digest && self.now() < known.expires_at);
        Ok(Caller { identity: Some(known.ok_or(Code::Unauthenticated)?.identity), ..Caller::default() })
    }

    async fn session(&self, id: SessionId) -> Outcome<Option<Known>> {
        let Credentials { sessions, evictions, .. } = &self.credentials;
        if let Some(known) = sessions.get(&id) {
            return Ok(Some(known));
        }
        let (evictions_before, query) = (*evictions.lock(), (Session::SCHEMA.table, "with its account", 1));
        let found = self.store.gather(query, vec![id], || with_accounts(self.store.dialect), Known::entry).await?;
        let (known, evictions) = (found.get(&id), evictions.lock());
        if let Some(known) = known.filter(|_| *evictions == evictions_before) {
            sessions.insert(id, known.clone());
        }
        Ok(known.cloned())
    }
}

type WithAccount = (SessionId, Text, Instant, AccountId, Text, Role, Option<Text>, bool);

/// The query for sessions, each with its account, unless that has since signed out everywhere.
fn with_accounts(dialect: Dialect) -> Arc<str> {
    let plain =
        ["s.id", "s.digest", "s.expires_at", "a.id", "a.name", "a.role", "a.trainee"].map(|name| (name, Kind::Text));
    let query = format!(
        "SELECT {} FROM {} {} {} WHERE a.epoch = s.epoch",
        dialect.json_rows(plain.into_iter().chain([("a.verified", Kind::Flag)])),
        dialect.elements(),
        dialect.then_find(("sessions", "s"), &[("id", dialect.element(None, Kind::Integer))]),
        dialect.then_find(("accounts", "a"), &[("id", "s.account".into())]),
    );
    query.into()
}

impl Known {
    fn entry((id, digest, expires_at, account, name, role, trainee, verified): WithAccount) -> (SessionId, Self) {
        let identity = Identity { principal: Principal::Account(account, id), name, role, trainee, verified };
        (id, Self { digest, expires_at, identity: Arc::new(identity) })
    }
}
