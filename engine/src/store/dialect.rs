//! Every way in which the two databases differ.

use usher_domain::state::Kind;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

/// What a connection is for.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Writes,
    Lookups,
    Reads,
    Migration,
}

impl Dialect {
    pub fn of(url: &str) -> Result<Self, Error> {
        match url.split_once(':') {
            Some(("sqlite", file)) if file.contains(":memory:") => Err(Error::InMemory),
            Some(("sqlite", _)) => Ok(Self::Sqlite),
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres),
            _ => Err(Error::UnknownDatabase),
        }
    }

    fn pick<T>(self, sqlite: T, postgres: T) -> T {
        if self == Self::Sqlite { sqlite } else { postgres }
    }

    /// Writes, lookups, the console and the door go by index alone. PostgreSQL is left one plan for that, which it need not make again:
    /// see [`Dialect::then_find`].
    pub fn settings(self, purpose: Use) -> &'static str {
        macro_rules! by_key {
            ($more:literal) => {
                concat!(
                    "SET jit = off; SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
                     SET enable_bitmapscan = off; SET enable_sort = off; SET enable_incremental_sort = off;
                     SET enable_memoize = off;",
                    $more
                )
            };
        }
        match purpose {
            Use::Writes => self.pick(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000;
                 PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 64000000; PRAGMA temp_store = MEMORY",
                // A node that freezes while it has the lock loses its session, and the lock with it.
                by_key!(
                    "SET idle_in_transaction_session_timeout = '8s'; SET lock_timeout = '12s';
                     SET default_transaction_isolation = 'read committed';
                     SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
                     SELECT set_config(name, 'lz4', false) FROM pg_settings
                     WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)"
                ),
            ),
            // It goes through whole tables, and another node waits for it however long that takes.
            Use::Migration => self.pick(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -64000",
                "SET jit = off; SET synchronous_commit = on; SET default_transaction_isolation = 'read committed'",
            ),
            Use::Lookups => self.pick("PRAGMA query_only = ON", by_key!("SET statement_timeout = '10s'")),
            Use::Reads => self.pick("PRAGMA query_only = ON", "SET jit = off; SET plan_cache_mode = force_custom_plan"),
        }
    }

    /// Takes the one write lock.
    pub fn begin_write(self) -> &'static str {
        self.pick("BEGIN IMMEDIATE", "BEGIN; SELECT pg_advisory_xact_lock(504380679538)")
    }

    /// One text that runs all of these writes.
    pub fn together(self, writes: &[String]) -> String {
        match self {
            Self::Sqlite => writes.join("; "),
            Self::Postgres => {
                let steps = writes.iter().enumerate().map(|(index, write)| format!("step{index} AS ({write})"));
                format!("WITH {} SELECT 1", steps.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn begin_snapshot(self) -> &'static str {
        self.pick("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }

    /// The last change's version, id and time; the time now; and the id of the change whose version is `$1`.
    pub fn head(self) -> &'static str {
        self.pick(
            "SELECT version, batch_id, at, CAST(unixepoch('subsec') * 1000 AS BIGINT),
             (SELECT batch_id FROM changes WHERE version = $1) FROM changes ORDER BY version DESC LIMIT 1",
            "SELECT version, batch_id, at, CAST(floor(extract(epoch FROM clock_timestamp()) * 1000) AS BIGINT),
             (SELECT batch_id FROM changes WHERE version = $1) FROM changes ORDER BY version DESC LIMIT 1",
        )
    }

    /// The database's encoding, if some text does not fit in it. `SQL_ASCII` takes any bytes.
    pub fn narrow_encoding(self) -> &'static str {
        self.pick(
            "SELECT '' WHERE false",
            "SELECT setting FROM pg_settings WHERE name = 'server_encoding' AND setting NOT IN ('UTF8', 'SQL_ASCII')",
        )
    }

    pub fn has_schema(self) -> &'static str {
        self.pick(
            "SELECT count(*) FROM sqlite_schema WHERE name = 'site'",
            "SELECT count(*) FROM pg_tables WHERE tablename = 'site' AND schemaname = current_schema()",
        )
    }

    /// Text sorts by its bytes on both, which is also the quickest.
    pub fn migration(self, sql: &str) -> String {
        // A cast takes no collation.
        let collated = sql.split(" AS TEXT").map(|part| part.replace(" TEXT", " TEXT COLLATE \"C\""));
        self.pick(sql.to_owned(), collated.collect::<Vec<_>>().join(" AS TEXT").replace(" WITHOUT ROWID", ""))
    }

    /// A table `k` with a `value` for each element of the JSON array in `$1`.
    pub fn elements(self) -> &'static str {
        self.pick("jsonb_each($1) k", "jsonb_array_elements(CAST($1 AS jsonb)) k")
    }

    /// Joins the row of `table` that has this key, as `alias`, to each row of what comes before.
    ///
    /// Statistics from before a sale tell PostgreSQL that a scan, or any index at all, would do, and it then reads
    /// the whole table for each key. With sorting off, only the key's own index can give the order asked for here.
    pub fn then_find(self, (table, alias): (&str, &str), key: &[(&str, String)]) -> String {
        let equal = |(column, value): &(&str, String)| format!("{alias}.{column} = {value}");
        let mut conditions: Vec<String> = key.iter().map(equal).collect();
        match (self, key.last(), conditions.last_mut()) {
            (Self::Postgres, Some((column, value)), Some(last)) => {
                *last = format!("{alias}.{column} BETWEEN {value} AND {value} ORDER BY {alias}.{column}");
                let found = conditions.join(" AND ");
                format!("CROSS JOIN LATERAL (SELECT ctid, * FROM {table} {alias} WHERE {found}) {alias}")
            }
            _ => format!("CROSS JOIN {table} {alias} ON {}", conditions.join(" AND ")),
        }
    }

    /// Deletes the rows whose `key` is in [`Dialect::elements`].
    pub fn delete(self, table: &str, key: &[(&str, String)]) -> String {
        let (columns, values): (Vec<&str>, Vec<&str>) = key.iter().map(|(column, value)| (*column, &**value)).unzip();
        let (columns, values, elements) = (columns.join(", "), values.join(", "), self.elements());
        let rows = self.pick(
            format!("({columns}) IN (SELECT {values} FROM {elements})"),
            format!("ctid = ANY (ARRAY(SELECT t.ctid FROM {elements} {}))", self.then_find((table, "t"), key)),
        );
        format!("DELETE FROM {table} WHERE {rows}")
    }

    /// A column's value from an element of [`Dialect::elements`]: at `index`, or the element itself.
    pub fn element(self, index: Option<usize>, kind: Kind) -> String {
        let text =
            index.map_or(self.pick("k.value", "(k.value #>> '{}')").into(), |index| format!("(k.value ->> {index})"));
        match kind {
            Kind::Integer => format!("CAST({text} AS BIGINT)"),
            Kind::Flag => format!("CASE WHEN CAST({text} AS BOOLEAN) THEN 1 ELSE 0 END"),
            Kind::Text | Kind::Json => text,
        }
    }

    /// The aggregate that gives rows as one JSON array of arrays.
    pub fn json_rows<'a>(self, columns: impl IntoIterator<Item = (&'a str, Kind)>) -> String {
        let value = |(name, kind): (&str, Kind)| match kind {
            Kind::Integer | Kind::Text => name.to_owned(),
            Kind::Flag => self.pick(format!("json(iif({name}, 'true', 'false'))"), format!("{name} <> 0")),
            Kind::Json => self.pick(format!("json({name})"), format!("CAST({name} AS json)")),
        };
        let values = columns.into_iter().map(value).collect::<Vec<_>>().join(", ");
        self.pick(
            format!("json_group_array(json_array({values}))"),
            format!("COALESCE(CAST(json_agg(json_build_array({values})) AS TEXT), '[]')"),
        )
    }
}
