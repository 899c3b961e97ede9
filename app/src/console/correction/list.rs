//! Merging a form's repeated rows, which either side may have added to, taken from or reordered.

use std::collections::{BTreeSet, HashMap};

use usher_domain::Fault;

use super::{Findings, WAS, digest};
use crate::console::draft::{cell, in_list, rows_in};
use crate::ui::Form;

/// A row's hidden cell: which of the stored rows it was when the page was made. An added row has none.
pub const ORIGIN: &str = "origin";

#[derive(Clone, Copy)]
pub struct List {
    pub name: &'static str,
    /// The first is what a row is known by, such as a section's name.
    pub cells: &'static [&'static str],
}

/// A row as it was sent.
struct Typed<'a> {
    origin: Option<usize>,
    values: Vec<&'a str>,
}

impl Typed<'_> {
    fn digests(&self) -> Vec<String> {
        self.values.iter().map(|value| digest(value)).collect()
    }
}

/// The merged rows, as a form's fields.
struct Rows {
    list: List,
    count: usize,
    fields: Vec<(String, String)>,
}

impl Rows {
    /// The name of a cell of the row that is added next.
    fn next(&self, field: &str) -> String {
        cell(self.list.name, self.count, field)
    }

    fn push(&mut self, origin: Option<usize>, values: &[impl ToString]) {
        let cells = self.list.cells.iter().zip(values).map(|(field, value)| (*field, value.to_string()));
        for (field, value) in cells.chain(origin.map(|origin| (ORIGIN, origin.to_string()))) {
            self.fields.push((self.next(field), value));
        }
        self.count += 1;
    }

    /// `shown` has the digests of what the row showed, unless the sender added it.
    fn push_merged(&mut self, at: Current, typed: &Typed, shown: Option<&[String]>, findings: &mut Findings) {
        let pick = |(index, field): (usize, &&str)| {
            let shown = shown.and_then(|shown| shown.get(index)).map(String::as_str);
            findings.pick(&self.next(field), shown, typed.values[index], &at.values[index])
        };
        let values: Vec<&str> = self.list.cells.iter().enumerate().map(pick).collect();
        self.push(Some(at.index), &values);
    }
}

/// A row as it is stored now.
#[derive(Clone, Copy)]
struct Current<'a> {
    index: usize,
    values: &'a [String],
}

impl List {
    /// The fields that show these rows, in a form that corrects nothing.
    pub fn fields(self, rows: &[Vec<String>]) -> Vec<(String, String)> {
        let mut fields = self.rows();
        rows.iter().for_each(|row| fields.push(None, row));
        fields.fields
    }

    /// Whether the form's rows differ from those that it remembers.
    pub fn is_changed(self, form: &Form) -> bool {
        self.typed(form).iter().map(Typed::digests).ne(self.shown(form))
    }

    /// Whether a row that the form remembers is no longer in it.
    pub fn has_removed(self, form: &Form) -> bool {
        let kept: BTreeSet<usize> = self.typed(form).iter().filter_map(|row| row.origin).collect();
        (0..self.shown(form).len()).any(|index| !kept.contains(&index))
    }

    pub(super) fn has(self, name: &str) -> bool {
        name == self.name || in_list(name, self.name).is_some()
    }

    pub(super) fn stored_fields(self, rows: &[Vec<String>]) -> Vec<(String, String)> {
        let mut fields = self.rows();
        rows.iter().enumerate().for_each(|(index, row)| fields.push(Some(index), row));
        fields.fields
    }

    pub(super) fn memory(self, rows: &[Vec<String>]) -> (String, String) {
        let rows: Vec<String> = rows.iter().map(|row| digests(row).join(".")).collect();
        ([WAS, self.name].concat(), rows.join("_"))
    }

