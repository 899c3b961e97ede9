//! Several statements in one trip to the database. On a busy machine or over a network, trips cost more than rows.

use serde_json::value::RawValue;
use sqlx::{AnyConnection, Row};

use super::{Dialect, Param, bound};
use crate::Error;

#[derive(Default)]
pub(crate) struct Trip<'a> {
    statements: Vec<String>,
    params: Vec<Param<'a>>,
}

impl<'a> Trip<'a> {
    pub fn starting_with(sql: &str, params: &[Param<'a>]) -> Self {
        Self { statements: vec![sql.into()], params: params.into() }
    }

    /// Adds a statement whose `$1` is `json`, if there is any.
    pub fn add(&mut self, sql: &str, json: Option<&'a RawValue>) {
        if let Some(json) = json {
            self.params.push(Param::Str(json.get()));
            self.statements.push(sql.replace("$1", &format!("${}", self.params.len())));
        }
    }

    /// The statements run in any order, so no two may touch the same row or unique value.
    pub async fn write(self, dialect: Dialect, connection: &mut AnyConnection) -> Result<(), Error> {
        if !self.statements.is_empty() {
            bound(dialect.together(&self.statements).into(), &self.params).execute(connection).await?;
        }
        Ok(())
    }

    /// The one text that each statement gives.
    pub async fn read(self, connection: &mut AnyConnection) -> Result<Vec<String>, Error> {
        let sql = format!("SELECT ({})", self.statements.join("), ("));
        let row = bound(sql.into(), &self.params).fetch_one(connection).await?;
        Ok((0..row.len()).map(|index| row.try_get(index)).collect::<Result<_, _>>()?)
    }
}
