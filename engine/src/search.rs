//! Reading the search index.
//!
//! Rare words are quickest found from the index. Common ones are quickest found by going down the list that is being
//! searched, which soon fills a page. A search tries both with a small allowance of rows, and raises it until one ends.

use usher_domain::{
    AccountId,
    account::Account,
    search::{self, Scope, Terms, Words},
    state::Row,
};

use crate::{
    Error,
    store::{
        Param::{Int, Str},
        Reader,
    },
};

const FIRST_ALLOWANCE: u32 = 2_500;
/// Passing one row of a list costs about as much as following this many terms.
const TERMS_A_ROW: u32 = 2;

/// A table of people, for the work that reads all of it by SQL: the audit and the upgrade.
pub(crate) struct Source {
    pub table: &'static str,
    pub key: &'static str,
    /// The column that has their id from outside Usher.
    id: &'static str,
    pub scopes: &'static [Scope],
    /// The terms for each scope, from a name, an address and that id.
    pub terms: fn(&str, Option<&str>, Option<&str>) -> Vec<Terms>,
}

pub(crate) const SOURCES: &[Source] = &[
    Source {
        table: "accounts",
        key: "id",
        id: "external_id",
        scopes: Scope::OF_ACCOUNTS,
        terms: search::account_terms,
    },
    Source {
        table: "employees",
        key: "trainee",
        id: "trainee",
        scopes: Scope::OF_EMPLOYEES,
        terms: search::employee_terms,
    },
];

impl Source {
    /// The key, and then what [`Source::terms`] takes.
    pub fn columns(&self) -> String {
        format!("{}, name, email, {}", self.key, self.id)
    }
}

/// Rows of a table `t`, to be narrowed to those whose account matches.
pub(crate) struct List<'a> {
    pub scopes: &'a [Scope],
    /// The column that has the account.
    pub account: &'a str,
    /// A condition on the rows. An index must give those that meet it in `order`.
    pub filter: &'a str,
    pub order: &'a str,
    pub most: usize,
}

pub(crate) enum Found<R> {
    /// The first rows of the list that match.
    Rows(Vec<R>),
    /// Every account that matches, newest first, whether or not it has rows in the list.
    Accounts(Vec<AccountId>),
}

impl Reader<'_> {
    /// `bound` is the `$1` of the list's filter, if it has one.
    pub async fn search<R: Row>(self, words: &Words, list: List<'_>, bound: i64) -> Result<Found<R>, Error> {
        let List { scopes, account, filter, order, most } = list;
        let scopes = scopes.iter().map(|scope| format!("'{}'", scope.name())).collect::<Vec<_>>().join(", ");
        let terms = format!(
            "SELECT owner AS found FROM search_terms WHERE scope IN ({scopes}) AND term >= $1 AND term < $2 LIMIT $3"
        );
        let first_rows = format!("SELECT * FROM {} t WHERE {filter} ORDER BY {order} LIMIT $2", R::SCHEMA.table);
        // A count, because PostgreSQL might answer EXISTS by reading the whole index.
        let matching_rows = format!(
            "SELECT t.id AS found FROM ({first_rows}) t WHERE (
                SELECT count(*) FROM search_texts WHERE scope IN ({scopes}) AND owner = t.{account} AND {}
            ) > 0 ORDER BY {order} LIMIT {most}",
            has_term("$3")
        );
        let (end, in_joined) = (words.end(), words.in_joined());
        let mut allowance = FIRST_ALLOWANCE;
        loop {
            let terms_allowed = allowance.saturating_mul(TERMS_A_ROW);
            let range = [Str(words.as_str()), Str(&end), Int(terms_allowed.into())];
            if self.count(&terms, &range).await? < terms_allowed {
                let mut accounts = self.keys::<Account>(&terms, &range).await?;
                accounts.sort_unstable_by(|one, other| other.cmp(one));
                accounts.dedup();
                return Ok(Found::Accounts(accounts));
            }
            let walk = [Int(bound), Int(allowance.into()), Str(&in_joined)];
            let keys = self.keys::<R>(&matching_rows, &walk).await?;
            if keys.len() == most || self.count(&first_rows, &walk[..2]).await? < allowance {
                return Ok(Found::Rows(self.in_order(keys).await?));
            }
            allowance = allowance.saturating_mul(2);
        }
    }
}

/// Whether a row of `search_texts` matches the parameter `mark`, which is [`Words::in_joined`].
pub(crate) fn has_term(mark: &str) -> String {
    format!("replace(terms, {mark}, '') <> terms")
}
