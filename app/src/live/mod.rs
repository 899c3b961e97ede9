//! The islands and their server functions: with `text` and `paths`, all that is compiled to WASM.
//!
//! Every buyer downloads this, so the server sends finished texts and small numbers, and anything
//! that does not change while a page is open is left to the page.

pub mod browser;
pub mod call;
pub mod checkout;
pub mod choices;
pub mod clock;
pub mod fresh;
pub mod seat_map;
pub mod seat_picker;
pub mod waiting_room;

use leptos::prelude::*;

/// Where an island says what went wrong. It is hidden while there is nothing to say.
pub fn alert(problem: String) -> impl IntoView {
    let hidden = problem.is_empty();
    view! { <p class="notice bad" role="alert" hidden=hidden>{problem}</p> }
}

/// One line of a `<dl class="facts">`.
pub fn fact(name: &'static str, value: String, class: &'static str) -> impl IntoView {
    view! {
        <div class=class>
            <dt>{name}</dt>
            <dd>{value}</dd>
        </div>
    }
}
