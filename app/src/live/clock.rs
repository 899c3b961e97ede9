//! Countdowns that run on the server's clock, whatever the device's says.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};
use usher_domain::Lang;

use super::browser::{self, IN_BROWSER, device_millis, nap};
use super::call::{Unanswered, in_time};
use crate::text;

/// A longer step between two ticks means that the device slept or its clock was set.
const JUMP_MILLIS: i64 = 3000;

/// An instant, and the server's time when the page was made, in milliseconds since the epoch.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Deadline {
    pub at: i64,
    pub now: i64,
}

impl Deadline {
    #[cfg(feature = "ssr")]
    pub fn ahead(at: usher_domain::Timestamp, now: usher_domain::Instant) -> Option<Self> {
        Some(Self { at: at.timestamp_millis(), now: now.0 }).filter(|deadline| deadline.now < deadline.at)
    }

    pub fn seconds_left(self) -> u32 {
        u32::try_from((self.at - self.now + 999).max(0) / 1000).unwrap_or(u32::MAX)
    }

    /// The seconds left, kept running in the browser.
    pub fn run(self) -> RwSignal<u32> {
        self.run_to(StoredValue::new(self.at))
    }

    /// As [`Deadline::run`], for an instant that may move.
    pub fn run_to(self, at: StoredValue<i64>) -> RwSignal<u32> {
        let seconds = RwSignal::new(self.seconds_left());
        if IN_BROWSER {
            let offset = StoredValue::new(self.now - device_millis());
            browser::spawn(track_offset(offset));
            browser::spawn(async move {
                loop {
                    nap(0).await;
                    let left = Self { now: device_millis() + offset.get_value(), at: at.get_value() }.seconds_left();
                    if left != seconds.get_untracked() {
                        seconds.set(left);
                    }
                }
            });
        }
        seconds
    }
}

/// Asks for the time at the start, since the page may be old by now, and again after each jump.
async fn track_offset(offset: StoredValue<i64>) {
    loop {
        let Ok(now) = in_time(server_time()).await else {
            nap(5000).await;
            continue;
        };
        let mut last = device_millis();
        offset.set_value(now - last);
        while (device_millis() - last).abs() < JUMP_MILLIS {
            last = device_millis();
            nap(0).await;
        }
    }
}

#[server(prefix = "/live", endpoint = "time", input = Json)]
pub async fn server_time() -> Result<i64, Unanswered> {
    Ok(crate::page::Visit::of_call()?.engine.now().0)
}

/// Counts down and then goes, on which a page's style may show what has opened. It asks the server for
/// no new page, so a crowd that watches the same countdown does not reload in the same second.
#[island]
pub fn Countdown(lang: Lang, deadline: Deadline, label: String) -> impl IntoView {
    let seconds = deadline.run();
    move || (seconds.get() > 0).then(|| timer(label.clone(), seconds.get(), "timer", lang))
}

pub fn timer(label: String, seconds: u32, class: &'static str, lang: Lang) -> impl IntoView {
    view! {
        <p class=class role="timer">
            <span>{label}</span>
            <strong>{text::countdown(seconds, lang)}</strong>
        </p>
    }
}
