//! A token's public name.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Code, ConcertId};

/// A version 8 UUID that spells out where its token is kept, beside 62 random bits.
///
/// A poll finds its token with no index, and the database needs none over a million random keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Uuid", try_from = "Uuid")]
pub struct QueueToken {
    pub concert: ConcertId,
    pub number: u32,
    pub(super) secret: i64,
}

pub(super) const SECRET_MASK: u64 = (1 << 62) - 1;
const VERSION: u64 = 8 << 12;
const VARIANT: u64 = 2 << 62;

impl From<QueueToken> for Uuid {
    fn from(token: QueueToken) -> Self {
        // 32 bits of number and 28 of concert, around the four that say the version.
        let concert = token.concert.0 as u64;
        let high = u64::from(token.number) << 32 | (concert >> 12 & 0xffff) << 16 | VERSION | concert & 0xfff;
        Self::from_u64_pair(high, VARIANT | token.secret as u64)
    }
}

impl TryFrom<Uuid> for QueueToken {
    type Error = &'static str;

    fn try_from(uuid: Uuid) -> Result<Self, Self::Error> {
        let (high, low) = uuid.as_u64_pair();
        let concert = ConcertId(((high >> 16 & 0xffff) << 12 | high & 0xfff) as i64);
        let token = Self { concert, number: (high >> 32) as u32, secret: (low & SECRET_MASK) as i64 };
        if Uuid::from(token) == uuid { Ok(token) } else { Err("not a queue token") }
    }
}

impl FromStr for QueueToken {
    type Err = Code;

    fn from_str(text: &str) -> Result<Self, Code> {
        Uuid::try_parse(text).ok().and_then(|uuid| uuid.try_into().ok()).ok_or(Code::InvalidQueueToken)
    }
}

impl fmt::Display for QueueToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from(*self).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_name_reads_back_and_is_a_valid_uuid(concert in 0..1i64 << 28, number: u32, secret in 0..1i64 << 62) {
            let token = QueueToken { concert: ConcertId(concert), number, secret };
            prop_assert_eq!(token.to_string().parse(), Ok(token));
            prop_assert_eq!(Uuid::from(token).get_version_num(), 8);
        }
    }
}
