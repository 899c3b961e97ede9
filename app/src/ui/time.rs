//! Instants as clocks show them in a given zone.

use chrono::{Datelike, Timelike};
use usher_domain::{Instant, Lang, Refusal};
use usher_engine::zone::Zone;

const WEEKDAYS: [(&str, &str); 7] =
    [("월", "Mon"), ("화", "Tue"), ("수", "Wed"), ("목", "Thu"), ("금", "Fri"), ("토", "Sat"), ("일", "Sun")];
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A concert's zone, from its `zone_id`.
pub fn zone(name: &str) -> Result<Zone, Refusal> {
    Zone::get(name).map_err(|fault| fault.at("zoneId"))
}

/// `2027년 5월 1일 (토) 19:00` or `Sat 1 May 2027, 19:00`.
pub fn long(at: impl Into<Instant>, zone: &Zone, lang: Lang) -> String {
    let local = zone.local(at.into());
    let (year, month, day, hour, minute) = (local.year(), local.month(), local.day(), local.hour(), local.minute());
    let (korean, english) = WEEKDAYS[local.weekday().num_days_from_monday() as usize];
    match lang {
        Lang::Korean => format!("{year}년 {month}월 {day}일 ({korean}) {hour:02}:{minute:02}"),
        _ => format!("{english} {day} {} {year}, {hour:02}:{minute:02}", MONTHS[local.month0() as usize]),
    }
}

/// `2027-05-01 19:00`, for tables.
pub fn short(at: impl Into<Instant>, zone: &Zone) -> String {
    zone.local(at.into()).format("%Y-%m-%d %H:%M").to_string()
}

/// `2027-05-01 19:00:05`, for a record.
pub fn stamp(at: impl Into<Instant>, zone: &Zone) -> String {
    zone.local(at.into()).format("%Y-%m-%d %H:%M:%S").to_string()
}

/// `19:00:05`.
pub fn clock(at: impl Into<Instant>, zone: &Zone) -> String {
    zone.local(at.into()).format("%H:%M:%S").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_shown_in_the_venues_zone() {
        let at: usher_domain::Timestamp = "2027-04-30T16:05:00Z".parse().unwrap();
        assert_eq!(long(at, &zone("Asia/Seoul").unwrap(), Lang::Korean), "2027년 5월 1일 (토) 01:05");
        assert_eq!(long(at, &zone("America/Los_Angeles").unwrap(), Lang::English), "Fri 30 Apr 2027, 09:05");
    }
}
