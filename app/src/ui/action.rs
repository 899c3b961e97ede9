//! Buttons that post to the page they are on. The field `do` says which was pressed.

use leptos::prelude::*;

use super::{Html, ToHtml};
use crate::page::{Reply, redirect, with_query};

/// A form's own button. `style` is a kind of `.button`, such as `primary`.
pub fn submit(action: &str, label: &str, style: &str) -> Html {
    view! { <button class=["button ", style].concat() name="do" value=action>{label}</button> }.html()
}

/// A button that is a whole form, with these hidden fields.
pub fn act(action: &str, fields: &[(&str, &str)], label: &str, style: &str) -> Html {
    let fields: Vec<_> =
        fields.iter().map(|&(name, value)| view! { <input type="hidden" name=name value=value /> }).collect();
    view! { <form method="post">{fields} {submit(action, label, style)}</form> }.html()
}

/// Keeps what cannot be undone one step away, behind a sentence on what it does.
pub fn confirm(label: &str, consequence: &str, form: Html) -> Html {
    view! {
        <details class="confirm">
            <summary class="button compact">{label}</summary>
            <div class="stack"><p>{consequence}</p> {form}</div>
        </details>
    }
    .html()
}

/// Goes to `path`, which then says that `what` was done.
pub fn done(path: &str, what: &str) -> Reply {
    redirect(with_query(path, &[("done", what)]))
}
