//! Every table, and how much of it each node keeps in memory.

use super::{AnyTable, Mirrored, Row, Schema, Stop, Table, Views};
use crate::{
    account::{Account, ApiKey, Employee, Handle, Link, Session},
    concert::{Concert, Date},
    funding::{CardPayment, CardReturn, Voucher, VoucherBatch},
    heartbeat::Heartbeat,
    idempotency::Answer,
    job::{Job, Pace},
    journal::Deed,
    lecture::{Application, Lecture, LectureText, Waiter},
    queue::{Sale, Token},
    search::{SearchTerm, SearchText},
    seating::{Reservation, Seat},
    ticket::Ticket,
    wallet::{Entry, Wallet},
};

words! {
    pub enum Sequence {
        Application,
        CardPayment,
        Concert,
        Date,
        Deed,
        /// The highest epoch that a deleted employee had.
        EmployeeEpoch,
        Entry,
        Job,
        Key,
        Lecture,
        /// Counts appointments, so that set-up links die with the first.
        Organiser,
        Reservation,
        /// Counts imports, so that one can tell that another came between its comparison and its write.
        RosterImport,
        Session,
        Ticket,
        VoucherBatch,
        Waiter,
    }
}

row! {
    /// The last id handed out.
    Counter in "counters" (name: Sequence) {
        last: i64,
    }
}

/// What the change log tells other nodes about a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// The rows: each node has the whole table in its views.
    Rows,
    /// The keys of outdated rows: nodes cache some of the table.
    Keys,
    Nothing,
}

/// A row that [`Tables`] has a table for.
pub trait Kept: Row {
    fn table(tables: &mut Tables) -> &mut Table<Self>;

    fn read(tables: &mut Tables, _: &Views, key: &Self::Key) -> Result<Option<Self>, Stop> {
        Self::table(tables).get(key)
    }
}

macro_rules! tables {
    (mirrored { $($mirror:ident: $Mirror:ty,)+ } loaded { $($field:ident: $Row:ty => $sharing:ident,)+ }) => {
        /// The working set of one batch.
        #[derive(Default)]
        pub struct Tables {
            $(pub(crate) $mirror: Table<$Mirror>,)+
            $(pub(crate) $field: Table<$Row>,)+
        }

        impl Tables {
            /// In the order in which views take them.
            pub const MIRRORED: &[&Schema] = &[$(<$Mirror>::SCHEMA),+];

            pub fn each(&mut self) -> impl Iterator<Item = (&mut dyn AnyTable, Sharing)> + Send {
                [
                    $((&mut self.$mirror as &mut dyn AnyTable, Sharing::Rows),)+
                    $((&mut self.$field, Sharing::$sharing),)+
                ]
                .into_iter()
            }

            /// Ends a command, keeping or undoing its edits.
            pub fn end_command(&mut self, keep: bool) {
                $(self.$mirror.end_command(keep);)+
                $(self.$field.end_command(keep);)+
            }
        }

        impl Views {
            /// Takes a JSON array of one mirrored table's rows.
            pub fn put_rows(&mut self, table: &str, rows: &str) -> serde_json::Result<()> {
                $(if table == <$Mirror>::SCHEMA.table {
                    serde_json::from_str::<Vec<$Mirror>>(rows)?.into_iter().for_each(|row| row.put(self));
                })+
                Ok(())
            }

            /// Takes a JSON array of one mirrored table's keys.
            pub fn delete_rows(&mut self, table: &str, keys: &str) -> serde_json::Result<()> {
                $(if table == <$Mirror>::SCHEMA.table {
                    serde_json::from_str::<Vec<_>>(keys)?.iter().for_each(|key| <$Mirror>::delete(self, key));
                })+
                Ok(())
            }
        }

        $(impl Kept for $Mirror {
            fn table(tables: &mut Tables) -> &mut Table<Self> {
                &mut tables.$mirror
            }

            fn read(tables: &mut Tables, views: &Views, key: &Self::Key) -> Result<Option<Self>, Stop> {
                Ok(tables.$mirror.edits().get(key).cloned().unwrap_or_else(|| Self::find(views, key)))
            }
        })+

        $(impl Kept for $Row {
            fn table(tables: &mut Tables) -> &mut Table<Self> {
                &mut tables.$field
            }
        })+
    };
}

tables! {
    mirrored {
        counters: Counter,
        heartbeat: Heartbeat,
        api_keys: ApiKey,
        concerts: Concert,
        dates: Date,
        sales: Sale,
        tokens: Token,
        seats: Seat,
        lectures: Lecture,
        waiters: Waiter,
    }
    loaded {
        accounts: Account => Keys,
        sessions: Session => Keys,
        handles: Handle => Nothing,
        links: Link => Nothing,
        employees: Employee => Nothing,
        search_texts: SearchText => Nothing,
        search_terms: SearchTerm => Nothing,
        wallets: Wallet => Nothing,
        entries: Entry => Nothing,
        voucher_batches: VoucherBatch => Nothing,
        vouchers: Voucher => Nothing,
        card_payments: CardPayment => Nothing,
        card_returns: CardReturn => Nothing,
        reservations: Reservation => Nothing,
        tickets: Ticket => Nothing,
        lecture_texts: LectureText => Nothing,
        applications: Application => Nothing,
        answers: Answer => Nothing,
        deeds: Deed => Nothing,
        jobs: Job => Nothing,
        paces: Pace => Nothing,
    }
}
