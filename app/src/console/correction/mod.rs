//! Forms that correct something which a colleague may be correcting too.
//!
//! A form carries a digest of each value that it showed. When it comes back, [`Stored::merge`] compares the three:
//! what it showed, what was typed, and what is stored now. The result is a form as if it had been opened just now and
//! given the same edits, so [`changed`] finds those edits and nothing else.

mod list;
#[cfg(test)]
mod tests;

use leptos::prelude::*;
pub use list::{List, ORIGIN};
use usher_domain::input::Checks;
use usher_domain::{Fault, Lang, Refusal, secret};

use super::draft::number;
use super::widgets::all;
use crate::page::{Reply, Visit, redirect, with_query};
use crate::ui::action::done;
use crate::ui::{self, Form, Html, ToHtml, Tone};

/// Before a field's name, this names the digest of what the field showed when the page was made.
const WAS: &str = "was.";
/// In the address of the page after a save, the fields that were changed elsewhere.
const MEANWHILE: &str = "meanwhile";
/// So that the address stays short.
const MARKED_FIELDS: usize = 40;
const QUOTED_CHARS: usize = 200;

/// What is stored now, spelled as the form's fields show it. An unticked checkbox is empty.
pub struct Stored {
    fields: Vec<(&'static str, String)>,
    lists: Vec<(List, Vec<Vec<String>>)>,
}

pub struct Merged {
    pub form: Form,
    findings: Findings,
}

#[derive(Default)]
struct Findings {
    /// Whether the sender changed anything.
    is_edited: bool,
    /// The fields and lists that were changed elsewhere only.
    theirs: Vec<String>,
    /// The fields that both changed, to different values.
    clashes: Vec<(String, Fault)>,
}

impl Stored {
    pub fn new(fields: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        Self { fields: fields.into_iter().collect(), lists: Vec::new() }
    }

    /// Each row has a value for each of the list's cells.
    pub fn with_list(mut self, list: List, rows: Vec<Vec<String>>) -> Self {
        self.lists.push((list, rows));
        self
    }

    /// The form as it opens. After a save, it points out what had been changed elsewhere.
    pub fn open(&self, visit: &Visit) -> Form {
        let theirs = if visit.is_post() { String::new() } else { visit.asked(MEANWHILE) };
        self.form(visit.lang).marking(theirs.split_terminator(',').map(str::to_owned))
    }

    fn form(&self, lang: Lang) -> Form {
        let filled = self.fields.iter().filter(|(_, value)| !value.is_empty());
        let fields = filled.map(|(name, value)| (name.to_string(), value.clone()));
        let cells = self.lists.iter().flat_map(|(list, rows)| list.stored_fields(rows));
        Form::new(lang).and(fields).and(cells).and(self.memory())
    }

    fn memory(&self) -> Vec<(String, String)> {
        let fields = self.fields.iter().map(|(name, value)| ([WAS, name].concat(), digest(value)));
        fields.chain(self.lists.iter().map(|(list, rows)| list.memory(rows))).collect()
    }

    /// `typed` has had its lists tidied.
    pub fn merge(&self, typed: &Form, lang: Lang) -> Merged {
        let (mut findings, mut merged) = (Findings::default(), self.memory());
        for &(name, ref stored) in &self.fields {
            let shown = typed.all(&[WAS, name].concat()).next().map(str::to_owned);
            let value = match (&shown, typed.has(name)) {
                (Some(shown), _) => findings.pick(name, Some(shown), typed.text(name), stored),
                (None, true) => typed.text(name),
                // The page did not have this field.
                (None, false) => stored,
            };
            // A checkbox is ticked by being there, but an emptied field is there to take its fault.
            if !value.is_empty() || typed.has(name) && typed.text(name).is_empty() {
                merged.push((name.to_owned(), value.to_owned()));
            }
        }
        for (list, rows) in &self.lists {
            merged.extend(list.merge(typed, rows, &mut findings));
        }
        let others = typed.pairs().filter(|(name, _)| !self.has(name.strip_prefix(WAS).unwrap_or(name)));
        let others = others.map(|(name, value)| (name.to_owned(), value.to_owned()));
        Merged { form: Form::new(lang).and(others).and(merged).marking(findings.theirs.clone()), findings }
    }

    fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(field, _)| *field == name) || self.lists.iter().any(|(list, _)| list.has(name))
    }
}

