//! One table's part of a batch: the rows loaded, the rows still wanted, and the edits.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::{Row, Schema, Stop};

pub struct Table<R: Row> {
    /// What the database holds; `None` where it is known to hold nothing.
    stored: HashMap<R::Key, Option<R>>,
    wanted: BTreeSet<R::Key>,
    /// `None` deletes the row.
    edits: BTreeMap<R::Key, Option<R>>,
    /// The edits that the current command replaced.
    undo: Vec<(R::Key, Option<Option<R>>)>,
}

impl<R: Row> Default for Table<R> {
    fn default() -> Self {
        Self { stored: HashMap::default(), wanted: BTreeSet::new(), edits: BTreeMap::new(), undo: Vec::new() }
    }
}

impl<R: Row> Table<R> {
    pub(crate) fn edits(&self) -> &BTreeMap<R::Key, Option<R>> {
        &self.edits
    }

    pub(super) fn get(&mut self, key: &R::Key) -> Result<Option<R>, Stop> {
        if let Some(row) = self.edits.get(key).or_else(|| self.stored.get(key)) {
            return Ok(row.clone());
        }
        self.wanted.insert(key.clone());
        Err(Stop::Unloaded)
    }

    pub(super) fn set(&mut self, key: R::Key, row: Option<R>) {
        let before = self.edits.insert(key.clone(), row);
        self.undo.push((key, before));
    }

    pub(super) fn insert(&mut self, row: R) {
        self.stored.entry(row.key()).or_insert(None);
        self.set(row.key(), Some(row));
    }

    /// The row as the batch found it, if it was loaded.
    pub(crate) fn stored(&self, key: &R::Key) -> Option<&R> {
        self.stored.get(key)?.as_ref()
    }

    pub(crate) fn is_new(&self, key: &R::Key) -> bool {
        matches!(self.stored.get(key), Some(None))
    }
}

/// A table's net change, each part a JSON array of rows or of keys.
pub struct Delta {
    pub inserted: Option<Box<RawValue>>,
    pub updated: Option<Box<RawValue>>,
    pub deleted: Option<Box<RawValue>>,
}

/// A table of any row, as the writer drives it.
pub trait AnyTable: Send {
    fn schema(&self) -> &'static Schema;

    /// The keys that rules asked for and did not get.
    fn wanted(&self) -> serde_json::Result<Option<Box<RawValue>>>;

    /// Takes the rows that the database has for the wanted keys.
    fn load(&mut self, rows: &str) -> serde_json::Result<()>;

    /// Ends a command, keeping or undoing its edits.
    fn end_command(&mut self, keep: bool);

    fn has_edits(&self) -> bool;

    fn drop_edits(&mut self);

    fn delta(&self) -> serde_json::Result<Delta>;

    /// The keys of stored rows that were changed or deleted.
    fn outdated(&self) -> serde_json::Result<Option<Box<RawValue>>>;
}

impl<R: Row> AnyTable for Table<R> {
    fn schema(&self) -> &'static Schema {
        R::SCHEMA
    }

    fn wanted(&self) -> serde_json::Result<Option<Box<RawValue>>> {
        list(self.wanted.iter())
    }

    fn load(&mut self, rows: &str) -> serde_json::Result<()> {
        let rows: Vec<R> = serde_json::from_str(rows)?;
        self.stored.extend(std::mem::take(&mut self.wanted).into_iter().map(|key| (key, None)));
        self.stored.extend(rows.into_iter().map(|row| (row.key(), Some(row))));
        Ok(())
    }

    fn end_command(&mut self, keep: bool) {
        if keep {
            self.undo.clear();
        }
        while let Some((key, before)) = self.undo.pop() {
            match before {
                Some(edit) => self.edits.insert(key, edit),
                None => self.edits.remove(&key),
            };
        }
    }

    fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    fn drop_edits(&mut self) {
        self.edits.clear();
        self.undo.clear();
    }

    fn delta(&self) -> serde_json::Result<Delta> {
        let (mut inserted, mut updated, mut deleted) = (Vec::new(), Vec::new(), Vec::new());
        for (key, edit) in &self.edits {
            match (edit, self.is_new(key)) {
                (Some(row), true) => inserted.push(row),
                (Some(row), false) => updated.push(row),
                (None, false) => deleted.push(key),
                (None, true) => {}
            }
        }
        Ok(Delta { inserted: list(inserted)?, updated: list(updated)?, deleted: list(deleted)? })
    }

    fn outdated(&self) -> serde_json::Result<Option<Box<RawValue>>> {
        list(self.edits.keys().filter(|key| !self.is_new(key)))
    }
}

fn list<T: Serialize>(items: impl IntoIterator<Item = T>) -> serde_json::Result<Option<Box<RawValue>>> {
    let items: Vec<T> = items.into_iter().collect();
    (!items.is_empty()).then(|| to_raw_value(&items)).transpose()
}