    /// The stored rows in their order, with the sender's edits, and then the rows that the sender added.
    pub(super) fn merge(self, form: &Form, stored: &[Vec<String>], findings: &mut Findings) -> Vec<(String, String)> {
        let (shown, mut typed) = (self.shown(form), self.typed(form));
        let now: Vec<Vec<String>> = stored.iter().map(|row| digests(row)).collect();
        let origins = origins(&shown, &now);
        findings.is_edited |= self.is_changed(form);
        if origins.iter().flatten().copied().ne(0..shown.len()) {
            findings.theirs.push(self.name.to_owned());
        }
        // A row that is gone, and that the sender left alone, stays gone.
        let survivors: BTreeSet<usize> = origins.iter().flatten().copied().collect();
        let is_gone = |row: &Typed| row.origin.is_some_and(|origin| !survivors.contains(&origin));
        typed.retain(|row| !is_gone(row) || row.origin.and_then(|origin| shown.get(origin)) != Some(&row.digests()));

        let mut rows = self.rows();
        for (index, (values, origin)) in stored.iter().zip(origins).enumerate() {
            let is_its = |row: &Typed| match origin {
                Some(_) => row.origin == origin,
                // Both added it, or the form is being sent a second time.
                None => (row.origin.is_none() || is_gone(row)) && row.values[0] == values[0],
            };
            let was = origin.map(|origin| shown[origin].as_slice());
            match (typed.iter().position(is_its), was) {
                (Some(at), _) => rows.push_merged(Current { index, values }, &typed.remove(at), was, findings),
                (None, Some(was)) if was == now[index] => {}
                (None, Some(_)) => {
                    findings.clashes.push((rows.next(self.cells[0]), removed_here()));
                    rows.push(Some(index), values);
                }
                (None, None) => {
                    findings.theirs.push(rows.next(self.cells[0]));
                    rows.push(Some(index), values);
                }
            }
        }
        for row in typed {
            if row.origin.is_some() {
                findings.clashes.push((rows.next(self.cells[0]), removed_elsewhere()));
            }
            rows.push(None, &row.values);
        }
        rows.fields
    }

    fn rows(self) -> Rows {
        Rows { list: self, count: 0, fields: Vec::new() }
    }

    /// The digests of each row that the page showed.
    fn shown(self, form: &Form) -> Vec<Vec<String>> {
        let memory = form.text(&[WAS, self.name].concat());
        memory.split_terminator('_').map(|row| row.split('.').map(str::to_owned).collect()).collect()
    }

    fn typed(self, form: &Form) -> Vec<Typed<'_>> {
        let cells: HashMap<(usize, &str), &str> =
            form.pairs().filter_map(|(name, value)| Some((in_list(name, self.name)?, value))).collect();
        let row = |index| Typed {
            origin: cells.get(&(index, ORIGIN)).and_then(|origin| origin.parse().ok()),
            values: self.cells.iter().map(|&field| cells.get(&(index, field)).copied().unwrap_or_default()).collect(),
        };
        (0..rows_in(form, self.name)).map(row).collect()
    }
}

fn digests(row: &[String]) -> Vec<String> {
    row.iter().map(|value| digest(value)).collect()
}

/// For each row that is stored now, which of the shown rows it is. Rows of one name pair off in order, unless there
/// are fewer now, when nothing says which of them went.
fn origins(shown: &[Vec<String>], now: &[Vec<String>]) -> Vec<Option<usize>> {
    let (mut origins, places) = (vec![None; now.len()], by_name(now));
    for (name, before) in by_name(shown) {
        let after = places.get(name).filter(|after| after.len() >= before.len());
        for (&place, origin) in after.into_iter().flatten().zip(before) {
            origins[place] = Some(origin);
        }
    }
    origins
}

fn by_name(rows: &[Vec<String>]) -> HashMap<&str, Vec<usize>> {
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    rows.iter().enumerate().for_each(|(index, row)| places.entry(&row[0]).or_default().push(index));
    places
}

fn removed_here() -> Fault {
    Fault::new(
        "없애려던 항목인데, 그사이 다른 곳에서 바꿨습니다. 그래도 없애려면 칸을 다시 비워 주세요.",
        "You removed this, but meanwhile it was changed elsewhere. Empty it again to remove it.",
    )
}

fn removed_elsewhere() -> Fault {
    Fault::new(
        "고친 항목인데, 그사이 다른 곳에서 없애거나 이름을 바꿨습니다. 칸을 비우지 않으면 새로 추가됩니다.",
        "You changed this, but meanwhile it was removed or renamed elsewhere. Unless you empty it, it is added anew.",
    )
}
