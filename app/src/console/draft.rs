//! Reading the console's forms: which one was sent, what changed in it, and its repeated rows.

use std::collections::BTreeMap;

use leptos::prelude::*;
use usher_domain::input::Checks;
use usher_domain::{Caller, Code, Fault, Instant, Lang, Refusal, secret};
use usher_engine::zone::Zone;

use super::widgets::all;
use crate::page::Visit;
use crate::ui::{Form, Html, ToHtml, whole_number};

/// Before a field's name, this names the digest of what the field showed when the page was made.
const WAS: &str = "was.";
/// Room for the most sections and dates that a concert can have.
const MOST_FIELDS: usize = 5_000;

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

/// A form that corrects something, and remembers what it showed.
///
/// Only what was then changed goes to the engine. So a time that its field cannot show exactly stays as it is,
/// and so does what a colleague changed meanwhile.
pub fn correcting<'a>(lang: Lang, shown: impl IntoIterator<Item = (&'a str, String)>) -> Form {
    shown.into_iter().fold(Form::new(lang), |form, (name, value)| {
        let form = form.with([WAS, name].concat(), digest(&value));
        // A checkbox is ticked by being there.
        if value.is_empty() { form } else { form.with(name, value) }
    })
}

/// A form with the hidden fields that [`correcting`] gave it, if any. After Back a browser would fill it with what was
/// typed before saving, which would then count as changed again.
pub fn post_remembering(form: &Form, parts: impl IntoIterator<Item = Html>) -> Html {
    let memory: Vec<_> =
        form.pairs().filter(|(name, _)| name.starts_with(WAS)).map(|(name, _)| form.hidden(name)).collect();
    let refill = (!memory.is_empty()).then_some("off");
    view! { <form method="post" class="stack" autocomplete=refill>{memory} {all(parts)}</form> }.html()
}

/// The field's text, unless it is what the page showed.
pub fn changed(form: &Form, name: &str) -> Option<String> {
    let text = form.text(name);
    (form.text(&[WAS, name].concat()) != digest(text)).then(|| text.to_owned())
}

pub fn changed_number(form: &Form, name: &str, checks: &mut Checks) -> Option<i64> {
    changed(form, name).map(|_| number(form, name, checks))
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

/// Browsers send each line break as CR LF.
fn digest(text: &str) -> String {
    secret::digest(text.replace("\r\n", "\n").replace('\r', "\n"))[..16].to_owned()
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
        let filled = rows.into_values().filter(|row| row.iter().any(|(_, value)| !value.trim().is_empty()));
        for (index, row) in filled.enumerate() {
            tidied =
                row.into_iter().fold(tidied, |tidied, (field, value)| tidied.with(cell(list, index, field), value));
        }
    }
    Ok(tidied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_edited_counts_as_changed() {
        let shown = [("about", "a\nb".to_owned()), ("limit", "100".to_owned()), ("opens", String::new())];
        let sent = correcting(Lang::English, shown).with("about", "a\r\nb").with("limit", "").with("opens", "");
        assert_eq!(["about", "limit", "opens"].map(|name| changed(&sent, name)), [None, Some(String::new()), None]);
        assert_eq!(changed(&Form::new(Lang::English), "name"), Some(String::new()));
    }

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
