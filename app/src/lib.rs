//! Usher's pages: rendered on the server, usable without JavaScript, and live in WASM where that helps.
//!
//! Modules named for a subject hold its pages and run on the server alone. `live` is what the browser runs;
//! the WASM build reads no other page, so editing one does not rebuild it.
#![recursion_limit = "256"]

pub mod live;
pub mod paths;
pub mod text;

#[cfg(feature = "ssr")]
mod account;
#[cfg(feature = "ssr")]
mod concert;
#[cfg(feature = "ssr")]
mod console;
#[cfg(feature = "ssr")]
mod lecture;
#[cfg(feature = "ssr")]
mod queue;
#[cfg(feature = "ssr")]
mod routes;
#[cfg(feature = "ssr")]
mod seating;
#[cfg(feature = "ssr")]
mod ticket;
#[cfg(feature = "ssr")]
mod wallet;

#[cfg(feature = "ssr")]
pub mod page;
#[cfg(feature = "ssr")]
pub mod request;
#[cfg(feature = "ssr")]
pub mod ui;

#[cfg(feature = "ssr")]
pub use {
    page::Assets,
    routes::{POLL, poll, router},
};
