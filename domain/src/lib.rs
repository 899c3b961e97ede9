//! Usher's rules as pure functions: no I/O and no clock.
//!
//! A rule takes a [`World`], who is calling and what they ask, and gives a result or a [`Refusal`].

#[macro_use]
mod macros;

pub mod account;
pub mod concert;
pub mod funding;
pub mod heartbeat;
pub mod idempotency;
pub mod input;
pub mod job;
pub mod journal;
pub mod lecture;
pub mod mail;
pub mod queue;
pub mod search;
pub mod seating;
pub mod secret;
pub mod state;
pub mod ticket;
pub mod wallet;
pub mod wording;

mod caller;
mod id;
mod lang;
mod money;
mod page;
mod refusal;
mod site;
mod text;
mod time;

pub use caller::{Caller, Identity, Principal, Role};
pub use id::*;
pub use lang::Lang;
pub use money::Won;
pub use page::{Page, PageQuery, Paging};
pub use refusal::{Code, Fault, Refusal};
pub use site::{Audience, GatewayTerms, Site, TopUp};
pub use state::{Decision, Stop, Views, World};
pub use text::Text;
pub use time::{Instant, Timestamp, Today, Uptime, Zones};

/// A result, and whether this call made it or found it made: 201 or 200.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Made<T> {
    pub value: T,
    pub fresh: bool,
}

impl<T> Made<T> {
    pub fn new(value: T) -> Self {
        Self { value, fresh: true }
    }

    pub fn found(value: T) -> Self {
        Self { value, fresh: false }
    }
}
