//! What organisers send to create or correct a concert, and the checks on it.

use std::{ops::RangeInclusive, sync::Arc};

use super::{Concert, Date, EarlyArrivals, QueueMode, QueueRules, RefundFee, Section};
use crate::{
    Fault, Instant, Won, Zones,
    input::{self, Checks, nullable, within},
};

pub(super) const DATES: RangeInclusive<usize> = 1..=365;
const SEATS_A_DATE: u32 = 100_000;
const SEATS_A_SECTION: i64 = 2_000;
const SECTIONS_A_DATE: usize = 1_000;
const SECONDS: RangeInclusive<i64> = 1..=30 * 86_400;
const PEOPLE: RangeInclusive<i64> = 1..=1_000_000;

form! {
    /// A correction sends only the fields that change. Times are RFC 3339, or local in the concert's zone.
    #[serde(deny_unknown_fields)]
    pub struct ConcertForm {
        pub name: Option<String>,
        pub artist: Option<String>,
        pub description: Option<String>,
        pub zone_id: Option<String>,
        pub published: Option<bool>,
        #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub queue_opens_at: Option<Option<String>>,
        #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub sale_opens_at: Option<Option<String>>,
        pub hold_seconds: Option<i64>,
        pub seats_per_buyer: Option<i64>,
        pub verified_email_only: Option<bool>,
        pub queue: QueueForm,
        pub refund_fees: Option<Vec<RefundFee>>,
        /// On creation only.
        pub dates: Option<Vec<DateForm>>,
    }

    #[serde(deny_unknown_fields)]
    pub struct QueueForm {
        pub mode: Option<QueueMode>,
        pub active_limit: Option<i64>,
        pub token_seconds: Option<i64>,
        #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub idle_seconds: Option<Option<i64>>,
        pub batch_size: Option<i64>,
        pub batch_seconds: Option<i64>,
        pub early_arrivals: Option<EarlyArrivals>,
    }

    #[serde(deny_unknown_fields)]
    pub struct DateForm {
        pub starts_at: Option<String>,
        pub venue: Option<String>,
        /// Makes one section of 5 rows of 10, or corrects the price of a date with one section.
        pub price: Option<Won>,
        pub sections: Option<Vec<SectionForm>>,
        #[serde(skip)]
        pub basis: Option<Basis>,
    }

    #[serde(deny_unknown_fields)]
    pub struct SectionForm {
        pub name: Option<String>,
        pub rows: Option<i64>,
        pub seats_per_row: Option<i64>,
        pub price: Option<Won>,
    }
}

/// What the console knows of a new list of sections, and the list does not say.
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    /// The sections that it was worked out from. It is refused if they are no longer the stored ones.
    pub sections: Vec<Section>,
    /// Whether one of them was taken out. With another added in its place, that would look like a new name.
    pub removes: bool,
}

impl ConcertForm {
    pub(super) fn apply(&self, concert: &mut Concert, zones: &dyn Zones, checks: &mut Checks) {
        let name = |text: &Option<String>| text.as_ref().map(|text| input::text(text, input::NAME_CHARS));
        checks.set(&mut concert.name, "name", name(&self.name));
        checks.set(&mut concert.artist, "artist", name(&self.artist));
        let description = self.description.as_ref().map(|text| input::optional_text(text, input::DESCRIPTION_CHARS));
        checks.set(&mut concert.description, "description", description);
        checks.set(&mut concert.zone, "zoneId", self.zone_id.as_ref().map(|zone| zones.name(zone).map(Into::into)));

        let zone = concert.zone.clone();
        let time = |text: &Option<String>| text.as_ref().map(|text| zones.read(text, &zone)).transpose();
        checks.set(&mut concert.queue_opens_at, "queueOpensAt", self.queue_opens_at.as_ref().map(time));
        checks.set(&mut concert.sale_opens_at, "saleOpensAt", self.sale_opens_at.as_ref().map(time));

        concert.published = self.published.unwrap_or(concert.published);
        concert.verified_email_only = self.verified_email_only.unwrap_or(concert.verified_email_only);
        checks.set(&mut concert.hold_seconds, "holdSeconds", self.hold_seconds.map(|n| within(n, SECONDS)));
        let seats = self.seats_per_buyer.map(|n| within(n, 1..=SEATS_A_SECTION));
        checks.set(&mut concert.seats_per_buyer, "seatsPerBuyer", seats);
        checks.set(&mut concert.refund_fees, "refundFees", self.refund_fees.as_deref().map(refund_fees));
        self.queue.apply(&mut concert.queue, "queue.", checks);
    }
}

