//! From an uploaded file to employees: a look first, and then the import.

use usher_domain::account::{Employee, Invited, RosterRow};
use usher_domain::{Caller, Code, Fault, Lang, Refusal, input, wording::grouped};

use crate::sheet::{self, Cause, Column, Flaw, Record};
use crate::{Engine, Outcome};

const FLAWS_NAMED: usize = 20;

/// What importing a file would do.
#[derive(Clone, Debug)]
pub struct RosterPreview {
    pub rows: Vec<RosterRow>,
    /// Rows whose employee number is not known yet.
    pub added: usize,
    /// Rows that change a known employee's name or address.
    pub changed: usize,
    /// What may be a slip, though it can be imported.
    pub warning: Option<Fault>,
}

#[derive(Clone, Debug)]
pub struct ImportedRoster {
    pub employees: Vec<Invited>,
    pub warning: Option<Fault>,
}

impl Engine {
    /// Reads and checks CSV or XLSX, and changes nothing. A refusal names the field `file`.
    pub async fn preview_roster(&self, caller: &Caller, file: Vec<u8>) -> Outcome<RosterPreview> {
        let (rows, warning) = read(caller, file).await?;
        let known =
            self.store.index::<Employee>(rows.iter().map(|row| row.trainee.clone()).collect::<Vec<_>>()).await?;
        let differs = |row: &&RosterRow| {
            known.get(&row.trainee).is_some_and(|was| was.name != row.name || was.email.as_ref() != Some(&row.email))
        };
        Ok(RosterPreview {
            added: rows.len() - known.len(),
            changed: rows.iter().filter(differs).count(),
            rows,
            warning,
        })
    }

    /// Imports every row or none.
    pub async fn import_roster(&self, caller: &Caller, file: Vec<u8>) -> Outcome<ImportedRoster> {
        let (rows, warning) = read(caller, file).await?;
        Ok(ImportedRoster { employees: self.import_employees(caller, rows).await?, warning })
    }
}

async fn read(caller: &Caller, file: Vec<u8>) -> Outcome<(Vec<RosterRow>, Option<Fault>)> {
    caller.lecture_organiser()?;
    let work = tokio::task::spawn_blocking(move || {
        let records = sheet::read_roster(&file).map_err(|flaw| refusal(&[flaw]))?;
        let warning = sheet::doubts(&records);
        let mut flaws = Vec::new();
        let rows = records.iter().filter_map(|record| check(record).map_err(|flaw| flaws.push(flaw)).ok()).collect();
        if flaws.is_empty() { Ok((rows, warning)) } else { Err(refusal(&flaws)) }
    });
    // A panic in a parser is the file's doing, and ends only that task.
    work.await.unwrap_or_else(|_| Err(refusal(&[Cause::NotASheet.into()])))
}

fn check(record: &Record) -> Result<RosterRow, Flaw> {
    record.spoilt.clone().map_or(Ok(()), |cause| Err(cause.at(record.row)))?;
    let cells = [(Column::Number, &record.number), (Column::Name, &record.name), (Column::Email, &record.email)];
    if let Some((column, _)) = cells.into_iter().find(|(_, cell)| cell.is_empty()) {
        return Err(Cause::Empty(column).at(record.row));
    }
    let flaw = |column: Column| move |fault| Cause::Invalid(column, fault).at(record.row);
    Ok(RosterRow {
        trainee: input::trainee(&record.number).map_err(flaw(Column::Number))?,
        name: input::text(&record.name, input::NAME_CHARS).map_err(flaw(Column::Name))?,
        email: input::email(&record.email).map_err(flaw(Column::Email))?,
    })
}

fn refusal(flaws: &[Flaw]) -> Refusal {
    let code =
        if flaws.iter().any(|flaw| flaw.cause == Cause::TooLarge) { Code::TooLarge } else { Code::InvalidRequest };
    let named = flaws.iter().take(FLAWS_NAMED).map(|flaw| in_both(|lang| flaw.message(lang)));
    let count = (flaws.len() > FLAWS_NAMED).then(|| grouped(flaws.len() as i64)).map(|count| {
        Fault::new(format!("고칠 행은 모두 {count}개입니다."), format!("In all, {count} rows need correcting."))
    });
    named.chain(count).fold(code.into(), |refusal: Refusal, fault| refusal.because("file", fault))
}

fn in_both(message: impl Fn(Lang) -> String) -> Fault {
    Fault::new(message(Lang::Korean), message(Lang::English))
}
