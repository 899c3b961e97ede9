//! Writes a table as CSV or XLSX in which people's text stays text.

use std::borrow::Cow;
use std::io;

use rust_xlsxwriter::{Workbook, XlsxError};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// Excel's 1,048,576 rows, less the headings.
const ROWS_PER_SHEET: usize = 1_048_575;
const COLUMN_WIDTH: f64 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Xlsx,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
        }
    }

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cell {
    Text(String),
    /// For what one would add up or sort by size; an identifier is text.
    Number(i64),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn write(&self, format: Format) -> io::Result<Vec<u8>> {
        match format {
            Format::Csv => self.csv(),
            Format::Xlsx => self.xlsx().map_err(io::Error::other),
        }
    }

    /// Without the byte-order mark Excel reads UTF-8 as the system's code page.
    fn csv(&self) -> io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            // Where Excel splits at semicolons, an unquoted `a;=1+1` would hold a formula.
            .quote_style(csv::QuoteStyle::Always)
            .from_writer(Vec::from(BYTE_ORDER_MARK));
        writer.write_record(&self.headings)?;
        for row in &self.rows {
            for cell in row {
                match cell {
                    Cell::Text(text) => writer.write_field(guard(text).as_bytes())?,
                    Cell::Number(number) => writer.write_field(number.to_string())?,
                }
            }
            writer.write_record(None::<&[u8]>)?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }

    fn xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let bold = rust_xlsxwriter::Format::new().set_bold();
        // The text format keeps leading zeros even when the cell is edited.
        let as_text = rust_xlsxwriter::Format::new().set_num_format("@");
        let mut workbook = Workbook::new();
        let mut parts = self.rows.chunks(ROWS_PER_SHEET);
        for rows in std::iter::once(parts.next().unwrap_or_default()).chain(parts) {
            let sheet = workbook.add_worksheet().set_freeze_panes(1, 0)?;
            for (column, heading) in (0..).zip(&self.headings) {
                sheet.set_column_width(column, COLUMN_WIDTH)?.write_string_with_format(0, column, *heading, &bold)?;
            }
            for (row, cells) in (1..).zip(rows) {
                for (column, cell) in (0..).zip(cells) {
                    match cell {
                        Cell::Text(text) => sheet.write_string_with_format(row, column, text, &as_text)?,
                        Cell::Number(number) => sheet.write_number(row, column, *number as f64)?,
                    };
                }
            }
        }
        workbook.save_to_buffer()
    }
}

/// Puts `'` before text that a spreadsheet would run as a formula.
fn guard(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
