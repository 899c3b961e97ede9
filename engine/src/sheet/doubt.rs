//! What a roster may hold, but usually holds by a slip.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use usher_domain::{Fault, input};

use super::name::is_hangul;
use super::{Record, Sheet};

/// Each kind of doubt once, with its first row.
pub fn doubts(sheet: &Sheet) -> Vec<Fault> {
    let of_records = [short_numbers, number_twice, shared_address, short_address].map(|doubt| doubt(&sheet.records));
    of_records.into_iter().chain([misread_names(sheet), hidden_rows(sheet)]).flatten().collect()
}

/// What is left of an employee number that a spreadsheet has taken for an amount.
pub fn without_zeros(number: &str) -> &str {
    number.trim_start_matches('0')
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

/// The first two rows that have one `key`.
fn first_pair<'a, K: Hash + Eq>(records: &'a [Record], key: impl Fn(&'a Record) -> Option<K>) -> Option<[u32; 2]> {
    let mut rows = HashMap::with_capacity(records.len());
    records.iter().find_map(|record| Some([rows.insert(key(record)?, record.row)?, record.row]))
}

fn number_twice(records: &[Record]) -> Option<Fault> {
    let [first, second] = first_pair(records, |record| Some(without_zeros(&record.number)))?;
    Some(Fault::new(
        format!("{first}행과 {second}행의 사번은 앞자리 0만 다릅니다."),
        format!("Rows {first} and {second} have the same number but for leading zeros."),
    ))
}

fn shared_address(records: &[Record]) -> Option<Fault> {
    let [first, second] = first_pair(records, |record| input::email(&record.email).ok())?;
    Some(Fault::new(
        format!("{first}행과 {second}행의 이메일이 같습니다. 한 주소로는 한 사람만 가입할 수 있습니다."),
        format!("Rows {first} and {second} have the same address, under which only one of them can join."),
    ))
}

fn short_address(records: &[Record]) -> Option<Fault> {
    let is_short = |record: &&Record| {
        input::email(&record.email)
            .is_ok_and(|email| email.split_once('@').is_some_and(|(_, host)| !host.contains('.')))
    };
    let Record { row, email, .. } = records.iter().find(is_short)?;
    Some(Fault::new(
        format!("{row}행의 이메일({email})은 끝이 잘린 것 같습니다."),
        format!("The address in row {row}, {email}, seems to be cut short."),
    ))
}

/// Under a guessed encoding, only plain ASCII and plain Hangul can be trusted: Mac Roman's ö reads as Hangul or as š.
fn misread_names(sheet: &Sheet) -> Option<Fault> {
    let is_plain = |word: &str| {
        // Namesakes are told apart as 김민수A and 김민수B.
        let name = word.strip_suffix(|last: char| last.is_ascii()).filter(|rest| rest.chars().count() > 1);
        word.is_ascii() || name.unwrap_or(word).chars().all(is_hangul)
    };
    let ends_a_word = |sign: char| sign.is_ascii() && !sign.is_ascii_alphabetic();
    let is_odd = |record: &&Record| sheet.encoding_is_guessed && !record.name.split(ends_a_word).all(is_plain);
    let mut odd = sheet.records.iter().filter(is_odd);
    let (Record { row, name, .. }, count) = (odd.next()?, 1 + odd.count());
    Some(Fault::new(
        format!(
            "글자가 깨졌을 수 있는 이름이 {count}개 있습니다({row}행의 ‘{name}’). 파일에 인코딩이 적혀 있지 않습니다. \
             이름이 다르다면 XLSX나 CSV UTF-8로 다시 저장해 주세요."
        ),
        format!(
            "Names whose letters may be misread: {count}, such as “{name}” in row {row}. The file does not state its \
             encoding. If that is not their name, save it again as XLSX or CSV UTF-8."
        ),
    ))
}

/// A filter that was left on hides people who do belong on the roster.
fn hidden_rows(sheet: &Sheet) -> Option<Fault> {
    let (row, count) = (sheet.hidden_rows.first()?, sheet.hidden_rows.len());
    Some(Fault::new(
        format!("숨겨진 행 {count}개({row}행부터)는 가져오지 않습니다. 필요한 행이라면 필터나 숨기기를 풀어 주세요."),
        format!("Hidden rows left out: {count}, the first being row {row}. If they belong on the roster, unhide them."),
    ))
}
