//! Whole names, from a sheet that may have their parts in columns of their own.

/// "성" heads a column of sexes as well as one of family names.
const SEXES: [&str; 14] =
    ["남", "여", "남자", "여자", "남성", "여성", "m", "f", "male", "female", "1", "2", "기타", "미상"];

/// One row's cells. A name that is not split is all in `given`.
pub(super) struct Parts {
    pub given: String,
    pub middle: String,
    pub family: String,
}

/// A "Name" beside a part of the name may be the other part, or the whole.
pub(super) fn whole_names(rows: &[Parts]) -> Vec<String> {
    let has_no_family = is_of_sexes(rows);
    // A short name cannot tell: 이 and 이슬 are 이이슬. A whole one has three letters, in most rows.
    let split = || rows.iter().filter(|row| is_east_asian(&row.given) && is_east_asian(&row.family));
    let in_most = |test: fn(&&Parts) -> bool| split().filter(test).count() * 2 > split().count();
    let given_is_whole = in_most(|row| row.given.starts_with(&row.family)) && in_most(|row| is_long(&row.given));
    let family_is_whole = in_most(|row| row.given != row.family && row.family.ends_with(&row.given));
    let whole = |Parts { given, middle, family }: &Parts| match is_east_asian(given) && is_east_asian(family) {
        _ if has_no_family => format!("{given} {middle}"),
        true if given_is_whole => given.clone(),
        true if family_is_whole => family.clone(),
        true => format!("{family}{given} {middle}"),
        false if has_words(given, family) => given.clone(),
        false if has_words(family, given) => family.clone(),
        false => format!("{given} {middle} {family}"),
    };
    // A name may have been wrapped in its cell, or pasted with no-break spaces.
    rows.iter().map(|row| whole(row).split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Most cells decide, as a few are always filled in some other way. 남 and 여 are family names too, beside a given name alone.
fn is_of_sexes(rows: &[Parts]) -> bool {
    let filled = || rows.iter().filter(|row| !row.family.is_empty());
    let sexes = || filled().filter(|row| SEXES.contains(&row.family.to_lowercase().as_str()));
    let could_be_split =
        |row: &Parts| ["남", "여"].contains(&&*row.family) && is_east_asian(&row.given) && !is_long(&row.given);
    filled().count() == 0 || (sexes().count() * 2 >= filled().count() && !sexes().all(could_be_split))
}

/// Longer than nearly every Korean given name.
fn is_long(name: &str) -> bool {
    name.chars().count() > 2
}

/// Whether `part` is some of the words of `whole`, in any letter case.
fn has_words(whole: &str, part: &str) -> bool {
    let [whole, part] = [whole, part].map(|name| format!(" {} ", name.to_lowercase().replace(',', " ")));
    whole != part && whole.contains(&part)
}

pub(super) fn is_hangul(letter: char) -> bool {
    matches!(letter, '가'..='힣')
}

/// In Hangul, kana and Chinese characters the family name comes first, with no space after it.
fn is_east_asian(name: &str) -> bool {
    name.starts_with(|letter| is_hangul(letter) || matches!(letter, '\u{3040}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'))
}
