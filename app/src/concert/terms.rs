//! The rules of a sale in a buyer's words, and how to check its draw.

use leptos::prelude::*;
use usher_domain::Lang;
use usher_domain::concert::{ConcertDetail, RefundFee, Shuffle};

use crate::text;
use crate::ui::{self, Html, ToHtml};

pub fn terms(concert: &ConcertDetail, lang: Lang) -> Html {
    let hold = match concert.hold_seconds {
        seconds if seconds % 60 == 0 => format!("{}{}", seconds / 60, lang.pick("분", " min")),
        seconds => format!("{seconds}{}", lang.pick("초", " s")),
    };
    let refund = match concert.refund_fees.is_empty() {
        true => lang.pick("공연 시작 전까지 전액", "In full, until the start"),
        false => lang.pick("공연 시작 전까지", "Until the start"),
    };
    let lines = [
        (lang.pick("1인당 (회차별)", "Each buyer, each date"), text::seats(concert.seats_per_buyer, lang)),
        (lang.pick("결제 제한 시간", "Time to pay"), hold),
        (lang.pick("환불", "Refunds"), refund.to_owned()),
    ];
    view! {
        <section class="card stack">
            <h2>{lang.pick("예매 안내", "Good to know")}</h2>
            {ui::facts(lines.into_iter().chain(fees(&concert.refund_fees, lang)))}
        </section>
    }
    .html()
}

/// Each refund fee as a name and a value, in the order in which they begin.
pub fn fees(fees: &[RefundFee], lang: Lang) -> impl Iterator<Item = (&'static str, String)> {
    let fee = move |&RefundFee { within_days: days, percent }: &RefundFee| match lang {
        Lang::Korean => format!("공연 {days}일 이내 {percent}%"),
        _ if days == 1 => format!("{percent}% in the last day"),
        _ => format!("{percent}% in the last {days} days"),
    };
    fees.iter().rev().map(move |each| (lang.pick("환불 수수료", "Refund fee"), fee(each)))
}

/// `arrival` is the reader's own number, if they are in line.
pub fn draw(shuffle: &Shuffle, arrival: Option<u32>, lang: Lang) -> Html {
    let how = lang.pick(
        "오픈 전에 오신 분들은 ‘시드:도착 번호’의 SHA-256 값이 작은 순서로 입장합니다. 시드의 SHA-256 값을 미리 공개하고 시드는 오픈 때 공개하므로, 도중에 바뀌지 않았음을 누구나 확인할 수 있습니다.",
        "Those who come before the opening are ordered by the SHA-256 of ‘seed:arrival number’, lowest first. The seed’s own SHA-256 is published now and the seed at the opening, so anyone can check that it was not changed.",
    );
    let value = |id: &'static str, name: &'static str, value: &str| {
        view! { <p><span class="muted small">{name}</span><br /><code id=id>{value}</code></p> }.html()
    };
    let revealed = shuffle.seed.as_deref().zip(shuffle.entrants).map(|(seed, entrants)| {
        let script = format!(
            "python3 -c 'from hashlib import sha256\nlot = lambda text: sha256(text.encode()).hexdigest()\n\
             print(lot(\"{seed}\"))\nprint(*sorted(range(1, {entrants} + 1), key=lambda n: lot(f\"{seed}:{{n}}\")))'"
        );
        let prints = lang.pick(
            "아래 명령은 시드의 SHA-256 값과, 입장 순서대로 정렬한 도착 번호를 출력합니다.",
            "This prints the seed’s SHA-256, then the arrival numbers in the order drawn.",
        );
        view! {
            {value("seed", lang.pick("시드", "Seed"), seed)}
            {value("entrants", lang.pick("추첨 인원", "Entrants"), &entrants.to_string())}
            <p class="small">{prints}</p>
            <pre>{script}</pre>
        }
    });
    let to_come = lang.pick("오픈 뒤에 새로고침하면 시드가 보입니다.", "Reload after the opening to see the seed.");
    view! {
        <details class="card">
            <summary>{lang.pick("추첨을 검증하는 방법", "How to check the draw")}</summary>
            <div class="stack">
                <p class="small">{how}</p>
                {arrival.map(|number| value("arrival", lang.pick("내 도착 번호", "Your arrival number"), &number.to_string()))}
                {value("commitment", lang.pick("시드의 SHA-256", "SHA-256 of the seed"), &shuffle.commitment)}
                {revealed.is_none().then(|| view! { <p class="small">{to_come}</p> })}
                {revealed}
            </div>
        </details>
    }
    .html()
}
