//! Gives each line of the journal a typed target, read from the text that format 1 kept.

use serde_json::{Value, json};
use sqlx::{AnyConnection, Executor};
use usher_domain::{AccountId, state::Kind};

use super::bulk::{self, STEP_ROWS};
use crate::{
    Error,
    store::{self, Dialect, Param::Int},
};

pub(super) async fn run(connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
    let old = [("id", Kind::Integer), ("action", Kind::Text), ("subject", Kind::Text)];
    let new = [("id", Kind::Integer), ("target", Kind::Json), ("changes", Kind::Json)];
    let (rest, mut after) = (format!("FROM deeds WHERE id > $1 ORDER BY id LIMIT {STEP_ROWS}"), 0);
    while let lines =
        store::columns::<(i64, String, String)>(&mut *connection, dialect, &old, &rest, &[Int(after)]).await?
        && let Some(&(last, ..)) = lines.last()
    {
        let typed = lines.iter().map(|(id, action, subject)| {
            let (subject, changes) = split_changes(action, subject);
            json!([id, target(action, subject).unwrap_or_else(|| json!({"type": "Named", "name": subject})), changes])
        });
        bulk::update(connection, dialect, "deeds", &new, &typed.collect::<Vec<_>>()).await?;
        after = last;
    }
    connection.execute("ALTER TABLE deeds DROP COLUMN subject").await?;
    Ok(())
}

/// A correction's subject ended in a line of JSON, unless 0.1.0 wrote it.
fn split_changes<'a>(action: &str, subject: &'a str) -> (&'a str, Vec<Value>) {
    let is_correction = matches!(action, "EDIT_CONCERT" | "EDIT_DATE" | "EDIT_LECTURE" | "STEER_QUEUE");
    let split = |(target, changes): (&'a str, &str)| {
        let changes: Vec<Value> = serde_json::from_str(changes).ok()?;
        changes.iter().all(|change| change.get("setting").is_some()).then_some((target, changes))
    };
    subject.rsplit_once('\n').filter(|_| is_correction).and_then(split).unwrap_or((subject, Vec::new()))
}

/// `None` for a subject that is just a name.
fn target(action: &str, subject: &str) -> Option<Value> {
    let number = |text: &str| text.parse::<i64>().ok();
    let won = |text: &str| number(text.strip_prefix('₩')?);
    let account = |text: &str| text.parse::<AccountId>().ok();
    Some(match action {
        "ADD_DATE" | "EDIT_DATE" | "CANCEL_DATE" => {
            let (concert, date) = subject.rsplit_once(" #")?;
            json!({"type": "Date", "concert": concert, "date": number(date)?})
        }
        "BLOCK_SEATS" | "RELEASE_SEATS" | "GIVE_SEATS" => {
            let (place, count) = subject.rsplit_once(" × ")?;
            let (concert, date) = place.rsplit_once(" #")?;
            json!({"type": "Seats", "concert": concert, "date": number(date)?, "count": number(count)?})
        }
        "STEER_QUEUE" => line(subject)?,
        "UNDO_CHECK_IN" => json!({"type": "Ticket", "ticket": number(subject.strip_prefix('#')?)?}),
        "REFUND" => {
            let (ticket, amount) = subject.strip_prefix('#')?.split_once(": ")?;
            json!({"type": "Refund", "ticket": number(ticket)?, "amount": won(amount)?})
        }
        "ISSUE_RESET_LINK" | "ERASE_ACCOUNT" => json!({"type": "Account", "account": account(subject)?}),
        "CREDIT" | "WITHDRAW" => {
            let (owner, amount) = subject.split_once(": ")?;
            json!({"type": "Money", "account": account(owner)?, "amount": won(amount)?})
        }
        "SET_ROLE" => {
            let (holder, role) = subject.split_once(": ")?;
            json!({"type": "Role", "account": account(holder)?, "role": role.to_uppercase()})
        }
        "IMPORT_ACCOUNTS" | "IMPORT_ROSTER" => json!({"type": "People", "count": number(subject)?}),
        "REISSUE_INVITATION" | "DEACTIVATE_EMPLOYEE" | "ACTIVATE_EMPLOYEE" => {
            json!({"type": "Employee", "trainee": subject})
        }
        "REMOVE_APPLICANT" => {
            let (lecture, trainee) = subject.rsplit_once(": ")?;
            json!({"type": "Applicant", "lecture": lecture, "trainee": trainee})
        }
        "ISSUE_VOUCHERS" => {
            let (batch, amount) = subject.rsplit_once(" × ")?;
            let (label, count) = batch.rsplit_once(": ")?;
            json!({"type": "Vouchers", "label": label, "count": number(count)?, "amount": won(amount)?})
        }
        _ => return None,
    })
}

/// From `CONCERT ▶ LIMIT/BATCH NOTICE`, where the name and the notice may hold those signs too.
fn line(subject: &str) -> Option<Value> {
    subject.match_indices(['▶', '⏸']).find_map(|(at, sign)| {
        let concert = subject[..at].strip_suffix(' ')?;
        let rest = subject[at + sign.len()..].strip_prefix(' ')?;
        let (numbers, notice) = rest.split_once(' ').map_or((rest, None), |(numbers, notice)| (numbers, Some(notice)));
        let (limit, batch) = numbers.split_once('/')?;
        Some(json!({
            "type": "Line", "concert": concert, "paused": sign == "⏸", "notice": notice,
            "active_limit": limit.parse::<u32>().ok()?, "batch_size": batch.parse::<u32>().ok()?,
        }))
    })
}

#[cfg(test)]
mod tests {
    use usher_domain::journal::Target;

    use super::*;

    #[test]
    fn a_subject_is_read_whatever_a_name_holds_and_prints_as_before() {
        for (action, subject, field, value) in [
            ("STEER_QUEUE", "▶ Play ⏸ 1000/50 Back ▶ soon", "concert", json!("▶ Play")),
            ("STEER_QUEUE", "Noon ▶ 100/20", "batch_size", json!(20)),
            ("BLOCK_SEATS", "A × B #2 #1 × 4", "concert", json!("A × B #2")),
            ("REFUND", "#7: ₩50000", "amount", json!(50_000)),
            ("ISSUE_VOUCHERS", "Fans: 1 × ₩2: 3 × ₩10000", "label", json!("Fans: 1 × ₩2")),
            ("REMOVE_APPLICANT", "Rust: a tour: 007", "trainee", json!("007")),
            ("SET_ROLE", "01900000-0000-7000-8000-000000000000: Door", "role", json!("DOOR")),
        ] {
            let typed = target(action, subject).unwrap();
            assert_eq!(typed[field], value, "{subject}");
            assert_eq!(serde_json::from_value::<Target>(typed).unwrap().to_string(), subject);
        }
    }

    #[test]
    fn a_name_that_ends_in_a_line_of_json_is_no_list_of_changes() {
        assert_eq!(split_changes("EDIT_CONCERT", "Gala\n[1]"), ("Gala\n[1]", vec![]));
    }
}
