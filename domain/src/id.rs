//! The names of things.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident($inner:ty) as $kind:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        column!($kind: $name);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = <$inner as FromStr>::Err;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )+};
}

ids! {
    /// Begins with its time of creation, so new accounts are neighbours in an index.
    AccountId(Uuid) as Text;
    SessionId(i64) as Integer;
    KeyId(i64) as Integer;
    ConcertId(i64) as Integer;
    DateId(i64) as Integer;
    /// Counts from 1 through a date's sections, row by row.
    SeatNumber(u32) as Integer;
    ReservationId(i64) as Integer;
    TicketId(i64) as Integer;
    /// A line of the ledger. A payment is known by its line.
    EntryId(i64) as Integer;
    LectureId(i64) as Integer;
    VoucherBatchId(i64) as Integer;
    CardPaymentId(i64) as Integer;
    JobId(i64) as Integer;
}
