//! A concert and a date as the journal compares them.

use super::{Concert, Date, QueueMode, Section};
use crate::{
    Instant, Lang,
    journal::{Setting, Settings, Value},
    wording::won,
};

impl Settings for Concert {
    fn settings(&self) -> Vec<(Setting, Value)> {
        let (queue, time) = (self.queue, |at: Option<Instant>| at.map_or(Value::Unset, Value::Time));
        let fees = self.refund_fees.iter().rev().map(|fee| format!("D-{} {}%", fee.within_days, fee.percent));
        vec![
            (Setting::Name, Value::text(&self.name)),
            (Setting::Artist, Value::text(&self.artist)),
            (Setting::Description, Value::text(&self.description)),
            (Setting::Zone, Value::text(&self.zone)),
            (Setting::Published, Value::Flag(self.published)),
            (Setting::QueueOpensAt, time(self.queue_opens_at)),
            (Setting::SaleOpensAt, time(self.sale_opens_at)),
            (Setting::HoldSeconds, Value::Number(self.hold_seconds)),
            (Setting::SeatsPerBuyer, Value::Number(self.seats_per_buyer)),
            (Setting::VerifiedEmailOnly, Value::Flag(self.verified_email_only)),
            (Setting::Batches, Value::Flag(queue.mode == QueueMode::Batch)),
            (Setting::Draw, Value::Flag(self.shuffles())),
            (Setting::ActiveLimit, Value::Number(queue.active_limit)),
            (Setting::TokenSeconds, Value::Number(queue.token_seconds)),
            (Setting::IdleSeconds, queue.idle_seconds.map_or(Value::Unset, Value::Number)),
            (Setting::BatchSize, Value::Number(queue.batch_size)),
            (Setting::BatchSeconds, Value::Number(queue.batch_seconds)),
            (Setting::RefundFees, Value::text(&fees.collect::<Vec<_>>().join(", ").into())),
        ]
    }
}

impl Settings for Date {
    fn settings(&self) -> Vec<(Setting, Value)> {
        let section = |(number, Section { name, rows, seats_per_row, price }): (usize, &Section)| {
            let signs = format!("{name} · {} · {rows} × {seats_per_row}", won(price.0, Lang::English));
            (Setting::Section(number), Value::Text(signs.into()))
        };
        let place = [(Setting::Start, Value::Time(self.starts_at)), (Setting::Venue, Value::text(&self.venue))];
        place.into_iter().chain((1..).zip(self.sections.iter()).map(section)).collect()
    }
}
