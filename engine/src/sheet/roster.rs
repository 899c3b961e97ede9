//! Turns the rows of a sheet into a roster's records.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use unicode_normalization::UnicodeNormalization;
use usher_domain::input::{half_width, is_invisible};

use super::heading::{Headings, Layout, cell};
use super::name::{Parts, whole_names};
use super::{Cause, Flaw, MAX_CELL_CHARS, MAX_ROWS, MAX_UPLOAD_BYTES, delimited, workbook};

/// How many rows that are not blank may stand above the headings.
const MAX_TITLE_ROWS: usize = 50;
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// What a file holds.
#[derive(Debug)]
pub struct Sheet {
    pub records: Vec<Record>,
    /// The rows that were left out because the spreadsheet does not show them.
    pub hidden_rows: Vec<u32>,
    /// Whether the file is text that is not Unicode, whose letters may then be others than were written.
    pub encoding_is_guessed: bool,
}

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
pub fn read_roster(bytes: &[u8]) -> Result<Sheet, Flaw> {
    let mut sheet = match bytes {
        _ if bytes.len() > MAX_UPLOAD_BYTES => Err(Cause::TooLarge.into()),
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(Cause::OldOrLocked.into()),
        _ => delimited::read(bytes),
    }?;
    mark_repeats(&mut sheet.records);
    Ok(sheet)
}

/// Takes the rows of one sheet, top to bottom.
#[derive(Default)]
pub(super) struct Collector {
    layout: Option<Layout>,
    /// The one or two rows of headings. Until they are found, the last row that was not blank.
    headings: Vec<Vec<String>>,
    /// What was wrong with the first row that looked like headings.
    near_miss: Option<Flaw>,
    title_rows: usize,
    spoilt: Option<Cause>,
    /// Their names are filled in from `names` at the end.
    records: Vec<Record>,
    names: Vec<Parts>,
    hidden: HashSet<u32>,
    left_out: Vec<u32>,
}

impl Collector {
    pub fn leaving_out(hidden: HashSet<u32>) -> Self {
        Self { hidden, ..Self::default() }
    }

    /// Breaks when the sheet is plainly not a roster.
    pub fn take(&mut self, row: u32, cells: &[String]) -> Result<ControlFlow<()>, Flaw> {
        let spoilt = self.spoilt.take();
        if cells.iter().all(String::is_empty) {
            return Ok(ControlFlow::Continue(()));
        }
        let Some(layout) = self.layout else {
            return Ok(self.look_for_headings(row, cells));
        };
        if self.records.is_empty() && self.take_as_second_headings(cells) {
            return Ok(ControlFlow::Continue(()));
        }
        // Reports repeat their headings on each page.
        let equals = |other: &[String]| layout.columns().all(|(_, at)| cell(cells, at) == cell(other, at));
        if equals(&[]) || self.headings.iter().any(|headings| equals(headings)) {
            return Ok(ControlFlow::Continue(()));
        }
        if self.hidden.contains(&row) {
            self.left_out.push(row);
            return Ok(ControlFlow::Continue(()));
        }
        if self.records.len() == MAX_ROWS {
            return Err(Cause::TooManyRows.at(row));
        }
        let record = record(row, cells, layout);
        self.records.push(Record { spoilt: spoilt.or(record.spoilt), ..record });
        let part = |at: Option<usize>| at.map_or("", |at| cell(cells, at)).to_owned();
        self.names.push(Parts {
            given: part(Some(layout.name)),
            middle: part(layout.middle),
            family: part(layout.family),
        });
        Ok(ControlFlow::Continue(()))
    }

    /// Marks the row that is taken next.
    pub fn spoil(&mut self, cause: Cause) {
        self.spoilt = Some(cause);
    }

    fn look_for_headings(&mut self, row: u32, cells: &[String]) -> ControlFlow<()> {
        let located = Headings::in_row(cells).locate();
        if located.is_err() && self.take_as_second_headings(cells) {
            return ControlFlow::Continue(());
        }
        self.headings = vec![cells.to_vec()];
        match located {
            Ok(layout) => {
                self.layout = Some(layout);
                return ControlFlow::Continue(());
            }
            Err(Cause::NoHeadings) => {}
            Err(cause) => self.near_miss = self.near_miss.take().or(Some(cause.at(row))),
        }
        self.title_rows += 1;
        if self.title_rows > MAX_TITLE_ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn take_as_second_headings(&mut self, cells: &[String]) -> bool {
        let [upper] = &self.headings[..] else { return false };
        let Ok(layout) = Headings::in_rows(upper, cells).locate() else { return false };
        // An employee's values hide the headings above them, but spare columns may have headings that would do.
        if cells.iter().any(|cell| cell.contains('@')) {
            return false;
        }
        self.layout = Some(layout);
        self.headings.push(cells.to_vec());
        true
    }

    /// Known once the headings are found.
    pub fn layout(&self) -> Option<Layout> {
        self.layout
    }

    /// How many columns the headings have, once they are found.
    pub fn width(&self) -> Option<usize> {
        self.layout.and(self.headings.iter().map(Vec::len).max())
    }

    pub fn finish(mut self) -> Result<Sheet, Flaw> {
        if self.layout.is_none() {
            return Err(self.near_miss.unwrap_or(Cause::NoHeadings.into()));
        }
        if self.records.is_empty() {
            return Err(if self.left_out.is_empty() { Cause::NoEmployees } else { Cause::AllHidden }.into());
        }
        for (record, name) in self.records.iter_mut().zip(whole_names(&self.names)) {
            if name.contains(char::is_control) {
                record.spoilt.get_or_insert(Cause::ControlCharacter);
            }
            record.name = name;
        }
        Ok(Sheet { records: self.records, hidden_rows: self.left_out, encoding_is_guessed: false })
    }
}

/// A cell without the spaces and invisible marks that pasting leaves around it.
/// Its letters are composed, as text that has been through a Mac's file names spells 한 as ㅎ, ㅏ and ㄴ.
pub(super) fn tidy(cell: &str) -> String {
    let cell = cell.char_indices().nth(MAX_CELL_CHARS).map_or(cell, |(end, _)| &cell[..end]);
    cell.trim_matches(|c: char| c.is_whitespace() || is_invisible(c)).nfc().collect()
}

fn record(row: u32, cells: &[String], layout: Layout) -> Record {
    let error = layout.columns().find(|&(_, at)| FORMULA_ERRORS.contains(&cell(cells, at)));
    let number = cell(cells, layout.number);
    // `="007"` and `'007` are how HR systems keep Excel from dropping zeros.
    let unwrapped = number.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let number = unwrapped.or(number.strip_prefix('\'')).unwrap_or(number);
    let number: String = number.chars().filter(|&character| !is_invisible(character)).map(half_width).collect();
    let reformatted = is_reformatted(&number).then(|| Cause::Reformatted(number.clone()));
    let spoilt = error.map(|(column, _)| Cause::ErrorValue(column)).or(reformatted);
    Record { row, number, name: String::new(), email: cell(cells, layout.email).to_owned(), spoilt }
}

/// `2.02E+11`, `1234.0` or `1,234`: what a spreadsheet made of the number, which would match nobody.
pub(super) fn is_reformatted(number: &str) -> bool {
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
