//! A form control with its label, its hint, its fault and what was typed into it.

use leptos::prelude::*;

use super::{Form, Html, ToHtml};

/// Made by [`Form::field`], and finished by the method that names its control.
#[must_use]
pub struct Field<'a> {
    form: &'a Form,
    name: &'a str,
    label: &'a str,
    hint: Option<&'a str>,
    autocomplete: Option<&'a str>,
    /// A pattern for the browser to check, and what it says when the text does not match.
    shape: Option<(&'a str, &'a str)>,
    required: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(form: &'a Form, name: &'a str, label: &'a str) -> Self {
        Self { form, name, label, hint: None, autocomplete: None, shape: None, required: false }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn autocomplete(self, kind: &'a str) -> Self {
        Self { autocomplete: Some(kind), ..self }
    }

    pub fn shaped(self, pattern: &'a str, advice: &'a str) -> Self {
        Self { shape: Some((pattern, advice)), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn text(self) -> Html {
        self.input("text")
    }

    /// A text box, since `type="number"` rejects `10,000`.
    pub fn number(self) -> Html {
        self.input_with("text", Some("numeric"))
    }

    /// A text box, since `type="email"` rejects a pasted address for marks that nobody can see.
    pub fn email(self) -> Html {
        self.input_with("text", Some("email"))
    }

    /// An `<input>` of any type. A password is never sent back.
    pub fn input(self, kind: &str) -> Html {
        self.input_with(kind, None)
    }

    fn input_with(self, kind: &str, mode: Option<&str>) -> Html {
        let value = (!matches!(kind, "password" | "file")).then(|| self.form.text(self.name));
        // Browsers count steps from the first value, so with the usual step a time with seconds could never lose them.
        let has_seconds = kind == "datetime-local" && value.is_some_and(|time| time.matches(':').count() > 1);
        self.labelled(
            view! {
                <input
                    type=kind
                    id=self.name
                    name=self.name
                    value=value
                    inputmode=mode
                    autocapitalize=(mode == Some("email")).then_some("none")
                    spellcheck=(mode == Some("email")).then_some("false")
                    step=has_seconds.then_some("1")
                    autocomplete=self.autocomplete
                    pattern=self.shape.map(|(pattern, _)| pattern)
                    title=self.shape.map(|(_, advice)| advice)
                    required=self.required
                    autofocus=self.wants_focus()
                    aria-invalid=self.fault().map(|_| "true")
                    aria-describedby=self.described_by()
                />
            }
            .html(),
        )
    }

    /// The only way to render a `<textarea>`: Leptos does not escape one's children.
    pub fn textarea(self, rows: u32) -> Html {
        // Browsers drop a line break that follows the opening tag, so the text's own first one needs another before it.
        let escaped = format!("\n{}", self.form.text(self.name)).to_html();
        self.labelled(
            view! {
                <textarea
                    id=self.name
                    name=self.name
                    rows=rows
                    required=self.required
                    autofocus=self.wants_focus()
                    aria-invalid=self.fault().map(|_| "true")
                    aria-describedby=self.described_by()
                    inner_html=escaped
                ></textarea>
            }
            .html(),
        )
    }

    /// `options` are values with their labels.
    pub fn select(self, options: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> Html {
        let options: Vec<_> =
            options.into_iter().map(|(value, label)| (value.to_string(), label.to_string())).collect();
        let chosen = self.form.text(self.name);
        let options = options.iter().map(|(value, label)| {
            view! { <option value=value.as_str() selected=value == chosen>{label.as_str()}</option> }
        });
        self.labelled(
            view! {
                <select
                    id=self.name
                    name=self.name
                    autofocus=self.wants_focus()
                    aria-invalid=self.fault().map(|_| "true")
                    aria-describedby=self.described_by()
                >
                    {options.collect::<Vec<_>>()}
                </select>
            }
            .html(),
        )
    }

    pub fn checkbox(self) -> Html {
        view! {
            <div class="field">
                <label class="check">
                    <input
                        type="checkbox"
                        id=self.name
                        name=self.name
                        checked=self.form.has(self.name)
                        required=self.required
                        autofocus=self.wants_focus()
                        aria-describedby=self.described_by()
                    />
                    {self.label}
                </label>
                {self.notes()}
            </div>
        }
        .html()
    }

    fn labelled(&self, control: Html) -> Html {
        view! { <div class="field"><label for=self.name>{self.label}</label> {control} {self.notes()}</div> }.html()
    }

    fn notes(&self) -> Option<Html> {
        let faults: Vec<_> = self.faults().map(|fault| view! { <p class="field-error">{fault}</p> }).collect();
        let mark = self.form.is_marked(self.name).then(|| {
            let note = self.form.lang().pick("그사이 다른 곳에서 바꾼 값입니다.", "Changed elsewhere meanwhile.");
            view! { <p class="field-mark">{note}</p> }
        });
        let hint = self.hint.map(|hint| view! { <p class="hint">{hint}</p> });
        self.described_by().map(|id| view! { <div id=id>{faults} {mark} {hint}</div> }.html())
    }

    fn described_by(&self) -> Option<String> {
        let has_notes = self.hint.is_some() || self.fault().is_some() || self.form.is_marked(self.name);
        has_notes.then(|| format!("{}-notes", self.name))
    }

    fn fault(&self) -> Option<&str> {
        self.faults().next()
    }

    fn faults(&self) -> impl Iterator<Item = &str> {
        let all = self.form.refusal().into_iter().flat_map(|refusal| &refusal.faults);
        all.filter(|(field, _)| field == self.name).map(|(_, fault)| fault.message(self.form.lang()))
    }

    /// Browsers focus the first field on the page that asks, which need not have the refusal's first fault.
    fn wants_focus(&self) -> bool {
        self.fault().is_some()
    }
}

#[cfg(test)]
mod tests {
    use usher_domain::{Fault, Lang};

    use super::*;

    #[test]
    fn markup_in_a_textarea_stays_text() {
        let form = Form::new(Lang::English).with("about", "\n</textarea><script>alert(1)</script>&amp;");
        let html = form.field("about", "About").textarea(3).to_html();
        assert!(
            html.contains(">\n\n&lt;/textarea&gt;&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;</textarea>"),
            "{html}"
        );
    }

    #[test]
    fn every_kind_of_control_asks_for_the_focus_when_it_has_a_fault() {
        let form = Form::new(Lang::English).refused(Fault::required().at("a")).ok().unwrap();
        for (name, has_fault) in [("a", true), ("b", false)] {
            let field = || form.field(name, "");
            for control in [field().text(), field().textarea(1), field().select([(1, 1)]), field().checkbox()] {
                assert_eq!(control.to_html().contains("autofocus"), has_fault);
            }
        }
    }

    #[test]
    fn a_refused_field_keeps_its_text_and_shows_its_fault() {
        let form = Form::new(Lang::English).with("name", "\"><b>").with("password", "hunter2hunter2");
        let form = form.refused(Fault::required().at("name")).ok().unwrap();
        let name = form.field("name", "Name").text().to_html();
        assert!(name.contains(r#"value="&quot;&gt;&lt;b&gt;""#) && name.contains("This is required."), "{name}");
        let password = form.field("password", "Password").input("password").to_html();
        assert!(!password.contains("hunter2") && !password.contains("aria-invalid"), "{password}");
    }
}
