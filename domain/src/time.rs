//! Instants, and what the rules need to know of zones.

use serde::{Deserialize, Serialize};

use crate::Fault;

/// An instant in a reply: RFC 3339 on the wire.
pub type Timestamp = chrono::DateTime<chrono::Utc>;

/// Milliseconds since 1970 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Instant(pub i64);

column!(Integer: Instant);

impl Instant {
    pub fn plus_millis(self, millis: i64) -> Self {
        Self(self.0 + millis)
    }

    pub fn plus_seconds(self, seconds: impl Into<i64>) -> Self {
        Self(self.0 + seconds.into() * 1000)
    }

    pub fn plus_days(self, days: i64) -> Self {
        self.plus_seconds(days * 86_400)
    }

    pub fn millis_since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }

    pub fn stamp(self) -> Timestamp {
        Timestamp::from_timestamp_millis(self.0).unwrap_or_default()
    }
}

impl From<Timestamp> for Instant {
    fn from(stamp: Timestamp) -> Self {
        Self(stamp.timestamp_millis())
    }
}

/// A moment on a clock that stands still during an outage, and takes no part in a step of the real one.
///
/// Whatever is timed by it is forgiven both, with no row rewritten. On a site that has had neither, it is the instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Uptime(pub i64);

column!(Integer: Uptime);

impl Uptime {
    pub fn plus_seconds(self, seconds: impl Into<i64>) -> Self {
        Self(self.0 + seconds.into() * 1000)
    }

    pub fn millis_since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }

    /// When this moment comes if the site stays up, given that it is `uptime` at `now`.
    pub fn instant(self, now: Instant, uptime: Self) -> Instant {
        now.plus_millis(self.millis_since(uptime))
    }
}

/// The midnights around today in the site's zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Today {
    pub start: Instant,
    pub end: Instant,
    /// Applications count towards the ranking from here.
    pub ranked_from: Instant,
    /// Lectures that start from here, up to but not including `listed_until`, are listed.
    pub listed_from: Instant,
    pub listed_until: Instant,
}

impl Today {
    /// `midnight` gives the start of the day that many days from today.
    pub fn new(midnight: impl Fn(i64) -> Instant) -> Self {
        Self {
            start: midnight(0),
            end: midnight(1),
            ranked_from: midnight(-2),
            listed_from: midnight(-1),
            listed_until: midnight(8),
        }
    }

    pub fn contains(&self, now: Instant) -> bool {
        (self.start..self.end).contains(&now)
    }
}

/// Zone rules, which stay out of this crate and so out of the browser.
pub trait Zones: Send + Sync {
    /// The usual spelling of an IANA name or an offset.
    fn name(&self, zone: &str) -> Result<String, Fault>;

    /// Reads RFC 3339, or a local time in `zone`.
    fn read(&self, text: &str, zone: &str) -> Result<Instant, Fault>;
}
