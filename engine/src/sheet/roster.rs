//! Turns the rows of a sheet into a roster's records.

use std::collections::HashMap;
use std::ops::ControlFlow;

use unicode_normalization::UnicodeNormalization;
use usher_domain::input::half_width;

use super::{Cause, Column, Flaw, MAX_CELL_CHARS, MAX_ROWS, MAX_UPLOAD_BYTES, delimited, heading, workbook};

/// How many rows that are not blank may stand above the headings.
const MAX_TITLE_ROWS: usize = 50;
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// One employee as the file has them. Whether the values are acceptable is for the domain to say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub row: u32,
    pub number: String,
    pub name: String,
    pub email: String,
    /// What a spreadsheet has spoilt in this row. The rows after it can still be read.
    pub spoilt: Option<Cause>,
}

/// Reads CSV or XLSX, whichever the bytes are: file names and content types are often wrong.
pub fn read_roster(bytes: &[u8]) -> Result<Vec<Record>, Flaw> {
    let mut records = match bytes {
        _ if bytes.len() > MAX_UPLOAD_BYTES => Err(Cause::TooLarge.into()),
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(Cause::OldOrLocked.into()),
        _ => delimited::read(bytes),
    }?;
    mark_repeats(&mut records);
    Ok(records)
}

/// Takes the rows of one sheet, top to bottom.
#[derive(Default)]
pub(super) struct Collector {
    /// The heading row, and where the three columns are in it.
    headings: Option<(Vec<String>, [usize; 3])>,
    /// What was wrong with the first row that looked like headings.
    near_miss: Option<Flaw>,
    title_rows: usize,
    spoilt: Option<Cause>,
    records: Vec<Record>,
}

impl Collector {
    /// Breaks when the sheet is plainly not a roster.
    pub fn take(&mut self, row: u32, cells: &[String]) -> Result<ControlFlow<()>, Flaw> {
        let spoilt = self.spoilt.take();
        if cells.iter().all(String::is_empty) {
            return Ok(ControlFlow::Continue(()));
        }
        let Some((headings, positions)) = &self.headings else {
            return Ok(self.look_for_headings(row, cells));
        };
        let values = positions.map(|position| cells.get(position).map_or("", String::as_str));
        // Reports repeat their headings on each page.
        if values.iter().all(|value| value.is_empty()) || values == positions.map(|at| headings[at].as_str()) {
            return Ok(ControlFlow::Continue(()));
        }
        if self.records.len() == MAX_ROWS {
            return Err(Cause::TooManyRows.at(row));
        }
        let record = record(row, values);
        self.records.push(Record { spoilt: spoilt.or(record.spoilt), ..record });
        Ok(ControlFlow::Continue(()))
    }

    /// Marks the row that is taken next.
    pub fn spoil(&mut self, cause: Cause) {
        self.spoilt = Some(cause);
    }

    fn look_for_headings(&mut self, row: u32, cells: &[String]) -> ControlFlow<()> {
        match heading::locate(cells) {
            Ok(positions) => {
                self.headings = Some((cells.to_vec(), positions));
                return ControlFlow::Continue(());
            }
            Err(Cause::NoHeadings) => {}
            Err(cause) => self.near_miss = self.near_miss.take().or(Some(cause.at(row))),
        }
        self.title_rows += 1;
        if self.title_rows > MAX_TITLE_ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The heading row's width and the employee number's place in it, once it is found.
    pub fn layout(&self) -> Option<(usize, usize)> {
        self.headings.as_ref().map(|(headings, [number, ..])| (headings.len(), *number))
    }

    pub fn finish(self) -> Result<Vec<Record>, Flaw> {
        match self.headings {
            None => Err(self.near_miss.unwrap_or(Cause::NoHeadings.into())),
            Some(_) if self.records.is_empty() => Err(Cause::NoEmployees.into()),
            Some(_) => Ok(self.records),
        }
    }
}

/// A cell without the spaces and invisible marks that pasting leaves around it.
/// Its letters are composed, as text that has been through a Mac's file names spells 한 as ㅎ, ㅏ and ㄴ.
pub(super) fn tidy(cell: &str) -> String {
    let cell = cell.char_indices().nth(MAX_CELL_CHARS).map_or(cell, |(end, _)| &cell[..end]);
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')).nfc().collect()
}

fn record(row: u32, values: [&str; 3]) -> Record {
    let error = Column::ALL.into_iter().zip(values).find(|(_, value)| FORMULA_ERRORS.contains(value));
    let [number, name, email] = values;
    // `="007"` and `'007` are how HR systems keep Excel from dropping zeros.
    let unwrapped = number.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let number = unwrapped.or(number.strip_prefix('\'')).unwrap_or(number);
    let number: String = number.chars().map(half_width).collect();
    let reformatted = is_reformatted(&number).then(|| Cause::Reformatted(number.clone()));
    let spoilt = error.map(|(column, _)| Cause::ErrorValue(column)).or(reformatted);
    // A name may have been wrapped in its cell, or pasted with no-break spaces.
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    Record { row, number, name, email: email.chars().map(half_width).collect(), spoilt }
}

/// `2.02E+11`, `1234.0` or `1,234`: what a spreadsheet made of the number, which would match nobody.
fn is_reformatted(number: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let scientific = number.split_once("E+").or(number.split_once("e+")).is_some_and(|(_, power)| digits(power));
    let is_mark = |character: char| matches!(character, '.' | ',') || character.is_whitespace();
    let Some((first, rest)) = number.split_once(is_mark).filter(|(first, _)| digits(first)) else { return scientific };
    let grouped = first.len() <= 3 && rest.split(is_mark).all(|group| group.len() == 3 && digits(group));
    scientific || grouped || matches!(rest, "0" | "00")
}

fn mark_repeats(records: &mut [Record]) {
    let mut first_rows = HashMap::with_capacity(records.len());
    for Record { row, number, spoilt, .. } in records.iter_mut().filter(|record| !record.number.is_empty()) {
        let first_row = *first_rows.entry(number.as_str()).or_insert(*row);
        if first_row != *row {
            spoilt.get_or_insert_with(|| Cause::Repeated { value: number.clone(), first_row });
        }
    }
}
