//! Spreadsheets: reading a roster as HR saves it, and writing exports that Excel opens.

mod delimited;
mod doubt;
mod flaw;
mod heading;
mod hidden;
mod name;
mod roster;
mod shown;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

pub use doubt::{doubts, without_zeros};
pub use flaw::{Cause, Flaw};
pub use heading::Column;
pub use roster::{Record, Sheet, read_roster};
pub use table::{Cell, Format, Table};

pub const MAX_UPLOAD_BYTES: usize = 20 * 1024 * 1024;
const MAX_ROWS: usize = 50_000;

/// Cells further right are not looked at, so a stray one in column XFD costs nothing.
const MAX_COLUMNS: usize = 256;
/// Well past every field's limit: a cell cut to this length is still refused as too long.
const MAX_CELL_CHARS: usize = 1_024;
