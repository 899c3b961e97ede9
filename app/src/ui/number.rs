//! Whole numbers as people type them.

use usher_domain::Fault;
use usher_domain::input::half_width;

/// Reads `10000`, `10,000`, `10 000`, `₩10,000`, `10,000원`, `1만`, `10000명` or `１００００`.
///
/// A separator that does not stand between groups of three, or a point, could mean a fraction, and is refused.
pub fn whole_number(typed: &str) -> Result<i64, Fault> {
    let typed: String = typed.trim().chars().map(half_width).collect::<String>().to_lowercase();
    if typed.is_empty() {
        return Err(Fault::required());
    }
    let bare =
        ["원", "won", "krw", "명", "석", "장", "초"].iter().find_map(|unit| typed.strip_suffix(unit)).unwrap_or(&typed);
    let bare = bare.trim_start_matches(['₩', '￦', '\\']).trim();
    let (digits, scale) = [('만', 10_000), ('천', 1000)]
        .into_iter()
        .find_map(|(word, scale)| Some((bare.strip_suffix(word)?.trim_end(), scale)))
        .unwrap_or((bare, 1));
    let groups: Vec<&str> = digits.split(|c: char| c == ',' || c.is_whitespace()).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    let number =
        groups.concat().parse::<i64>().ok().filter(|_| is_grouped).and_then(|number| number.checked_mul(scale));
    number.ok_or_else(|| {
        Fault::new("10,000처럼 소수점 없는 숫자로 입력해 주세요.", "Enter a whole number, such as 10,000.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_same_number() {
        for typed in [
            "10000",
            " 10,000 ",
            "10 000",
            "10\u{202F}000",
            "₩10,000",
            "10,000원",
            "10000 Won",
            "1만원",
            "10,000명",
            "１０，０００",
        ] {
            assert_eq!(whole_number(typed), Ok(10_000), "{typed}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for typed in ["", "10,5", "10.000", "1,00,000", "1e4", "ten", "5분", "원", "1만5천", "9223372036854775807만"]
        {
            assert!(whole_number(typed).is_err(), "{typed}");
        }
    }
}
