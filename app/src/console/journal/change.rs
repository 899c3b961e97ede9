//! One change of a correction, in words.

use leptos::prelude::*;
use usher_domain::Lang;
use usher_domain::journal::{Change, Setting, Value};
use usher_engine::zone::Zone;

use crate::text::grouped;
use crate::ui::{Html, ToHtml, time};

/// `Time to pay (s): 300 → 600`.
pub fn line(Change { setting, before, after }: &Change, zone: &Zone, lang: Lang) -> Html {
    let values = match value(before, zone, lang).zip(value(after, zone, lang)) {
        Some((before, after)) => format!("{before} → {after}"),
        None => lang.pick("수정함", "rewritten").to_owned(),
    };
    let is_opening = matches!(setting, Setting::QueueOpensAt | Setting::SaleOpensAt);
    let zone = if is_opening { format!(" ({})", zone.name()) } else { String::new() };
    view! { <p class="muted change">{format!("{}: {values}{zone}", name(*setting, lang))}</p> }.html()
}

fn value(value: &Value, zone: &Zone, lang: Lang) -> Option<String> {
    Some(match value {
        Value::Long => return None,
        Value::Unset => lang.pick("없음", "none").to_owned(),
        Value::Text(text) => format!("“{text}”"),
        Value::Number(number) => grouped(*number),
        Value::Time(at) => time::short(*at, zone),
        Value::Flag(true) => lang.pick("예", "yes").to_owned(),
        Value::Flag(false) => lang.pick("아니요", "no").to_owned(),
    })
}

fn name(setting: Setting, lang: Lang) -> String {
    let (korean, english) = match setting {
        Setting::Section(number) => return format!("{} {number}", lang.pick("구역", "Section")),
        Setting::Name => ("이름", "Name"),
        Setting::Artist => ("아티스트", "Artist"),
        Setting::Speaker => ("강연자", "Speaker"),
        Setting::Description => ("소개", "Description"),
        Setting::Zone => ("시간대", "Time zone"),
        Setting::Published => ("공개", "Published"),
        Setting::QueueOpensAt => ("대기 시작", "The line opens"),
        Setting::SaleOpensAt => ("판매 시작", "The sale opens"),
        Setting::HoldSeconds => ("결제 제한 시간(초)", "Time to pay (s)"),
        Setting::SeatsPerBuyer => ("1인당 좌석 수", "Seats for each buyer"),
        Setting::VerifiedEmailOnly => ("인증된 이메일만", "Confirmed addresses only"),
        Setting::Batches => ("묶어서 입장", "In batches"),
        Setting::Draw => ("추첨", "Draw"),
        Setting::ActiveLimit => ("동시 입장 인원", "Buyers inside at once"),
        Setting::TokenSeconds => ("차례 유지 시간(초)", "Length of a turn (s)"),
        Setting::IdleSeconds => ("자리 비움 기준(초)", "Idle time (s)"),
        Setting::BatchSize => ("한 번에 입장할 인원", "Batch size"),
        Setting::BatchSeconds => ("입장 간격(초)", "Time between batches (s)"),
        Setting::RefundFees => ("환불 수수료", "Refund fees"),
        Setting::Start => ("시작", "Start"),
        Setting::Venue => ("장소", "Venue"),
        Setting::Capacity => ("정원", "Places"),
        Setting::Paused => ("일시 중지", "Paused"),
        Setting::Notice => ("공지", "Notice"),
    };
    lang.pick(korean, english).to_owned()
}
