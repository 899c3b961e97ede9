//! A concert's page: its dates, its terms, and the way into its line.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::concert::{ConcertDetail, DateRow};
use usher_domain::{Code, ConcertId, Instant, Lang};
use usher_engine::zone::Zone;

use super::{hue, prices, status, terms};
use crate::live::clock::{Countdown, Deadline};
use crate::page::{Reply, Visit, with_query};
use crate::ui::{self, Html, ToHtml, Tone, time};
use crate::{account, paths};

/// Without JavaScript, a countdown is brought up to date at least this often.
const REFRESH_SECONDS: u32 = 300;

pub async fn show(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    let (lang, concert) = (visit.lang, visit.engine.concert(&visit.caller, id).await?);
    let (summary, zone) = (&concert.summary, time::zone(&concert.summary.zone_id)?);
    let line_opens = summary.queue_opens_at.and_then(|at| Deadline::ahead(at, visit.engine.now()));
    let draft = (!summary.published).then(|| {
        view! {
            <p class="notice warn" role="status">
                {lang.pick("미리보기입니다. 아직 공개되지 않았습니다. ", "This is a preview. Buyers cannot see it yet. ")}
                <a href=format!("/admin/concerts/{id}")>{lang.pick("공개하러 가기", "Go and publish it")}</a>
            </p>
        }
        .html()
    });
    let about = (!concert.description.is_empty()).then(|| {
        view! {
            <section class="card stack">
                <h2>{lang.pick("공연 소개", "About")}</h2>
                {ui::prose(&concert.description)}
            </section>
        }
    });
    let dates: Vec<_> = concert.dates.iter().map(|date| date_line(date, &zone, lang)).collect();

    visit.page(&summary.name).refresh(line_opens.map(|at| at.seconds_left().min(REFRESH_SECONDS))).render(view! {
        {draft}
        <div class="poster hero" style=hue(id)>
            <p>{&*summary.artist}</p>
            <h1>{&*summary.name}</h1>
        </div>
        <div class="split">
            {sale(&visit, &concert, &zone, line_opens)}
            <div class="stack">
                {about}
                <section class="card stack">
                    <h2>{lang.pick("공연 일정", "Dates")}</h2>
                    <ul class="plain divided">{dates}</ul>
                </section>
                {terms::terms(&concert, lang)}
                {concert.shuffle.as_ref().map(|shuffle| terms::draw(shuffle, None, lang))}
            </div>
        </div>
    })
}

fn date_line(date: &DateRow, zone: &Zone, lang: Lang) -> Html {
    let badge = match date {
        DateRow { canceled: true, .. } => Some(ui::badge(Tone::Bad, lang.pick("공연 취소", "Cancelled"))),
        DateRow { open: false, .. } => Some(ui::badge(Tone::Plain, lang.pick("판매 종료", "Sale ended"))),
        DateRow { sold_out: true, .. } => Some(ui::badge(Tone::Bad, lang.pick("매진", "Sold out"))),
        _ => None,
    };
    view! {
        <li class="row spread">
            <div class="grow">
                <strong>{time::long(date.starts_at, zone, lang)}</strong>
                <p class="muted small">{crate::seating::venue_and_prices(date, lang)}</p>
            </div>
            {badge}
        </li>
    }
    .html()
}

