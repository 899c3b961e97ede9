//! Random secrets, and the digests that are stored in their place.

use rand::Rng;
use sha2::{Digest, Sha256};

use crate::Text;

/// Crockford's base 32: no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// 128 random bits in hexadecimal.
pub fn generate(rng: &mut impl Rng) -> String {
    let mut bytes = [0; 16];
    rng.fill_bytes(&mut bytes);
    hex::encode(bytes)
}

/// SHA-256 in hexadecimal. A secret is random and long, so it needs no salt and no slow hash.
pub fn digest(secret: impl AsRef<[u8]>) -> Text {
    hex::encode(Sha256::digest(secret)).into()
}

/// Groups of four random characters for people to type, such as `7KQ2-M9XD`: 20 bits a group.
pub fn typeable(rng: &mut impl Rng, groups: usize) -> String {
    let mut group = || (0..4).map(|_| char::from(ALPHABET[rng.next_u32() as usize % 32])).collect::<String>();
    (0..groups).map(|_| group()).collect::<Vec<_>>().join("-")
}

/// A typed code without what typing adds: letter case, spaces, dashes, and O, I or L for a digit.
pub fn as_typed(code: &str) -> String {
    let plain = |c: char| match c.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    code.chars().filter(|c| c.is_alphanumeric()).map(plain).collect()
}
