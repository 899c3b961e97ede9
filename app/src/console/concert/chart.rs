//! A figure over time, as an SVG step chart.

use std::fmt::Write;

use leptos::prelude::*;
use usher_domain::Instant;

use crate::ui::{Html, ToHtml};

const WIDTH: i64 = 300;
const HEIGHT: i64 = 100;

/// `points` are oldest first. Each value holds until the next, and the last until `until`.
pub fn steps(points: &[(Instant, i64)], span: (Instant, Instant), label: String) -> Html {
    let line = line(points, span);
    view! {
        <svg class="chart" viewBox=format!("0 -2 {WIDTH} {}", HEIGHT + 4) preserveAspectRatio="none" role="img" aria-label=label>
            <path class="area" d=format!("{line}V{HEIGHT}H0z")></path>
            <path class="line" d=line.as_str()></path>
        </svg>
    }
    .html()
}

fn line(points: &[(Instant, i64)], (from, until): (Instant, Instant)) -> String {
    let highest = points.iter().map(|&(_, value)| value).max().unwrap_or(0).max(1);
    let y = |value: i64| HEIGHT - (value.max(0) as f64 / highest as f64 * HEIGHT as f64).round() as i64;
    let mut height = y(points.first().map_or(0, |&(_, value)| value));
    let mut path = format!("M0 {height}");
    for &(at, value) in points {
        if y(value) != height {
            height = y(value);
            let x = (at.millis_since(from) * WIDTH / until.millis_since(from).max(1)).clamp(0, WIDTH);
            _ = write!(path, "H{x}V{height}");
        }
    }
    format!("{path}H{WIDTH}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_holds_until_the_next_and_the_highest_is_at_the_top() {
        let points = [(-50, 0), (100, 40), (150, 40), (200, 10)].map(|(at, value)| (Instant(at), value));
        assert_eq!(line(&points, (Instant(0), Instant(300))), "M0 100H100V0H200V75H300");
        assert_eq!(line(&[], (Instant(0), Instant(0))), "M0 100H300");
    }
}
