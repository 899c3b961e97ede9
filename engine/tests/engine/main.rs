//! The rules, through the real engine, on SQLite and on PostgreSQL, with a clock that moves only when told to.
#![allow(clippy::unwrap_used)]

#[macro_use]
mod site;

mod accounts;
mod addresses;
mod audit;
mod cards;
mod clocks;
mod erasure;
mod files;
mod holds;
mod keys;
mod lectures;
mod mail;
mod money;
mod on_sale;
mod plans;
mod queue;
mod races;
mod refunds;
mod roster;
mod schema;
mod search;
mod sections;
mod simulation;
mod stand_in;
mod store;
mod tickets;
mod upgrade;
mod vouchers;
mod zones;
