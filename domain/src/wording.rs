//! Money, seats and names as people read them, in pages and letters alike.

use crate::Lang;

/// `1,234,567`.
pub fn grouped(number: impl Into<i64>) -> String {
    let number = number.into();
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0);
    let mut end = text.len();
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// `50,000원` or `₩50,000`.
pub fn won(amount: i64, lang: Lang) -> String {
    let sign = if amount < 0 { "−" } else { "" };
    [sign, lang.pick("", "₩"), &grouped(amount.saturating_abs()), lang.pick("원", "")].concat()
}

/// A seat as one looks for it in the hall: `3열 7번` or `Row 3, seat 7`.
pub fn seat(row: u32, seat: u32, lang: Lang) -> String {
    [lang.pick("", "Row "), &row.to_string(), lang.pick("열 ", ", seat "), &seat.to_string(), lang.pick("번", "")]
        .concat()
}

/// For a mail header or a calendar's property, where a line break would begin another.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
