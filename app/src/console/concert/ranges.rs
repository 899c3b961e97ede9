//! Lists of numbers as people type and read them: `1-10, 15`.

use std::collections::BTreeSet;

use usher_domain::{Fault, input};

const DASHES: [char; 6] = ['-', '~', '–', '—', '～', '－'];

/// The numbers from 1 to `most` that `typed` names, in order and each once.
pub fn read(typed: &str, most: u32) -> Result<BTreeSet<u32>, Fault> {
    refuse_grouped_digits(typed, most)?;
    let joined = typed.split(DASHES).map(str::trim).collect::<Vec<_>>().join("-");
    let mut spans = Vec::new();
    for item in joined.split(|c: char| c.is_whitespace() || ",;，、".contains(c)).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last) = (number(first, most)?, number(last, most)?);
        spans.push((first.min(last), first.max(last)));
    }
    // In order, each span adds only what lies past the one before, so repeats cost nothing.
    spans.sort_unstable();
    let mut numbers = BTreeSet::new();
    for (first, last) in spans {
        numbers.extend(first.max(numbers.last().map_or(1, |highest| highest + 1))..=last);
    }
    Ok(numbers)
}

fn number(typed: &str, most: u32) -> Result<u32, Fault> {
    let number = crate::ui::whole_number(typed.trim_end_matches(['번', '열'])).or(Err(Fault::new(
        "1-10, 15처럼 번호나 범위로 입력해 주세요.",
        "Use numbers and ranges, such as 1-10, 15.",
    )))?;
    input::within(number, 1..=most.into())
}

/// `1,200` could be one seat or two.
fn refuse_grouped_digits(typed: &str, most: u32) -> Result<(), Fault> {
    let parts: Vec<&str> = typed.split(',').collect();
    let is_ambiguous = |pair: &[&str]| {
        let not_digit = |c: char| !c.is_ascii_digit();
        let (left, right) = (pair[0].rsplit(not_digit).next()?, pair[1].split(not_digit).next()?);
        Some(!left.is_empty() && right.len() == 3 && [left, right].concat().parse::<u32>().ok()? <= most)
    };
    if parts.windows(2).any(|pair| is_ambiguous(pair) == Some(true)) {
        return Err(Fault::new(
            "1,200은 한 좌석인지 두 좌석인지 알 수 없습니다. 1200 또는 1, 200처럼 입력해 주세요.",
            "1,200 could be one seat or two. Write 1200, or 1, 200.",
        ));
    }
    Ok(())
}

/// The first and last of each run of consecutive numbers.
pub fn runs(numbers: impl IntoIterator<Item = u32>) -> Vec<(u32, u32)> {
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for number in numbers {
        match runs.last_mut() {
            Some((_, last)) if *last + 1 == number => *last = number,
            _ => runs.push((number, number)),
        }
    }
    runs
}

pub fn write(numbers: impl IntoIterator<Item = u32>) -> String {
    let run = |(first, last): (u32, u32)| if first == last { first.to_string() } else { format!("{first}–{last}") };
    runs(numbers).into_iter().map(run).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_names_the_same_seats() {
        for typed in ["1-3, 7", "1,2,3,7", "1 ~ 3; 7", "7 3–1", "1~3번, 7번", "１－３，７", "1-2\r\n2-3\r\n7,"]
        {
            assert_eq!(read(typed, 50).map(write), Ok("1–3, 7".to_owned()), "{typed}");
        }
    }

    #[test]
    fn what_is_unclear_or_outside_the_hall_is_refused() {
        for typed in ["0", "2001", "1-", "-3", "1-2-3", "A1", "1.5", "1,200", "900-1,100", "1-99999999999999999999"] {
            assert!(read(typed, 2000).is_err(), "{typed}");
        }
        assert_eq!(read("101,102", 2000).map(write), Ok("101–102".to_owned()));
    }

    #[test]
    fn what_is_written_reads_back() {
        for bits in 0..1024_u32 {
            let numbers: BTreeSet<u32> = (0..10).filter(|bit| bits >> bit & 1 == 1).map(|bit| 995 + bit).collect();
            assert_eq!(read(&write(numbers.clone()), 2000), Ok(numbers));
        }
    }
}
