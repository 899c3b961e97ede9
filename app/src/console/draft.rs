//! Reading the console's forms: which one was sent, its numbers, and its repeated rows.

use std::collections::BTreeMap;

use usher_domain::input::Checks;
use usher_domain::{Caller, Code, Fault, Instant, Lang, Refusal, secret};
use usher_engine::zone::Zone;

use super::correction::ORIGIN;
use crate::page::Visit;
use crate::ui::{Form, whole_number};

/// Room for the most sections and dates that a concert can have.
const MOST_FIELDS: usize = 6_000;

/// `form` if one of these buttons sent it. The page's other forms stay empty.
pub fn sent_by(form: &Form, actions: &[&str]) -> Option<Form> {
    actions.contains(&form.text("do")).then(|| form.clone())
}

/// The caller for a form that must take effect once, however often it is sent.
pub fn once(visit: &Visit, form: &Form) -> Result<Caller, Refusal> {
    visit.once(form.text("key"), &secret::digest(format!("{:?}", form.pairs().collect::<Vec<_>>())))
}

/// Whether a form that makes a secret was sent before, as by a reload. The first secret is not kept to show again,
/// and a second would double the vouchers or kill a link that was already passed on.
pub async fn is_repeat(visit: &Visit, form: &Form) -> Result<bool, Refusal> {
    visit.engine.is_repeat(&once(visit, form)?).await
}

pub fn number(form: &Form, name: &str, checks: &mut Checks) -> i64 {
    or_refused(name, whole_number(form.text(name)), checks)
}

/// For a number that cannot be read, notes why and gives one that every rule refuses. The engine then changes
/// nothing, and says what else is wrong; see [`with_misread`].
pub fn or_refused(name: &str, read: Result<i64, Fault>, checks: &mut Checks) -> i64 {
    read.unwrap_or_else(|fault| {
        checks.fail(name, fault);
        -1
    })
}

/// The engine's refusal, with the faults of the numbers that could not be read in place of its own.
pub fn with_misread(mut refusal: Refusal, misread: Checks) -> Refusal {
    if refusal.code != Code::InvalidRequest {
        return refusal;
    }
    for (name, fault) in misread.finish().err().into_iter().flat_map(|misread| misread.faults) {
        match refusal.faults.iter_mut().find(|(other, _)| *other == name) {
            Some((_, engines)) => *engines = fault,
            None => refusal.faults.push((name, fault)),
        }
    }
    refusal
}

/// The value of a `datetime-local` field, spelled as a browser sends it back.
pub fn local_time(instant: Instant, zone: &Zone) -> String {
    let time = zone.local(instant).format("%Y-%m-%dT%H:%M:%S").to_string();
    time.strip_suffix(":00").unwrap_or(&time).to_owned()
}

/// The path of a field in a repeated row, such as `sections[2].name`.
pub fn cell(list: &str, index: usize, field: &str) -> String {
    format!("{list}[{index}].{field}")
}

/// The row and the rest of the name, for a field of `list`.
pub fn in_list<'a>(name: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, field) = name.strip_prefix(list)?.strip_prefix('[')?.split_once("].")?;
    Some((index.parse().ok()?, field))
}

/// How many rows a [`tidy`] form has in `list`.
pub fn rows_in(form: &Form, list: &str) -> usize {
    form.pairs().filter_map(|(name, _)| in_list(name, list)).map(|(index, _)| index + 1).max().unwrap_or(0)
}

/// Drops the blank rows of these lists and closes the gaps, so that the engine's numbering is the page's.
pub fn tidy(form: &Form, lang: Lang, lists: &[&str]) -> Result<Form, Refusal> {
    if form.pairs().count() > MOST_FIELDS {
        let fault = Fault::new("입력 칸이 너무 많습니다.", "This form has too many rows.");
        return Err(Refusal::from(Code::TooLarge).because("form", fault));
    }
    let loose = form.pairs().filter(|(name, _)| lists.iter().all(|list| in_list(name, list).is_none()));
    let mut tidied = loose.fold(Form::new(lang), |tidied, (name, value)| tidied.with(name, value));
    for list in lists {
        let mut rows: BTreeMap<usize, Vec<(&str, &str)>> = BTreeMap::new();
        for ((index, field), value) in form.pairs().filter_map(|(name, value)| Some((in_list(name, list)?, value))) {
            rows.entry(index).or_default().push((field, value));
        }
        let is_filled = |&(field, value): &(&str, &str)| field != ORIGIN && !value.trim().is_empty();
        for (index, row) in rows.into_values().filter(|row| row.iter().any(is_filled)).enumerate() {
            tidied = tidied.and(row.into_iter().map(|(field, value)| (cell(list, index, field), value.to_owned())));
        }
    }
    Ok(tidied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_rows_are_dropped_and_the_rest_close_up() {
        let typed = [("s[0].a", " "), ("s[0].b", ""), ("s[7].a", "x"), ("s[7].b", ""), ("name", "n")];
        let form = typed.into_iter().fold(Form::new(Lang::English), |form, (name, value)| form.with(name, value));
        let tidied = tidy(&form, Lang::English, &["s"]).unwrap();
        assert_eq!(tidied.pairs().collect::<Vec<_>>(), [("name", "n"), ("s[0].a", "x"), ("s[0].b", "")]);
        assert_eq!(rows_in(&tidied, "s"), 1);
    }

    #[test]
    fn a_time_shows_its_seconds_only_when_it_has_some() {
        let seoul = Zone::get("Asia/Seoul").unwrap();
        for time in ["2027-05-01T19:00", "2027-05-01T19:00:30"] {
            assert_eq!(local_time(seoul.read(time).unwrap(), &seoul), time);
        }
    }
}
