//! What a roster may hold, but usually holds by a slip.

use std::collections::{BTreeMap, HashMap};

use usher_domain::{Fault, Lang};

use super::Record;

/// Each kind of doubt once, with its first row.
pub fn doubts(records: &[Record]) -> Option<Fault> {
    let all = [short_numbers(records), shared_address(records), short_address(records)];
    let say = |lang| all.iter().flatten().map(|doubt| doubt.message(lang)).collect::<Vec<_>>().join(" ");
    all.iter().any(Option::is_some).then(|| Fault::new(say(Lang::Korean), say(Lang::English)))
}

/// Employee numbers that are shorter than the rest, as if Excel had dropped their leading zeros.
fn short_numbers(records: &[Record]) -> Option<Fault> {
    let numeric = || records.iter().filter(|record| record.number.bytes().all(|byte| byte.is_ascii_digit()));
    let mut by_length = BTreeMap::new();
    for record in numeric() {
        // A length at which zeros survived is a numbering scheme of its own.
        *by_length.entry(record.number.len()).or_insert(false) |= record.number.starts_with('0');
    }
    let full_length = *by_length.keys().next_back()?;
    let mut short = numeric().filter(|record| record.number.len() < full_length && !by_length[&record.number.len()]);
    let (Record { row, number, .. }, count) = (short.next()?, 1 + short.count());
    Some(Fault::new(
        format!(
            "{full_length}자리보다 짧은 사번이 {count}개 있습니다({row}행의 {number}). Excel이 앞자리 0을 지웠을 수 \
             있습니다. {number:0>full_length$}처럼 0이 있어야 한다면 열 서식을 텍스트로 바꾸어 다시 저장해 주세요."
        ),
        format!(
            "Employee numbers shorter than {full_length} digits: {count}, such as {number} in row {row}. Excel may \
             have dropped leading zeros. If it should be {number:0>full_length$}, format the column as text and \
             save the file again."
        ),
    ))
}

fn shared_address(records: &[Record]) -> Option<Fault> {
    let mut rows = HashMap::with_capacity(records.len());
    let repeat = |record: &Record| Some((rows.insert(record.email.to_lowercase(), record.row)?, record.row));
    let (first, second) = records.iter().find_map(repeat)?;
    Some(Fault::new(
        format!("{first}행과 {second}행의 이메일이 같습니다. 한 주소로는 한 사람만 가입할 수 있습니다."),
        format!("Rows {first} and {second} have the same address, under which only one of them can join."),
    ))
}

fn short_address(records: &[Record]) -> Option<Fault> {
    let is_short = |record: &&Record| record.email.split_once('@').is_some_and(|(_, host)| !host.contains('.'));
    let Record { row, email, .. } = records.iter().find(is_short)?;
    Some(Fault::new(
        format!("{row}행의 이메일({email})은 끝이 잘린 것 같습니다."),
        format!("The address in row {row}, {email}, seems to be cut short."),
    ))
}
