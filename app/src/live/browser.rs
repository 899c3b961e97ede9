//! What islands need from the browser: tasks, timers, focus, and whether a person is there.

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::{document, window, window_event_listener_untyped};
use leptos::web_sys::{HtmlElement, js_sys};
use wasm_bindgen::JsCast;

const TICK_MILLIS: u32 = 200;
const REFRESH_MILLIS: u32 = 2000;
/// How long after the last touch, key or scroll someone still counts as using the page.
const PRESENCE_MILLIS: i64 = 30_000;

pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Runs a task once the island is awake. The server, which renders an island once, drops it.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    if IN_BROWSER {
        leptos::task::spawn_local(task);
    }
}

/// The device's clock, which may be wrong: only differences mean anything.
pub fn device_millis() -> i64 {
    js_sys::Date::now() as i64
}

/// Waits in short steps, so that the wait ends as soon as a sleeping device wakes.
pub async fn nap(millis: u32) {
    let start = device_millis();
    loop {
        TimeoutFuture::new(TICK_MILLIS).await;
        if (device_millis() - start).abs() >= i64::from(millis) {
            return;
        }
    }
}

pub fn go(path: &str) {
    // It fails only for an address that does not parse, and the server wrote this one.
    _ = window().location().assign(path);
}

pub fn reload() {
    _ = window().location().reload();
}

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// Shows that a press is being worked on, which on a slow network nothing else would.
pub fn busy(is_busy: bool) {
    if let Some(main) = element::<HtmlElement>("main") {
        _ = main.set_attribute("aria-busy", if is_busy { "true" } else { "false" });
    }
}

pub fn is_busy() -> bool {
    element::<HtmlElement>("main").and_then(|main| main.get_attribute("aria-busy")).is_some_and(|busy| busy == "true")
}

/// Moves the focus once the pending updates are on the page.
pub async fn focus(id: &str) {
    TimeoutFuture::new(0).await;
    if let Some(element) = element::<HtmlElement>(id) {
        _ = element.focus();
    }
}

/// Paces refreshes so that a tab left open makes none, and its owner's turn can go to someone else.
pub struct Presence(Rc<Cell<i64>>);

impl Presence {
    pub fn watch() -> Self {
        let last_seen = Rc::new(Cell::new(device_millis()));
        for event in ["pointerdown", "pointermove", "keydown", "wheel", "focusin"] {
            let last_seen = last_seen.clone();
            window_event_listener_untyped(event, move |_| last_seen.set(device_millis()));
        }
        Self(last_seen)
    }

    /// Returns when a refresh is due and someone is there to see it.
    pub async fn next_refresh(&self) {
        nap(REFRESH_MILLIS).await;
        while document().hidden() || (device_millis() - self.0.get()).abs() > PRESENCE_MILLIS {
            nap(0).await;
        }
    }
}