fn sale(visit: &Visit, concert: &ConcertDetail, zone: &Zone, line_opens: Option<Deadline>) -> Html {
    let (lang, summary, now) = (visit.lang, &concert.summary, visit.engine.now());
    let sale_opens = summary.sale_opens_at.and_then(|at| Deadline::ahead(at, now));
    let countdowns = [
        ("until-line", line_opens, lang.pick("대기열 오픈까지", "The line opens in")),
        ("until-sale", sale_opens, lang.pick("예매 오픈까지", "The sale opens in")),
    ];
    let countdowns = countdowns.map(|(class, deadline, label)| {
        deadline
            .map(|deadline| view! { <div class=class><Countdown lang deadline label=label.to_owned() /></div> }.html())
    });
    let once_open = line_opens.or(sale_opens).map(|_| status(summary, Instant(i64::MAX), lang));
    let status = match once_open {
        None => status(summary, now, lang),
        Some(open) => {
            view! { <span class="until-open">{status(summary, now, lang)}</span> <span class="once-open">{open}</span> }
                .html()
        }
    };
    let drawn = lang.pick(
        "예매 오픈 전에 줄을 선 분들의 순서는 추첨으로 정합니다.",
        "Everyone who is in line when the sale opens gets a place by a draw.",
    );
    let draw = sale_opens.and(concert.shuffle.as_ref()).map(|_| view! { <p class="small until-open">{drawn}</p> });
    let over = lang.pick("예매가 끝난 공연입니다.", "This concert can no longer be booked.");
    let is_shut = visit.just_did("closed") && (line_opens.is_some() || summary.open_date_count == 0);
    let openings = [
        (lang.pick("대기열 오픈", "Line opens"), summary.queue_opens_at),
        (lang.pick("예매 오픈", "Sale opens"), summary.sale_opens_at),
    ];
    let mut openings: Vec<_> = (openings.into_iter())
        .filter_map(|(name, at)| Some((name, time::long(at.filter(|&at| now < at.into())?, zone, lang))))
        .collect();
    if !openings.is_empty() {
        openings.push((lang.pick("시간대", "Time zone"), zone.name().to_string()));
    }
    view! {
        <section class="card stack on-sale" aria-label=lang.pick("예매", "Booking")>
            <p class="row spread">
                <strong class="price">{prices(summary, lang)}</strong>
                {status}
            </p>
            {concert.notice.as_deref().map(|notice| ui::notice(Tone::Info, notice))}
            {is_shut.then(|| view! { <div class=line_opens.map(|_| "until-open")>{ui::notice(Tone::Warn, Code::SaleClosed.message(lang))}</div> })}
            {countdowns}
            {draw}
            {(summary.open_date_count == 0).then(|| view! { <p class="muted">{over}</p> })}
            {(!openings.is_empty()).then(|| view! { <div class="small">{ui::facts(openings)}</div> })}
            {(summary.open_date_count > 0 && summary.published).then(|| way_in(visit, concert))}
        </section>
    }
    .html()
}

fn way_in(visit: &Visit, concert: &ConcertDetail) -> Html {
    let (lang, id) = (visit.lang, concert.summary.concert_id);
    let link =
        |path: String, label: &'static str| view! { <a class="button primary block" href=path>{label}</a> }.html();
    match visit.caller.known() {
        Err(_) => link(
            with_query("/sign-in", &[("next", &paths::concert(id))]),
            lang.pick("로그인하고 예매하기", "Sign in to book"),
        ),
        Ok(identity) if concert.verified_email_only && !identity.verified => {
            let rule = ui::notice(
                Tone::Info,
                lang.pick("이메일을 인증해야 예매할 수 있습니다.", "Confirm your e-mail to book."),
            );
            view! { {rule} {visit.engine.site().sends_mail.then(|| account::verification_form(visit))} }.html()
        }
        Ok(_) => {
            let label = match visit.engine.known_standing(&visit.caller, id) {
                Some(_) => lang.pick("내 순서로 돌아가기", "Back to my place in line"),
                None if concert.summary.seats_left == 0 => {
                    lang.pick("취소표 기다리기", "Join the line for returned seats")
                }
                None if concert.summary.opens_later(visit.engine.now()) => {
                    lang.pick("대기열에 줄 서기", "Join the line")
                }
                None => lang.pick("예매하기", "Join the line"),
            };
            view! {
                <form class="join" method="post" action=paths::line(id)>
                    <button class="button primary block">{label}</button>
                </form>
            }
            .html()
        }
    }
}
