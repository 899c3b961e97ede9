//! From format 1 to format 2, subject by subject.
//!
//! The steps spell out their own columns and JSON, since the product's types move on and a migration must not.

mod addresses;
mod bulk;
mod journal;
mod orders;
mod replay;
mod search;

use sqlx::AnyConnection;

use super::{Dialect, migrate::run_script};
use crate::Error;

pub(super) async fn run(connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
    // First, as other steps read addresses.
    addresses::run(connection).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/applications.sql")).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/heartbeat.sql")).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/keys.sql")).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/sections.sql")).await?;
    // After any step that changes a name or an address.
    run_script(connection, dialect, include_str!("../../../../migrations/2/search.sql")).await?;
    search::run(connection, dialect).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/money.sql")).await?;
    run_script(connection, dialect, include_str!("../../../../migrations/2/jobs.sql")).await?;
    orders::run(connection, dialect).await?;
    replay::run(connection, dialect).await?;
    // Last, as other steps read the journal's old lines.
    run_script(connection, dialect, include_str!("../../../../migrations/2/journal.sql")).await?;
    journal::run(connection, dialect).await
}
