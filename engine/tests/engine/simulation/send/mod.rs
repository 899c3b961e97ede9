//! From the model's requests to calls of the engine, and from its replies back to the model's numbers.

mod lecture;
mod money;
mod people;
mod sale;

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::Serialize;
use sqlx::AnyPool;
use usher_domain::{AccountId, Caller, Refusal, queue::QueueToken};
use usher_engine::Engine;

use super::model::{Command, Request};
use crate::site::{Database, keyed};

pub const OPERATOR_KEY: &str = "the operator's key";

/// As the model's `Reply`.
pub type Outcome = Result<Vec<i64>, String>;
type Numbers = Result<Vec<i64>, Refusal>;

/// Remembers what the model cannot foresee, in the order in which the model numbers it.
pub struct Client {
    pub database: AnyPool,
    accounts: Mutex<Vec<AccountId>>,
    credentials: Mutex<Vec<String>>,
    links: Mutex<Vec<String>>,
    tokens: Mutex<BTreeMap<(AccountId, usize), QueueToken>>,
    vouchers: Mutex<BTreeMap<i64, Vec<String>>>,
}

struct Call<'a> {
    client: &'a Client,
    node: &'a Engine,
    caller: &'a Caller,
}

impl Client {
    pub async fn new(database: &Database) -> Self {
        let (accounts, links, tokens, vouchers) = Default::default();
        let credentials = Mutex::new(vec![OPERATOR_KEY.into()]);
        Self {
            database: AnyPool::connect(&database.url).await.unwrap(),
            accounts,
            credentials,
            links,
            tokens,
            vouchers,
        }
    }

    pub async fn send(&self, node: &Engine, request: &Request) -> Outcome {
        self.call(node, request).await.map_err(|refusal| spelling(refusal.code))
    }

    async fn call(&self, node: &Engine, request: &Request) -> Numbers {
        let mut caller = node.identify(&self.credential(request.by)).await?;
        let token = |account| self.tokens.lock().get(&(account, request.line)).copied();
        caller.queue_token = caller.account().ok().and_then(token);
        if let Some(key) = &request.idempotency_key {
            caller = keyed(&caller, key, &format!("{:?}", request.command));
        }
        let call = Call { client: self, node, caller: &caller };
        match &request.command {
            Command::Concert(command) => call.concert(command).await,
            Command::Queue(command) => call.queue(*command).await,
            Command::Seating(command) => call.seating(command).await,
            Command::Ticket(command) => call.ticket(*command).await,
            Command::Wallet(command) => call.wallet(*command).await,
            Command::Card(command) => call.card(*command).await,
            Command::Lecture(command) => call.lecture(*command).await,
            Command::Account(command) => call.account(*command).await,
            Command::Staff(command) => call.staff(*command).await,
        }
    }

    pub fn account(&self, number: usize) -> AccountId {
        self.accounts.lock()[number]
    }

    /// An account that is new gets the next number.
    pub fn number_of(&self, account: AccountId) -> usize {
        remember(&self.accounts, account)
    }

    pub fn credential(&self, number: usize) -> String {
        self.credentials.lock()[number].clone()
    }

    /// How many credentials and links the engine has given out.
    pub fn counts(&self) -> [usize; 2] {
        [self.credentials.lock().len(), self.links.lock().len()]
    }
}

fn remember<T: PartialEq>(list: &Mutex<Vec<T>>, item: T) -> usize {
    let mut list = list.lock();
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// Ids count from 1, and a refused command uses none up.
pub fn id(index: usize) -> i64 {
    index as i64 + 1
}

pub fn index(id: i64) -> i64 {
    id - 1
}

pub fn address(email: usize) -> String {
    format!("person{email}@example.org")
}

/// As in the API.
pub fn spelling(word: impl Serialize) -> String {
    serde_json::to_value(word).unwrap().as_str().unwrap().into()
}
