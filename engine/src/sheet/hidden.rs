//! Which rows of a workbook are hidden or filtered out, which the library that reads its cells does not tell.

use std::collections::{HashMap, HashSet};
use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The path of each sheet's part, by the sheet's name. `None` for a damaged file, as everywhere in this module.
pub(super) fn sheet_paths(archive: &mut Archive) -> Option<HashMap<String, String>> {
    let mut workbook = None;
    each_element(archive, "_rels/.rels", "Relationship", |link| {
        if attribute(link, "Type").is_some_and(|kind| kind.ends_with("/officeDocument")) {
            workbook = attribute(link, "Target").map(|target| resolve("", &target));
        }
    })?;
    let workbook = workbook?;
    let (folder, file) = workbook.split_at(workbook.rfind('/').map_or(0, |slash| slash + 1));
    let mut targets = HashMap::new();
    each_element(archive, &format!("{folder}_rels/{file}.rels"), "Relationship", |link| {
        targets.extend(attribute(link, "Id").zip(attribute(link, "Target")));
    })?;
    let mut paths = HashMap::new();
    each_element(archive, &workbook, "sheet", |sheet| {
        let path = attribute(sheet, "id").and_then(|id| targets.remove(&id)).map(|target| resolve(folder, &target));
        paths.extend(attribute(sheet, "name").zip(path));
    })?;
    Some(paths)
}

/// Rows count from 1.
pub(super) fn hidden_rows(archive: &mut Archive, sheet_path: &str) -> Option<HashSet<u32>> {
    let mut hidden = HashSet::new();
    let mut number: u32 = 0;
    each_element(archive, sheet_path, "row", |row| {
        number = attribute(row, "r").and_then(|stated| stated.parse().ok()).unwrap_or(number.saturating_add(1));
        if matches!(attribute(row, "hidden").as_deref(), Some("1" | "true")) {
            hidden.insert(number);
        }
    })?;
    Some(hidden)
}

fn resolve(folder: &str, target: &str) -> String {
    target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned)
}

fn each_element(archive: &mut Archive, path: &str, name: &str, mut visit: impl FnMut(&BytesStart)) -> Option<()> {
    // Some writers spell a part's path with backslashes or in another case.
    let is_wanted = |stored: &[u8]| String::from_utf8_lossy(stored).replace('\\', "/").eq_ignore_ascii_case(path);
    let index = archive.file_names_raw().position(is_wanted)?;
    let mut reader = Reader::from_reader(BufReader::new(archive.by_index(index).ok()?));
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == name => visit(&element),
            Event::Eof => return Some(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found =
        attributes.with_checks(false).map_while(Result::ok).find(|one| one.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
