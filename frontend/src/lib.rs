//! The WASM entry point. `static/boot.js` calls it, then wakes each island of the page.
#![cfg(target_arch = "wasm32")]

// Linking the app exports its islands.
use usher_app as _;

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
