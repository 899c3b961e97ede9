//! Money.

use std::{
    iter::Sum,
    ops::{Add, Neg, Sub},
};

use serde::{Deserialize, Serialize};

/// Whole won. Every amount that comes in is bounded, so sums stay far from overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(transparent)]
pub struct Won(pub i64);

column!(Integer: Won);

impl Won {
    pub const ZERO: Self = Self(0);
    /// The most that a seat costs, or one credit adds.
    pub const MOST: Self = Self(1_000_000_000);

    /// Rounds down, in the buyer's favour when it is a fee.
    pub fn percent(self, percent: i64) -> Self {
        Self(self.0 * percent / 100)
    }
}

impl Add for Won {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Won {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Won {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Won {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}
