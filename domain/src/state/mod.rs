//! What rules read and change: rows, one batch's edits to them, and the views that every node keeps.

mod row;
mod table;
mod tables;
mod views;
mod world;

pub use row::{Column, Kind, Row, Schema};
pub use table::{AnyTable, Delta, Table};
pub use tables::{Counter, Kept, Sequence, Sharing, Tables};
pub use views::{Mirrored, Show, Views};
pub use world::{Decision, Stop, World};
