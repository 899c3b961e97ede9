//! Checks on what people send, and the limits that they share.

use std::ops::RangeInclusive;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use serde::{Deserialize, Deserializer};

use crate::{Code, Fault, Refusal, Text, Won, wording::grouped};

pub const NAME_CHARS: usize = 255;
pub const LOCATION_CHARS: usize = 512;
pub const DESCRIPTION_CHARS: usize = 100_000;
pub const TRAINEE_CHARS: usize = 32;
const EMAIL_CHARS: usize = 254;
pub const PASSWORD_CHARS: RangeInclusive<usize> = 8..=1024;
/// People write one name with and without these, so searches ignore them.
pub const NAME_SIGNS: [char; 4] = [' ', '-', '\'', '’'];
const FAULTS_SHOWN: usize = 50;
/// A limit from here up only keeps sums from overflowing, and means nothing to someone who typed too little.
const OUT_OF_REACH: i64 = 1_000_000_000;

/// Trimmed text, which may be empty.
pub fn optional_text(text: &str, most: usize) -> Result<Text, Fault> {
    let text = text.trim();
    if text.contains('\0') {
        return Err(Fault::new("NUL 문자는 쓸 수 없습니다.", "This cannot contain a NUL character."));
    }
    if text.len() > most && text.chars().count() > most {
        return Err(Fault::new(format!("{most}자까지 입력할 수 있습니다."), format!("Use {most} characters at most.")));
    }
    Ok(text.into())
}

/// Trimmed text that is not blank.
pub fn text(text: &str, most: usize) -> Result<Text, Fault> {
    Some(optional_text(text, most)?).filter(|text| !text.is_empty()).ok_or_else(Fault::required)
}

/// A name as it is heard: without its letter case and its [`NAME_SIGNS`].
pub fn bare_name(name: &str) -> String {
    name.to_lowercase().replace(NAME_SIGNS, "")
}

/// An employee number. It is compared exactly, so it is not trimmed.
pub fn trainee(number: &str) -> Result<Text, Fault> {
    if number.chars().count() > TRAINEE_CHARS || number.trim().is_empty() || number.contains(char::is_control) {
        return Err(Fault::new("사번은 1자부터 32자까지입니다.", "An employee number has 1 to 32 characters."));
    }
    Ok(number.into())
}

/// An address as it is stored, compared and mailed to, however it was typed or pasted.
pub fn email(typed: &str) -> Result<Text, Fault> {
    let normalizer = ComposingNormalizerBorrowed::new_nfkc();
    let visible = text(typed, EMAIL_CHARS)?.replace(is_invisible, "");
    // Normalising can give capitals, and small letters may compose where their capitals did not.
    let folded = normalizer.normalize(&normalizer.normalize(&visible).to_lowercase()).into_owned();
    match unwrapped(&folded).split_once('@') {
        // Some browsers send a domain in this form, and every mail server takes it.
        Some((user, host)) if !host.is_ascii() => {
            plain_email(&format!("{user}@{}", idna::domain_to_ascii(host).or(Err(not_an_address()))?))
        }
        _ => plain_email(unwrapped(&folded)),
    }
}

/// The address in what a mail program or a link copies: `Io <io@example.org>;` or `mailto:io@example.org`.
fn unwrapped(pasted: &str) -> &str {
    let pasted = pasted.trim().trim_end_matches([',', ';']);
    let (name, inner) = pasted.strip_suffix('>').and_then(|rest| rest.split_once('<')).unwrap_or(("", pasted));
    let address = inner.strip_prefix("mailto:").unwrap_or(inner);
    let is_a_name = !name.replace(address, "").contains(|sign: char| sign == '@' || sign.is_control());
    if is_a_name { address } else { pasted }
}

/// Checks an address's shape, and changes nothing.
pub(crate) fn plain_email(address: &str) -> Result<Text, Fault> {
    let plain = |part: &str| {
        !part.split('.').any(str::is_empty)
            && !part.contains(|c: char| c.is_whitespace() || c.is_control() || "@<>()[],;:\\\"".contains(c))
    };
    match address.split_once('@') {
        Some((user, host)) if plain(user) && plain(host) => text(address, EMAIL_CHARS),
        _ => Err(not_an_address()),
    }
}

fn not_an_address() -> Fault {
    Fault::new("이메일 주소를 확인해 주세요.", "This is not an e-mail address.")
}

/// Zero-width spaces, direction marks and the like, which come along when text is copied.
pub fn is_invisible(character: char) -> bool {
    !character.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// The ASCII character behind a full-width one: an input method left in that mode types `００７` for `007`.
pub fn half_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        _ => character,
    }
}

pub fn password(password: &str) -> Result<(), Fault> {
    if PASSWORD_CHARS.contains(&password.chars().count()) {
        return Ok(());
    }
    Err(Fault::new("비밀번호는 8자 이상 1,024자 이하입니다.", "Use 8 to 1,024 characters."))
}

pub fn within<T: TryFrom<i64>>(number: i64, range: RangeInclusive<i64>) -> Result<T, Fault> {
    T::try_from(number).ok().filter(|_| range.contains(&number)).ok_or_else(|| {
        let (least, most) = (grouped(*range.start()), grouped(*range.end()));
        if number < *range.start() && *range.end() >= OUT_OF_REACH {
            return Fault::new(format!("{least} 이상을 입력해 주세요."), format!("Use {least} or more."));
        }
        Fault::new(format!("{least}부터 {most}까지 입력해 주세요."), format!("Use a number from {least} to {most}."))
    })
}

pub fn count(items: usize, range: RangeInclusive<usize>) -> Result<(), Fault> {
    let (least, most) = (range.start(), range.end());
    range.contains(&items).then_some(()).ok_or_else(|| {
        Fault::new(
            format!("{least}개부터 {most}개까지 가능합니다."),
            format!("There must be {least} to {most} of these."),
        )
    })
}

pub fn amount(amount: Won, least: i64) -> Result<Won, Fault> {
    within(amount.0, least..=Won::MOST.0).map(Won)
}

/// Gathers the faults of a form, so that each can be shown beside its field.
#[derive(Default)]
pub struct Checks(Vec<(String, Fault)>);

impl Checks {
    /// The value, or a placeholder that is never kept because [`Checks::finish`] then refuses.
    pub fn take<T: Default>(&mut self, field: impl ToString, checked: Result<T, Fault>) -> T {
        checked.unwrap_or_else(|fault| {
            self.fail(field, fault);
            T::default()
        })
    }

    /// Changes `slot` if the form has the field.
    pub fn set<T>(&mut self, slot: &mut T, field: impl ToString, checked: Option<Result<T, Fault>>) {
        match checked {
            Some(Ok(value)) => *slot = value,
            Some(Err(fault)) => self.fail(field, fault),
            None => {}
        }
    }

    pub fn require<T>(&mut self, field: impl ToString, value: &Option<T>) {
        if value.is_none() {
            self.fail(field, Fault::required());
        }
    }

    pub fn fail(&mut self, field: impl ToString, fault: Fault) {
        if self.0.len() < FAULTS_SHOWN {
            self.0.push((field.to_string(), fault));
        }
    }

    pub fn finish(self) -> Result<(), Refusal> {
        if self.0.is_empty() { Ok(()) } else { Err(Refusal { faults: self.0, ..Code::InvalidRequest.into() }) }
    }
}

/// Tells a field that is `null` (`Some(None)`) from one that is missing (`None`).
pub(crate) fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(from).map(Some)
}
