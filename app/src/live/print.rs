//! A button for the browser's print dialogue, which is hard to find on a phone.

use leptos::prelude::*;
use usher_domain::Lang;

#[island]
pub fn PrintButton(lang: Lang) -> impl IntoView {
    view! {
        <button type="button" class="button when-live" on:click=|_| _ = window().print()>
            {lang.pick("인쇄", "Print")}
        </button>
    }
}
