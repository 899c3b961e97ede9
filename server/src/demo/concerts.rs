//! The sample concerts, each showing another way to sell.

use usher_domain::concert::{ConcertForm, DateForm, EarlyArrivals, QueueForm, QueueMode, RefundFee, SectionForm};
use usher_domain::seating::SeatsForm;
use usher_domain::{Caller, ConcertId, Won};
use usher_engine::{Engine, Outcome};

use super::day_at;

pub const HEADLINE: &str = "겨울밤 소극장 · A Winter Night";
pub const HEADLINE_LIMIT: i64 = 5;

/// Gives the headline concert, which is made last so that it is listed first.
pub async fn add(engine: &Engine) -> Outcome<ConcertId> {
    let operator = Caller::operator();
    engine.create_concert(&operator, draw(engine)).await?;
    for date in engine.create_concert(&operator, arena(engine)).await?.dates {
        let sound_desk = SeatsForm { seat_numbers: (69..=72).collect() };
        engine.block_seats(&operator, date.date_id, sound_desk).await?;
    }
    Ok(engine.create_concert(&operator, headline(engine)).await?.concert_id)
}

fn headline(engine: &Engine) -> ConcertForm {
    let date =
        |days| DateForm { price: Some(Won(50_000)), ..date(engine, days, "19:30", "등불 소극장 Lantern Theatre") };
    ConcertForm {
        queue: QueueForm { active_limit: Some(HEADLINE_LIMIT), ..QueueForm::default() },
        dates: Some([14, 15, 16].map(date).into()),
        ..concert(
            HEADLINE,
            "종이등대 The Paper Lighthouses",
            "하룻밤 50석. 한 번에 몇 명씩만 입장하니, 자리가 나는 대로 순서가 돌아옵니다.\n\n\
             Fifty seats a night. Only a few choose at a time, and the next is called as soon as one is done.",
        )
    }
}

fn arena(engine: &Engine) -> ConcertForm {
    let section = |(name, rows, seats_per_row, price): (&str, i64, i64, i64)| SectionForm {
        name: Some(name.into()),
        rows: Some(rows),
        seats_per_row: Some(seats_per_row),
        price: Some(Won(price)),
    };
    let sections = [("VIP", 4, 20, 99_000), ("R", 16, 30, 77_000), ("S", 20, 36, 55_000), ("A", 18, 40, 33_000)];
    let date = |days| DateForm {
        sections: Some(sections.map(section).into()),
        ..date(engine, days, "18:00", "은하수 아레나 Milky Way Arena")
    };
    ConcertForm {
        refund_fees: Some(vec![RefundFee { within_days: 7, percent: 10 }, RefundFee { within_days: 2, percent: 30 }]),
        dates: Some([30, 31, 32].map(date).into()),
        ..concert(
            "궤도 투어 · The Orbit Tour",
            "네온 고래 Neon Whales",
            "네 구역 2,000석, 사흘간의 공연. 좌석을 직접 고르거나 가장 좋은 자리를 배정받으세요.\n\n\
             Three nights of 2,000 seats in four sections. Pick your own, or ask for the best available.",
        )
    }
}

fn draw(engine: &Engine) -> ConcertForm {
    let queue = QueueForm {
        mode: Some(QueueMode::Batch),
        batch_size: Some(20),
        early_arrivals: Some(EarlyArrivals::Shuffle),
        ..QueueForm::default()
    };
    let date = DateForm { price: Some(Won(30_000)), ..date(engine, 45, "15:00", "이끼 정원 Moss Garden") };
    ConcertForm {
        queue,
        sale_opens_at: Some(day_at(engine, 1, "20:00")),
        dates: Some(vec![date]),
        ..concert(
            "봄의 정원 · A Garden in Spring",
            "달팽이 사중주단 The Snail Quartet",
            "예매 시작 전에 온 분들의 순서는 누구나 검증할 수 있는 추첨으로 정합니다.\n\n\
             Those who come before the sale opens are put in order by a draw that anyone can check.",
        )
    }
}

fn concert(name: &str, artist: &str, description: &str) -> ConcertForm {
    let (name, artist, description) = (Some(name.into()), Some(artist.into()), Some(description.into()));
    ConcertForm { name, artist, description, ..ConcertForm::default() }
}

fn date(engine: &Engine, days: u64, time: &str, venue: &str) -> DateForm {
    DateForm { starts_at: day_at(engine, days, time), venue: Some(venue.into()), ..DateForm::default() }
}
