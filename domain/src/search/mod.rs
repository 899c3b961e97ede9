//! Finding people by the start of any word.

mod index;
mod sought;
mod words;

pub(crate) use index::update;
pub use index::{Scope, SearchTerm, SearchText, account_terms, employee_terms};
pub use sought::{Sought, booking_number};
pub use words::{Terms, Words};
