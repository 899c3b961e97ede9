//! A sign of life during a long step.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shows only on a terminal, and clears itself when dropped.
pub fn spinner(message: &'static str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")?;
    let spinner =
        ProgressBar::new_spinner().with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    Ok(spinner)
}
