//! Local times. This is the only module that knows zone rules.

use chrono::NaiveDateTime;
use jiff::{
    Span, Timestamp, civil,
    fmt::temporal::DateTimeParser,
    tz::{TimeZone, TimeZoneDatabase},
};
use std::sync::LazyLock;
use usher_domain::{Fault, Instant, Text, Today, Zones};

/// The rules inside the binary, so that all nodes agree whatever their systems have.
static DATABASE: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone, Debug)]
pub struct Zone {
    rules: TimeZone,
    name: Text,
}

impl Zone {
    /// From an IANA name, or an offset such as `+09:00`.
    pub fn get(name: &str) -> Result<Self, Fault> {
        let name = name.trim();
        let rules = match name {
            "Z" => Ok(TimeZone::UTC),
            _ if name.starts_with(['+', '-']) => DateTimeParser::new().parse_time_zone_with(&DATABASE, name),
            _ => DATABASE.get(name),
        };
        let rules = rules.ok().filter(|rules| !rules.is_unknown()).ok_or_else(|| {
            Fault::new(
                "알 수 없는 시간대입니다. 예: Asia/Seoul",
                "This is not a time zone. Use one such as Asia/Seoul.",
            )
        })?;
        Ok(Self { name: rules.iana_name().unwrap_or(name).into(), rules })
    }

    pub fn name(&self) -> &Text {
        &self.name
    }

    /// What clocks in this zone show at `instant`.
    pub fn local(&self, instant: Instant) -> NaiveDateTime {
        let offset = self.rules.to_offset(timestamp(instant));
        instant.plus_seconds(offset.seconds()).stamp().naive_utc()
    }

    /// Reads RFC 3339, or a local time with the year first. Seconds are optional.
    pub fn read(&self, text: &str) -> Result<Instant, Fault> {
        let text = text.trim();
        let unreadable = || {
            Fault::new(
                "날짜와 시각을 확인해 주세요. 예: 2027-05-01 19:00",
                "Use a date and time such as 2027-05-01 19:00.",
            )
        };
        let stamp = match text.parse::<Timestamp>() {
            Ok(stamp) => stamp,
            Err(_) => {
                self.rules.to_ambiguous_timestamp(civil_time(text).ok_or_else(unreadable)?).unambiguous().map_err(
                    |_| {
                        Fault::new(
                            "서머타임 전환으로 없거나 두 번 있는 시각입니다. 다른 시각을 골라 주세요.",
                            "A clock change skips or repeats this time. Choose another.",
                        )
                    },
                )?
            }
        };
        (stamp > Timestamp::UNIX_EPOCH).then(|| Instant(stamp.as_millisecond())).ok_or_else(unreadable)
    }

    pub fn today(&self, now: Instant) -> Today {
        let date = self.rules.to_datetime(timestamp(now)).date();
        Today::new(|days| {
            let midnight = self.rules.to_timestamp(date.saturating_add(Span::new().days(days)).into());
            Instant(midnight.unwrap_or(Timestamp::MAX).as_millisecond())
        })
    }
}

fn timestamp(instant: Instant) -> Timestamp {
    Timestamp::from_millisecond(instant.0).unwrap_or_default()
}

/// ISO 8601, or the same with dots or slashes. A date alone is refused: midnight would be a guess.
fn civil_time(text: &str) -> Option<civil::DateTime> {
    let spellings = ["%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M", "%Y.%m.%d %H:%M", "%Y. %m. %d. %H:%M"];
    let typed = || spellings.iter().find_map(|spelling| civil::DateTime::strptime(spelling, text).ok());
    text.parse().ok().or_else(typed).filter(|_| text.contains(':'))
}

pub(crate) struct ZoneRules;

impl Zones for ZoneRules {
    fn name(&self, zone: &str) -> Result<String, Fault> {
        Zone::get(zone).map(|zone| zone.name.to_string())
    }

    fn read(&self, text: &str, zone: &str) -> Result<Instant, Fault> {
        Zone::get(zone)?.read(text)
    }
}
