//! Numbers, money and spans of time as people read them, on the server and in the browser alike.

use usher_domain::Lang;
pub use usher_domain::wording::{grouped, seat, won};

/// As [`won`], with a word for nothing.
pub fn price(amount: i64, lang: Lang) -> String {
    if amount == 0 { lang.pick("무료", "Free").to_owned() } else { won(amount, lang) }
}

/// `3석`, `1 seat` or `3 seats`.
pub fn seats(count: u32, lang: Lang) -> String {
    grouped(count) + lang.pick("석", if count == 1 { " seat" } else { " seats" })
}

/// `3석 남음`, `3 seats left`, or that none is.
pub fn seats_left(count: u32, lang: Lang) -> String {
    match count {
        0 => lang.pick("남은 좌석 없음", "No seats left").to_owned(),
        _ => seats(count, lang) + lang.pick(" 남음", " left"),
    }
}

/// A countdown: `4:05`, `1:04:05`, or days and hours when it is that far off.
pub fn countdown(seconds: u32, lang: Lang) -> String {
    let (days, hours, minutes, seconds) = (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    match (days, hours) {
        (0, 0) => format!("{minutes}:{seconds:02}"),
        (0, _) => format!("{hours}:{minutes:02}:{seconds:02}"),
        _ => format!("{days}{} {hours}{}", lang.pick("일", " d"), lang.pick("시간", " h")),
    }
}

/// An estimate, no more exact than an estimate can be.
pub fn rough_wait(seconds: u32, lang: Lang) -> String {
    let minutes = seconds.saturating_add(30) / 60;
    let (about, hour, minute) = lang.pick(("약", "시간", "분"), ("About", " h", " min"));
    match (minutes / 60, minutes % 60) {
        _ if seconds < 60 => lang.pick("1분 미만", "Under a minute").to_owned(),
        (0, minutes) => format!("{about} {minutes}{minute}"),
        (hours, 0) => format!("{about} {hours}{hour}"),
        (hours, minutes) => format!("{about} {hours}{hour} {minutes}{minute}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, -100, -100_000, 1_234_567].map(grouped),
            ["0", "999", "1,000", "-100", "-100,000", "1,234,567"]
        );
        assert_eq!(won(-50_000, Lang::English), "−₩50,000");
        assert_eq!(won(50_000, Lang::Korean), "50,000원");
    }

    #[test]
    fn a_countdown_shows_the_units_that_matter() {
        let shown = [0, 300, 3661, 90_000].map(|seconds| countdown(seconds, Lang::English));
        assert_eq!(shown, ["0:00", "5:00", "1:01:01", "1 d 1 h"]);
    }

    #[test]
    fn an_estimate_is_rounded_to_minutes() {
        let shown = [59, 89, 3590, 3900].map(|seconds| rough_wait(seconds, Lang::English));
        assert_eq!(shown, ["Under a minute", "About 1 min", "About 1 h", "About 1 h 5 min"]);
    }
}
