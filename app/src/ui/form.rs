//! What a person typed into a form, and what was wrong with it.

use axum::extract::{FromRequest, Request};
use axum::response::{IntoResponse, Response};
use leptos::prelude::*;
use usher_domain::{Lang, Refusal};

use super::{Field, Html, ToHtml, Tone, belongs_in_form, notice, retry_key, whole_number};
use crate::page::Failure;
use crate::request;

/// A field is named as the engine names it in a refusal, such as `dates[0].venue`, so each fault finds its field.
///
/// As an extractor it reads the body of a post, or the query of a GET.
#[derive(Debug, Clone)]
pub struct Form {
    lang: Lang,
    values: Vec<(String, String)>,
    refusal: Option<Refusal>,
    /// The fields that were changed elsewhere while the form was open.
    marked: Vec<String>,
}

impl Form {
    pub fn new(lang: Lang) -> Self {
        Self { lang, values: Vec::new(), refusal: None, marked: Vec::new() }
    }

    /// Fills a field in, as for a form that corrects something.
    pub fn with(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        let name = name.into();
        self.values.retain(|(other, _)| *other != name);
        self.values.push((name, value.to_string()));
        self
    }

    /// Adds fields after those that it has.
    pub fn and(mut self, fields: impl IntoIterator<Item = (String, String)>) -> Self {
        self.values.extend(fields);
        self
    }

    /// Points these fields out as changed elsewhere.
    pub fn marking(mut self, fields: impl IntoIterator<Item = String>) -> Self {
        self.marked.extend(fields);
        self
    }

    pub fn is_marked(&self, name: &str) -> bool {
        self.marked.iter().any(|marked| marked == name)
    }

    pub fn has_marks(&self) -> bool {
        !self.marked.is_empty()
    }

    pub fn lang(&self) -> Lang {
        self.lang
    }

    /// The form to show again. A refusal that no correction can mend is passed on.
    pub fn refused(self, refusal: Refusal) -> Result<Self, Failure> {
        if belongs_in_form(&refusal) { Ok(Self { refusal: Some(refusal), ..self }) } else { Err(refusal.into()) }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.pairs().filter(move |(other, _)| *other == name).map(|(_, value)| value)
    }

    /// Whether the field was sent, which for a checkbox means that it was ticked.
    pub fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    /// Empty when the field is missing.
    pub fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Result<i64, Refusal> {
        whole_number(self.text(name)).map_err(|fault| fault.at(name))
    }

    pub fn field<'a>(&'a self, name: &'a str, label: &'a str) -> Field<'a> {
        Field::new(self, name, label)
    }

    pub fn hidden(&self, name: &str) -> Html {
        view! { <input type="hidden" name=name value=self.text(name) /> }.html()
    }

    /// The hidden `key` field for [`crate::page::Visit::once`].
    pub fn key(&self) -> Html {
        view! { <input type="hidden" name="key" value=retry_key() /> }.html()
    }

    /// Goes at the top of the form: says that it was refused, and whatever no field can say.
    pub fn summary(&self) -> Option<Html> {
        let (refusal, lang) = (self.refusal.as_ref()?, self.lang);
        let loose = refusal.faults.iter().filter(|(field, _)| !self.has(field)).map(|(_, fault)| fault.message(lang));
        let text = match loose.collect::<Vec<_>>().join(" ") {
            _ if refusal.faults.is_empty() => refusal.message(lang).to_owned(),
            loose if loose.is_empty() => {
                lang.pick("표시된 항목을 확인해 주세요.", "Please check the marked fields.").to_owned()
            }
            loose => loose,
        };
        Some(notice(Tone::Bad, &text))
    }
}

impl<S: Send + Sync> FromRequest<S> for Form {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let lang = request::language(request.headers());
        let axum::Form(values) = axum::Form::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        Ok(Self { values, ..Self::new(lang) })
    }
}
