//! Reading local times.

use proptest::{prelude::*, test_runner::RngSeed};
use usher_domain::Instant;
use usher_engine::zone::Zone;

use crate::site::START;

#[test]
fn a_time_is_read_as_people_type_it() {
    let seoul = Zone::get("Asia/Seoul").unwrap();
    for text in [
        "2027-03-01T12:00:00",
        " 2027-03-01 12:00 ",
        "2027-3-1 12:00",
        "2027/03/01 12:00",
        "2027.03.01 12:00",
        "2027. 3. 1. 12:00",
        "2027-03-01T03:00Z",
        "2027-03-01T05:00:00.000+02:00",
    ] {
        assert_eq!(seoul.read(text), Ok(START), "{text}");
    }
    for text in ["", "2027-03-01", "01/03/2027 12:00", "27.03.01 12:00", "2027-02-30T12:00", "after lunch"] {
        assert!(seoul.read(text).is_err(), "{text}");
    }
}

#[test]
fn a_time_that_a_clock_change_skips_or_repeats_is_refused() {
    let zone = Zone::get("America/Los_Angeles").unwrap();
    assert!(zone.read("2027-03-14T02:30").is_err());
    assert!(zone.read("2027-11-07T01:30").is_err());
    assert!(zone.read("2027-11-07T01:30-08:00").is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_instant_is_inside_its_day(
        millis in 1_700_000_000_000..2_000_000_000_000i64,
        name in prop::sample::select(&["Asia/Seoul", "America/Santiago", "Australia/Lord_Howe", "-03:00", "UTC"][..]),
    ) {
        let zone = Zone::get(name).unwrap();
        let today = zone.today(Instant(millis));
        prop_assert!(today.contains(Instant(millis)));
        prop_assert_eq!(zone.local(today.start).date(), zone.local(Instant(millis)).date());
        prop_assert_eq!(zone.today(today.end).start, today.end);
    }
}
