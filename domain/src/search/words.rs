//! The one spelling in which texts are indexed and typed words are looked up.

use std::collections::BTreeSet;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use crate::{Text, input};

/// These two bound what one person adds to the index. No real name or address reaches them.
const TERM_CHARS: usize = 100;
const TERMS_A_TEXT: usize = 32;

/// What was typed into a search. It matches each term that it begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    /// `None` if nothing is left to look for.
    pub fn new(typed: &str) -> Option<Self> {
        let address = input::email(typed).ok();
        let folded = fold(address.as_deref().unwrap_or(typed));
        let term = term(&folded[first_letter(&folded)..]);
        (!term.is_empty()).then_some(Self(term))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Every term that matches sorts from the words themselves up to this.
    pub fn end(&self) -> String {
        format!("{}{}", self.0, char::MAX)
    }

    /// What [`Terms::joined`] contains if one of its terms matches.
    pub fn in_joined(&self) -> String {
        format!(" {}", self.0)
    }
}

/// Some texts, each from the start of each of its words to its end: `annlee` and `lee` for Ann Lee.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms(pub(super) BTreeSet<Text>);

impl Terms {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut terms = BTreeSet::new();
        for folded in texts.into_iter().map(fold) {
            let later = (1..folded.len()).filter(|&at| starts_word(&folded[..at], &folded[at..]));
            let starts = std::iter::once(first_letter(&folded)).chain(later).take(TERMS_A_TEXT);
            terms.extend(starts.map(|at| term(&folded[at..])).filter(|term| !term.is_empty()).map(Text::from));
        }
        Self(terms)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Text> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each term after a space, which no term has.
    pub fn joined(&self) -> Text {
        self.iter().flat_map(|term| [" ", term]).collect::<String>().into()
    }

    pub(super) fn from_joined(joined: &str) -> Self {
        Self(joined.split(' ').skip(1).map(Text::from).collect())
    }
}

/// Without letter case, accents and the differences that only a computer sees, such as Hangul stored letter by letter.
fn fold(text: &str) -> Vec<char> {
    // Most addresses and ids are so, and an import folds thousands under the write lock.
    if text.is_ascii() {
        return text.to_ascii_lowercase().chars().collect();
    }
    let (apart, together) = (DecomposingNormalizerBorrowed::new_nfkd(), ComposingNormalizerBorrowed::new_nfc());
    let is_kept = |&sign: &char| !matches!(sign, '\u{300}'..='\u{36F}') && !input::is_invisible(sign);
    let bare = apart.normalize_iter(text.chars()).filter(is_kept);
    // By way of capitals, so that ß is ss, and the Turkish ı is i.
    let small = bare.flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    let mut folded = Vec::with_capacity(text.len());
    for letter in together.normalize_iter(small) {
        // Unicode does not take these apart.
        match letter {
            'æ' => folded.extend(['a', 'e']),
            'œ' => folded.extend(['o', 'e']),
            'đ' => folded.push('d'),
            'ł' => folded.push('l'),
            'ø' => folded.push('o'),
            _ => folded.push(letter),
        }
    }
    folded
}

/// Signs before it are passed over, as in `@example.org`, unless the text has nothing else.
fn first_letter(folded: &[char]) -> usize {
    folded.iter().position(|letter| letter.is_alphanumeric()).unwrap_or(0)
}

fn term(folded: &[char]) -> String {
    let is_ignored = |sign: char| sign.is_whitespace() || sign.is_control() || input::NAME_SIGNS.contains(&sign);
    folded.iter().filter(|&&sign| !is_ignored(sign)).take(TERM_CHARS).collect()
}

fn starts_word(before: &[char], rest: &[char]) -> bool {
    let (Some(&previous), Some(&first)) = (before.last(), rest.first()) else { return false };
    first.is_alphanumeric()
        && (!previous.is_alphanumeric() || is_unspaced(previous) || is_unspaced(first) || starts_number(before, rest))
}

/// Hangul, Chinese characters, kana, Thai and Lao, in which a name has no space between its parts.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '가'..='힣' | '\u{3040}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}' | '\u{E00}'..='\u{EFF}')
}

/// The number that ends a word is a word too, with and without its leading zeros: `00417` and `417` in `E00417`.
fn starts_number(before: &[char], rest: &[char]) -> bool {
    let digits = rest.iter().take_while(|digit| digit.is_ascii_digit()).count();
    let mut digits_before = before.iter().rev().take_while(|digit| digit.is_ascii_digit()).peekable();
    let is_first = digits_before.peek().is_none() || (rest[0] != '0' && digits_before.all(|&digit| digit == '0'));
    digits > 0 && is_first && rest.get(digits).is_none_or(|next| !next.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn finds(typed: &str, text: &str) -> bool {
        Words::new(typed).is_some_and(|words| Terms::of([text]).joined().contains(&words.in_joined()))
    }

    #[test]
    fn a_text_is_indexed_from_each_word() {
        for (text, terms) in [
            ("Ann O’Lee", " annolee lee olee"),
            ("홍길동", " 길동 동 홍길동"),
            ("E00417", " 00417 417 e00417"),
            ("a1b2@x.org", " 2@x.org a1b2@x.org org x.org"),
            ("🎸", " 🎸"),
            (" - ", ""),
        ] {
            assert_eq!(&*Terms::of([text]).joined(), terms);
        }
    }

    #[test]
    fn spellings_of_one_name_find_each_other() {
        for (one, other) in [
            ("Søren Łukasz", "soren lukasz"),
            ("STRASSE", "Straße"),
            ("Nguyễn Đức", "nguyen duc"),
            ("IŞIK", "ışık"),
            ("ΟΔΥΣΣΕΑΣ", "Οδυσσέας"),
            ("ＫＩＭ", "k\u{200B}im"),
            ("\u{1112}\u{1169}\u{11BC}", "홍"),
            ("ﾔﾏﾀﾞ", "ヤマダ"),
        ] {
            assert!(finds(one, other) && finds(other, one), "{one}");
        }
        assert!(!finds("호", "홍길동") && !finds("ヤマタ", "ヤマダ") && !finds("nn", "Ann"));
    }

    proptest! {
        #[test]
        fn any_text_finds_itself_and_its_terms_can_be_read_back(text in "[^@]{0,300}") {
            let terms = Terms::of([&*text]);
            prop_assert_eq!(finds(&text, &text), !terms.is_empty());
            prop_assert!(terms.iter().count() <= TERMS_A_TEXT);
            prop_assert_eq!(Terms::from_joined(&terms.joined()), terms);
        }
    }
}
