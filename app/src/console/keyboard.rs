//! What a keyboard in Hangul mode makes of Latin letters, undone.

// The keys of the standard two-set layout, in Unicode's order of each kind of letter.
const INITIALS: &str = "r r s e e f a q q t t d w w c z x v g";
const VOWELS: &str = "k o i o j p u p h hk ho hl y n nj np nl b m ml l";
/// The first is that of a syllable with no final.
const FINALS: &str = " r r rt s sw sg e f fr fa fq ft fx fv fg a q qt t t d w c z x v g";
const CONSONANTS: &str = "r r rt s sw sg e e f fr fa fq ft fx fv fg a q q qt t t d w w c z x v g";

/// The keys that were pressed to type this, without Shift. Anything but Hangul stays as it is.
pub fn keys_of(typed: &str) -> String {
    let key = |keys: &'static str, index: usize| keys.split(' ').nth(index).unwrap_or_default();
    let mut keys = String::new();
    for letter in typed.chars() {
        let after = |first: char| letter as usize - first as usize;
        match letter {
            '가'..='힣' => {
                let index = after('가');
                keys.extend([key(INITIALS, index / (21 * 28)), key(VOWELS, index / 28 % 21), key(FINALS, index % 28)]);
            }
            'ㄱ'..='ㅎ' => keys.push_str(key(CONSONANTS, after('ㄱ'))),
            'ㅏ'..='ㅣ' => keys.push_str(key(VOWELS, after('ㅏ'))),
            _ => keys.push(letter),
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syllables_and_lone_letters_become_their_keys() {
        assert_eq!(keys_of("2-꾸ㅍㄹ-47라-8770-84ㄱ3"), "2-rnvf-47fk-8770-84r3");
        assert_eq!(keys_of("가힣 뷁 ㄳㅎㅏㅢㅣ Z"), "rkglg qnpfr rtgkmll Z");
    }
}