impl Findings {
    /// The value that a field gets. `shown` is the digest of what it showed, if it showed anything.
    fn pick<'a>(&mut self, name: &str, shown: Option<&str>, typed: &'a str, stored: &'a str) -> &'a str {
        let (typed_digest, stored_digest) = (digest(typed), digest(stored));
        let is_edited = shown != Some(&typed_digest);
        self.is_edited |= is_edited;
        if typed_digest == stored_digest || shown == Some(&stored_digest) {
            return typed;
        }
        if is_edited {
            self.clashes.push((name.to_owned(), clash(stored)));
            return typed;
        }
        self.theirs.push(name.to_owned());
        stored
    }
}

fn clash(stored: &str) -> Fault {
    if stored.is_empty() {
        return Fault::new("그사이 다른 곳에서 이 칸을 비웠습니다.", "Meanwhile this was emptied elsewhere.");
    }
    let more = if stored.chars().count() > QUOTED_CHARS { "…" } else { "" };
    let quoted = stored.chars().take(QUOTED_CHARS).collect::<String>() + more;
    Fault::new(
        format!("그사이 다른 곳에서 바꾼 값: “{quoted}”"),
        format!("Meanwhile this was changed elsewhere, to “{quoted}”."),
    )
}

impl Merged {
    /// Refuses a form whose edits would replace a colleague's. Its sender has then been told, and may send it again.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.findings.clashes.is_empty() {
            return Ok(());
        }
        let advice = Fault::new(
            "아직 저장하지 않았습니다. 고친 항목을 그사이 다른 곳에서도 바꿨습니다. 표시된 항목을 확인하고 다시 보내면 지금 입력된 값으로 저장합니다.",
            "Not saved yet. Something that you changed was also changed elsewhere meanwhile. Check the marked fields: sending the form again saves them as they are here.",
        );
        let mut refusal = advice.at("form");
        refusal.faults.extend(self.findings.clashes.iter().cloned());
        Err(refusal)
    }

    /// After the save, goes on to `next`. If something was changed elsewhere, it goes back to the form to show that.
    pub fn saved(&self, form_path: &str, next: &str) -> Reply {
        let Findings { is_edited, theirs, .. } = &self.findings;
        if theirs.is_empty() {
            return done(next, "saved");
        }
        let theirs = theirs[..theirs.len().min(MARKED_FIELDS)].join(",");
        let outcome = if *is_edited { "saved" } else { UNCHANGED };
        redirect(with_query(form_path, &[("done", outcome), (MEANWHILE, &theirs)]))
    }
}

/// What `?done=` says when a form came back as it was shown, though something else is stored by now. Its sender may
/// have typed the old value on purpose.
pub const UNCHANGED: &str = "unchanged";

/// A form with the hidden fields that [`Stored`] gave it, if any. After Back a browser would fill it with what was
/// typed before saving, which would then count as changed again.
pub fn post_remembering(form: &Form, parts: impl IntoIterator<Item = Html>) -> Html {
    let hidden = |(name, value): (&str, &str)| view! { <input type="hidden" name=name value=value /> }.html();
    let is_memory = |name: &str| name.starts_with(WAS) || name.rsplit('.').next() == Some(ORIGIN);
    let memory: Vec<_> = form.pairs().filter(|(name, _)| is_memory(name)).map(hidden).collect();
    let refill = (!memory.is_empty()).then_some("off");
    let news = form.has_marks().then(|| {
        let news = form.lang().pick(
            "이 양식을 열어 둔 사이 다른 곳에서 바꾼 내용이 있습니다. 그 내용은 그대로 두었고, 아래에 표시했습니다.",
            "Something was changed elsewhere while this form was open. That change is kept, and marked below.",
        );
        ui::notice(Tone::Warn, news)
    });
    view! { <form method="post" class="stack" autocomplete=refill>{memory} {news} {all(parts)}</form> }.html()
}

/// The field's text, unless it is what the form remembers. So a time that its field cannot show exactly stays as it is.
pub fn changed(form: &Form, name: &str) -> Option<String> {
    let text = form.text(name);
    (form.text(&[WAS, name].concat()) != digest(text)).then(|| text.to_owned())
}

pub fn changed_number(form: &Form, name: &str, checks: &mut Checks) -> Option<i64> {
    changed(form, name).map(|_| number(form, name, checks))
}

/// Browsers send each line break as CR LF.
fn digest(text: &str) -> String {
    secret::digest(text.replace("\r\n", "\n").replace('\r', "\n"))[..16].to_owned()
}