impl QueueForm {
    pub(crate) fn apply(&self, rules: &mut QueueRules, path: &str, checks: &mut Checks) {
        rules.mode = self.mode.unwrap_or(rules.mode);
        rules.early_arrivals = self.early_arrivals.unwrap_or(rules.early_arrivals);
        for (slot, field, value, range) in [
            (&mut rules.active_limit, "activeLimit", self.active_limit, PEOPLE),
            (&mut rules.batch_size, "batchSize", self.batch_size, PEOPLE),
            (&mut rules.token_seconds, "tokenSeconds", self.token_seconds, SECONDS),
            (&mut rules.batch_seconds, "batchSeconds", self.batch_seconds, SECONDS),
        ] {
            checks.set(slot, format_args!("{path}{field}"), value.map(|n| within(n, range)));
        }
        let idle = self.idle_seconds.map(|idle| idle.map(|n| within(n, SECONDS)).transpose());
        checks.set(&mut rules.idle_seconds, format_args!("{path}idleSeconds"), idle);
    }
}

impl DateForm {
    /// How many sections a new date gets from this.
    pub(super) fn section_count(&self) -> usize {
        self.sections.as_ref().map_or(1, Vec::len)
    }

    /// A date with no sections yet is new, and needs every field.
    pub(super) fn apply(&self, date: &mut Date, read: ReadTime, path: &str, checks: &mut Checks) {
        if date.sections.is_empty() {
            checks.require(format_args!("{path}startsAt"), &self.starts_at);
            checks.require(format_args!("{path}venue"), &self.venue);
        }
        checks.set(&mut date.starts_at, format_args!("{path}startsAt"), self.starts_at.as_deref().map(read));
        let venue = self.venue.as_ref().map(|text| input::text(text, input::LOCATION_CHARS));
        checks.set(&mut date.venue, format_args!("{path}venue"), venue);

        let price_field = format!("{path}price");
        match (self.price, &self.sections, &*date.sections) {
            (None, Some(forms), _) => date.sections = sections(forms, &date.sections, path, checks),
            (Some(price), None, [] | [_]) => {
                let usual = || Section { name: "A".into(), rows: 5, seats_per_row: 10, price };
                let price = checks.take(price_field, input::amount(price, 0));
                date.sections = [Section { price, ..date.sections.first().cloned().unwrap_or_else(usual) }].into();
            }
            (Some(_), ..) => checks.fail(
                price_field,
                Fault::new("구역마다 가격을 정해 주세요.", "With sections, give each its own price."),
            ),
            (None, None, []) => checks.fail(price_field, Fault::required()),
            (None, None, _) => {}
        }
    }
}

pub(super) type ReadTime<'a> = &'a dyn Fn(&str) -> Result<Instant, Fault>;

/// Each form changes the section in its place, or adds one.
fn sections(forms: &[SectionForm], before: &[Section], path: &str, checks: &mut Checks) -> Arc<[Section]> {
    checks.take(format_args!("{path}sections"), input::count(forms.len(), 1..=SECTIONS_A_DATE));
    let section = |(index, form): (usize, &SectionForm)| {
        let old = before.get(index);
        let field = |name: &str| format!("{path}sections[{index}].{name}");
        let mut side = |name: &str, new: Option<i64>, old: Option<u32>| -> u32 {
            let given = new.or(old.map(i64::from)).ok_or_else(Fault::required);
            checks.take(field(name), given.and_then(|n| within(n, 1..=SEATS_A_SECTION)))
        };
        let rows = side("rows", form.rows, old.map(|old| old.rows));
        let seats_per_row = side("seatsPerRow", form.seats_per_row, old.map(|old| old.seats_per_row));
        if i64::from(rows * seats_per_row) > SEATS_A_SECTION {
            checks
                .fail(field("rows"), Fault::new("한 구역은 2,000석까지입니다.", "A section has 2,000 seats at most."));
        }
        let name = form.name.as_deref().or(old.map(|old| &*old.name)).unwrap_or_default();
        let name = checks.take(field("name"), input::text(name, input::NAME_CHARS));
        let price = form.price.or(old.map(|old| old.price)).ok_or_else(Fault::required);
        let price = checks.take(field("price"), price.and_then(|price| input::amount(price, 0)));
        Section { name, rows, seats_per_row, price }
    };
    let sections: Arc<[Section]> = forms.iter().take(SECTIONS_A_DATE).enumerate().map(section).collect();
    if sections.iter().map(|section| u64::from(section.rows * section.seats_per_row)).sum::<u64>() > SEATS_A_DATE.into()
    {
        let fault = Fault::new("한 회차는 100,000석까지입니다.", "A date has 100,000 seats at most.");
        checks.fail(format_args!("{path}sections"), fault);
    }
    sections
}

/// Nearest the start first, which is the order in which they apply.
fn refund_fees(fees: &[RefundFee]) -> Result<Arc<[RefundFee]>, Fault> {
    input::count(fees.len(), 0..=10)?;
    let mut fees = fees.to_vec();
    fees.sort_by_key(|fee| fee.within_days);
    let sound = |fee: &RefundFee| (1..=3650).contains(&fee.within_days) && (0..=100).contains(&fee.percent);
    if fees.iter().all(sound) && fees.windows(2).all(|pair| pair[0].within_days < pair[1].within_days) {
        return Ok(fees.into());
    }
    Err(Fault::new(
        "수수료마다 서로 다른 일수(1~3650)와 비율(0~100)을 입력해 주세요.",
        "Give each fee its own number of days (1 to 3650) and a percentage (0 to 100).",
    ))
}
