//! The database, the writer, the read views and the schedulers: everything between HTTP and the rules.
//!
//! Each use of Usher is a method of [`Engine`], in the module named for its subject.

mod account;
mod activity;
mod audit;
mod calendar;
mod changes;
mod clock;
mod concert;
mod error;
mod export;
mod funding;
mod job;
mod journal;
mod lecture;
mod limit;
mod listing;
mod mail;
mod node;
mod queue;
mod roster;
mod scheduler;
mod search;
mod seating;
mod sheet;
mod store;
mod thread;
mod ticket;
mod timekeeper;
mod trend;
mod wallet;
mod writer;
pub mod zone;

pub use account::KeyRow;
pub use audit::audit;
pub use clock::Clock;
pub use error::Error;
pub use export::Download;
pub use funding::{Cancellation, Gateway, Tally};
pub use job::{Backlog, Dismissal, FailingJob, Owed, Troubles};
pub use journal::DeedRow;
pub use listing::DateJson;
pub use mail::Mailer;
pub use node::{Config, Engine};
pub use roster::{ImportedRoster, Lookalike, RosterPreview};
pub use sheet::{Format, MAX_UPLOAD_BYTES};
pub use store::{backup, is_demo, restore};
pub use ticket::{Attendee, FOUND_AT_THE_DOOR, Sold};
pub use trend::Trend;

/// What every method of the engine gives.
pub type Outcome<T> = Result<T, usher_domain::Refusal>;
