//! One ticket with its QR code, to show on a phone or to print.

use axum::extract::Path;
use leptos::prelude::*;
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use usher_domain::ticket::{Order, TicketRow};
use usher_domain::{Code, Lang, TicketId, Won};

use super::order::change;
use super::{find, seat_name};
use crate::page::{Reply, Visit};
use crate::ui::{self, Html, ToHtml, Tone, time};
use crate::{concert, paths};

pub async fn show(visit: Visit, Path(id): Path<TicketId>) -> Reply {
    let (lang, order) = (visit.lang, visit.engine.order_of_ticket(&visit.caller, id).await?);
    let holder = visit.engine.profile(&visit.caller, order.user_id).await?;
    let ((ticket, place), event, zone) = (find(&order, id)?, &order.event, time::zone(&order.event.zone_id)?);
    let mut facts = vec![
        (lang.pick("일시", "When"), time::long(event.starts_at, &zone, lang)),
        (lang.pick("장소", "Where"), event.venue.to_string()),
        (lang.pick("예매자", "Name"), holder.name.to_string()),
        (lang.pick("가격", "Price"), ui::price(ticket.price, lang)),
    ];
    facts.extend(ticket.checked_in_at.map(|at| (lang.pick("입장 시각", "Used at"), time::short(at, &zone))));
    let stub = match ticket.refunded {
        true => ui::notice(Tone::Warn, Code::TicketRefunded.message(lang)),
        false => qr(ticket, lang)?,
    };
    let refund = ticket.refundable.map(|_| {
        let label =
            if ticket.price == Won::ZERO { lang.pick("반납", "Give back") } else { lang.pick("환불", "Refund") };
        view! { <a class="button" href=paths::ticket(id) + "/refund">{label}</a> }
    });

    visit.page(&event.name).narrow().script("print.js").render(view! {
        <div class="row spread">{ui::back("/account", lang.pick("내 티켓", "My tickets"))} {next(&order, id, lang)}</div>
        {change(&order, lang).filter(|_| event.canceled || !ticket.refunded)}
        <article class="card ticket">
            <div class="poster" style=concert::hue(order.concert_id)>
                <p>{&*event.artist}</p>
                <h1>{&*event.name}</h1>
            </div>
            <div class="stack tight ticket-stub"><h2>{seat_name(place, lang)}</h2> {stub}</div>
            {ui::facts(facts)}
        </article>
        <div class="row actions" hidden=ticket.refunded>
            <button id="print" class="button" hidden>{lang.pick("인쇄", "Print")}</button>
            {ui::calendar_link(&paths::reservation(order.key), lang)}
            {refund}
        </div>
    })
}

/// For whoever shows a whole party's tickets at the door. The last leads back to the first.
fn next(order: &Order, id: TicketId, lang: Lang) -> Option<Html> {
    let live: Vec<_> = order.tickets.iter().filter(|ticket| !ticket.refunded).map(|ticket| ticket.ticket_id).collect();
    let shown = live.iter().position(|&other| other == id).filter(|_| live.len() > 1)? + 1;
    let label = format!("{shown} / {} · {}", live.len(), lang.pick("다음 티켓", "Next ticket"));
    Some(view! { <a class="button compact" href=paths::ticket(live[shown % live.len()])>{label}</a> }.html())
}

fn qr(ticket: &TicketRow, lang: Lang) -> Result<Html, Code> {
    let code = &*ticket.code;
    let note = match ticket.checked_in_at {
        Some(_) => ui::badge(Tone::Good, lang.pick("입장 완료", "Used")),
        None => view! { <p class="muted small">{lang.pick("입장할 때 이 코드를 보여 주세요.", "Show this code at the door.")}</p> }.html(),
    };
    // A code is short enough for the image to mend a quarter of itself, and be no finer for it.
    let image =
        QrCode::with_error_correction_level(code, EcLevel::Q).or(Err(Code::Unexpected))?.render::<svg::Color>().build();
    // Inside HTML, the XML declaration before it would be an error.
    let image = &image[image.find("<svg").unwrap_or_default()..];
    Ok(view! {
        <div class="qr" role="img" aria-label=lang.pick("QR 코드", "QR code") inner_html=image></div>
        <code id="code">{code}</code>
        {note}
    }
    .html())
}
