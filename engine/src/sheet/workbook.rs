//! Reads a roster from XLSX, cell by cell, so that a sheet's extent costs no memory.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::hidden::{Archive, hidden_rows, sheet_paths};
use super::roster::Collector;
use super::shown::Formats;
use super::{Cause, Flaw, MAX_COLUMNS, Sheet};

/// Room for the most rows allowed, at some forty columns each.
const MAX_UNPACKED_BYTES: u64 = 100 * 1024 * 1024;
/// A style takes a hundred times more room in memory than in the file.
const MAX_STYLE_BYTES: u64 = 4 * 1024 * 1024;
const MAX_PARTS: usize = 1_000;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The roster is the one visible sheet that has its headings and someone under them.
pub(super) fn read(bytes: &[u8]) -> Result<Sheet, Flaw> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Cause::NotASheet)?;
    check_unpacked_size(&mut archive)?;
    let paths = sheet_paths(&mut archive).ok_or(Cause::NotASheet)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| Cause::NotASheet)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    if sheets.len() > MAX_PARTS {
        return Err(Cause::TooLarge.into());
    }
    let mut roster: Option<(String, Sheet)> = None;
    let mut nearest_miss = Flaw::from(Cause::NoHeadings);
    for sheet in sheets {
        let hidden = paths.get(&sheet.name).and_then(|path| hidden_rows(&mut archive, path)).ok_or(Cause::NotASheet)?;
        match (read_sheet(&mut workbook, &sheet.name, Collector::leaving_out(hidden))?.finish(), &roster) {
            (Ok(_), Some((first, _))) => return Err(Cause::TwoSheets(first.clone(), sheet.name).into()),
            (Ok(found), None) => roster = Some((sheet.name, found)),
            (Err(flaw), _) if nearest_miss.cause == Cause::NoHeadings => nearest_miss = flaw,
            (Err(_), _) => {}
        }
    }
    roster.map(|(_, found)| found).ok_or(nearest_miss)
}

/// Refuses a zip bomb by the sizes that it declares, and then holds each part to its word.
fn check_unpacked_size(archive: &mut Archive) -> Result<(), Cause> {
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

fn read_sheet(workbook: &mut Workbook, name: &str, mut collector: Collector) -> Result<Collector, Flaw> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(|_| Cause::NotASheet)?;
    let mut formats = Formats::default();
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
        let shown = formats.show(cell.get_value(), reader.styles(), style);
        if collector.layout().is_some_and(|layout| layout.number == column) && !shown.is_as_typed {
            collector.spoil(Cause::Reformatted(shown.text.clone()));
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = shown.text;
    }
    let _last_row = collector.take(row, &cells)?;
    Ok(collector)
}
