//! Starts real Usher processes and talks to them over loopback. The benchmark and the fault tests share this.

mod api;
mod http;
mod postgres;
mod server;

pub use api::{Api, Person, Show};
pub use http::{Connection, Reply, Request};
pub use postgres::Postgres;
pub use server::{API_KEY, Server};
