//! Reads a roster from XLSX, cell by cell, so that a sheet's extent costs no memory.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};
use zip::ZipArchive;

use super::roster::{Collector, tidy};
use super::{Cause, Flaw, MAX_COLUMNS, Record};

/// Room for the most rows allowed, at some forty columns each.
const MAX_UNPACKED_BYTES: u64 = 100 * 1024 * 1024;
/// A style takes a hundred times more room in memory than in the file.
const MAX_STYLE_BYTES: u64 = 4 * 1024 * 1024;
const MAX_PARTS: usize = 1_000;
/// Excel keeps 15 digits of a number and turns the rest into zeros.
const FIRST_INEXACT_NUMBER: f64 = 1e15;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The roster is the one visible sheet that has its headings and someone under them.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, Flaw> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| Cause::NotASheet)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    if sheets.len() > MAX_PARTS {
        return Err(Cause::TooLarge.into());
    }
    let mut roster: Option<(String, Vec<Record>)> = None;
    let mut nearest_miss = Flaw::from(Cause::NoHeadings);
    for sheet in sheets {
        match (read_sheet(&mut workbook, &sheet.name)?.finish(), &roster) {
            (Ok(_), Some((first, _))) => return Err(Cause::TwoSheets(first.clone(), sheet.name).into()),
            (Ok(records), None) => roster = Some((sheet.name, records)),
            (Err(flaw), _) if nearest_miss.cause == Cause::NoHeadings => nearest_miss = flaw,
            (Err(_), _) => {}
        }
    }
    roster.map(|(_, records)| records).ok_or(nearest_miss)
}

/// Refuses a zip bomb by the sizes that it declares, and then holds each part to its word.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Cause> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Cause::NotASheet)?;
    if archive.len() > MAX_PARTS {
        return Err(Cause::TooLarge);
    }
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|_| Cause::NotASheet)?;
        let declared = part.size();
        room = room.checked_sub(declared).ok_or(Cause::TooLarge)?;
        if part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml") && declared > MAX_STYLE_BYTES {
            return Err(Cause::TooLarge);
        }
        if io::copy(&mut part.take(declared + 1), &mut io::sink()).map_err(|_| Cause::NotASheet)? > declared {
            return Err(Cause::NotASheet);
        }
    }
    Ok(())
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Collector, Flaw> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(|_| Cause::NotASheet)?;
    let mut collector = Collector::default();
    let (mut row, mut cells) = (0, Vec::new());
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(|_| Cause::NotASheet)? {
        let (cell_row, column) = cell.get_position();
        let (cell_row, column) = (cell_row.saturating_add(1), column as usize);
        if cell_row != row {
            if collector.take(row, &cells)?.is_break() {
                return Ok(collector);
            }
            cells.clear();
            row = cell_row;
        }
        if column >= MAX_COLUMNS || *cell.get_value() == DataRef::Empty {
            continue;
        }
        let shown = text(cell.get_value(), reader.styles().get(style));
        if collector.layout().is_some_and(|(_, number)| number == column) && lost_its_spelling(cell.get_value()) {
            collector.spoil(Cause::Reformatted(shown.clone()));
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = shown;
    }
    let _last_row = collector.take(row, &cells)?;
    Ok(collector)
}

fn lost_its_spelling(value: &DataRef) -> bool {
    match value {
        DataRef::Float(number) => number.fract() != 0.0 || number.abs() >= FIRST_INEXACT_NUMBER,
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => true,
        _ => false,
    }
}

/// What Excel shows for the cell.
fn text(value: &DataRef, style: Option<&Style>) -> String {
    // The number format `00000` is the other way to keep leading zeros.
    let format = style.and_then(|style| style.number_format.as_ref()).map_or("", |format| &format.format_code);
    let width = if format.bytes().all(|byte| byte == b'0') { format.len().min(64) } else { 0 };
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => tidy(text),
        DataRef::SharedString(text) => tidy(text),
        DataRef::Int(number) => format!("{number:0width$}"),
        DataRef::Float(number) => format!("{number:0width$}"),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
