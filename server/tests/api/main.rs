//! The binary as operators and clients meet it: command line, HTTP conventions, limits and access.
#![allow(clippy::unwrap_used)]

mod access;
mod browser;
mod command;
mod conventions;
mod document;
mod files;
mod limits;
mod scene;
mod server;
