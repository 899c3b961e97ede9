//! From an uploaded file to employees: a look first, and then the import.

mod lookalike;

use std::collections::HashMap;
use std::sync::Arc;

pub use lookalike::Lookalike;
use usher_domain::account::{self, Employee, Invited, RosterRow};
use usher_domain::state::{Counter, Sequence};
use usher_domain::{Caller, Code, Fault, Lang, Refusal, Text, input, wording::grouped};

use crate::sheet::{self, Cause, Column, Flaw, Record};
use crate::{Engine, Outcome};

const ROWS_NAMED: usize = 20;
/// An import compares again when another one got in between its comparison and its write.
const COMPARISONS: usize = 10;

/// What importing a file would do.
#[derive(Clone, Debug)]
pub struct RosterPreview {
    pub rows: Arc<[RosterRow]>,
    /// Rows whose employee number is not known yet.
    pub added: usize,
    /// Rows that change a known employee's name or address.
    pub changed: usize,
    /// Rows that were left out because the spreadsheet hides them.
    pub hidden: usize,
    /// While there are any, the file is imported only if that is confirmed.
    pub lookalikes: Vec<Lookalike>,
    /// What may be a slip, though it can be imported.
    pub doubts: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub struct ImportedRoster {
    pub employees: Vec<Invited>,
    pub preview: RosterPreview,
}

/// A file that has been read and checked by itself.
struct Upload {
    rows: Arc<[RosterRow]>,
    hidden: usize,
    doubts: Vec<Fault>,
}

impl Engine {
    /// Reads and checks CSV or XLSX, and changes nothing. A refusal names the field `file`.
    pub async fn preview_roster(&self, caller: &Caller, file: Vec<u8>) -> Outcome<RosterPreview> {
        self.compare(&read(caller, file).await?).await
    }

    /// Imports every row or none. `confirmed` says that lookalikes are other people.
    pub async fn import_roster(&self, caller: &Caller, file: Vec<u8>, confirmed: bool) -> Outcome<ImportedRoster> {
        let upload = read(caller, file).await?;
        for _ in 0..COMPARISONS {
            let imports = self.store.get::<Counter>(Sequence::RosterImport).await?.map_or(0, |counter| counter.last);
            let preview = self.compare(&upload).await?;
            if !(confirmed || preview.lookalikes.is_empty()) {
                return Err(unconfirmed(&preview.lookalikes));
            }
            let rows = upload.rows.clone();
            let imported = self.mint(caller, move |world, caller| {
                let is_current = confirmed || world.last(Sequence::RosterImport) == imports;
                is_current.then(|| account::import_roster(world, caller, &rows)).transpose()
            });
            if let Some(employees) = imported.await? {
                return Ok(ImportedRoster { employees, preview });
            }
        }
        Err(Code::Busy.into())
    }

    async fn compare(&self, Upload { rows, hidden, doubts }: &Upload) -> Outcome<RosterPreview> {
        let numbers: Vec<Text> = rows.iter().map(|row| row.trainee.clone()).collect();
        let known = self.store.index::<Employee>(numbers).await?;
        let new_rows: Vec<&RosterRow> = rows.iter().filter(|row| !known.contains_key(&row.trainee)).collect();
        let differs = |row: &&RosterRow| {
            known.get(&row.trainee).is_some_and(|was| was.name != row.name || was.email.as_ref() != Some(&row.email))
        };
        Ok(RosterPreview {
            rows: rows.clone(),
            added: new_rows.len(),
            changed: rows.iter().filter(differs).count(),
            hidden: *hidden,
            lookalikes: self.lookalikes(&new_rows).await?,
            doubts: doubts.iter().cloned().chain(replaced(rows, &known)).collect(),
        })
    }
}

async fn read(caller: &Caller, file: Vec<u8>) -> Outcome<Upload> {
    caller.lecture_organiser()?;
    let work = tokio::task::spawn_blocking(move || {
        let sheet = sheet::read_roster(&file).map_err(|flaw| refusal(&[flaw]))?;
        let mut flaws = Vec::new();
        let checked = |record| check(record).map_err(|flaw| flaws.push(flaw)).ok();
        let rows = sheet.records.iter().filter_map(checked).collect();
        if !flaws.is_empty() {
            return Err(refusal(&flaws));
        }
        Ok(Upload { rows, hidden: sheet.hidden_rows.len(), doubts: sheet::doubts(&sheet) })
    });
    // A panic in a parser is the file's doing, and ends only that task.
    work.await.unwrap_or_else(|_| Err(refusal(&[Cause::NotASheet.into()])))
}

/// Known numbers that get both another name and another address, as when one column was sorted without the rest.
fn replaced(rows: &[RosterRow], known: &HashMap<Text, Employee>) -> Option<Fault> {
    let mut replaced = rows.iter().filter_map(|row| {
        let was = known.get(&row.trainee)?;
        (was.name != row.name && *was.email.as_ref()? != row.email).then_some((row, &was.name))
    });
    let ((RosterRow { trainee, name, .. }, was), count) = (replaced.next()?, 1 + replaced.count());
    Some(Fault::new(
        format!(
            "이름과 이메일이 모두 바뀌는 사번이 {count}개 있습니다({trainee}: {was} → {name}). 다른 사람이 아닌지 확인해 주세요."
        ),
        format!(
            "Numbers that get both another name and another address: {count}, such as {trainee}, from {was} to \
             {name}. Check that this is the same person."
        ),
    ))
}

fn unconfirmed(lookalikes: &[Lookalike]) -> Refusal {
    let count = grouped(lookalikes.len() as i64);
    let advice = Fault::new(
        format!(
            "이미 명부에 있는 듯한 새 사번이 모두 {count}개입니다. 파일을 고치거나, 다른 사람이 맞다면 ?confirm=true로 보내 주세요."
        ),
        format!(
            "New numbers that seem to be on the roster already: {count}. Correct the file, or if these are other \
             people, send it with ?confirm=true."
        ),
    );
    about_the_file(Code::InvalidRequest, lookalikes.iter().take(ROWS_NAMED).map(Lookalike::fault).chain([advice]))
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
    let named = flaws.iter().take(ROWS_NAMED).map(|flaw| in_both(|lang| flaw.message(lang)));
    let count = (flaws.len() > ROWS_NAMED).then(|| grouped(flaws.len() as i64)).map(|count| {
        Fault::new(format!("고칠 행은 모두 {count}개입니다."), format!("In all, {count} rows need correcting."))
    });
    about_the_file(code, named.chain(count))
}

fn about_the_file(code: Code, faults: impl Iterator<Item = Fault>) -> Refusal {
    faults.fold(code.into(), |refusal: Refusal, fault| refusal.because("file", fault))
}

fn in_both(message: impl Fn(Lang) -> String) -> Fault {
    Fault::new(message(Lang::Korean), message(Lang::English))
}
