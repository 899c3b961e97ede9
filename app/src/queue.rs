//! Joining a line, the waiting page, and the turn that the pages after it need.
//!
//! A browser keeps no queue token. Its place is found by account, so it follows a person from tab to tab.

use axum::Router;
use axum::extract::Path;
use axum::routing::{get, post};
use leptos::prelude::*;
use usher_domain::queue::{QueueStatus, Standing};
use usher_domain::{Caller, Code, ConcertId, Instant, Lang, Refusal};
use usher_engine::{Engine, Outcome};

use crate::concert::{self, Step};
use crate::live::call::Answer;
use crate::live::clock::Deadline;
use crate::live::waiting_room::{Line, Place, Stage, WaitingRoom};
use crate::page::{Reply, Visit, redirect};
use crate::paths;
use crate::ui::action::done;
use crate::ui::{Form, Html, ToHtml};

/// Without JavaScript the whole page reloads, which is not done as often as a poll.
const MIN_REFRESH_SECONDS: u32 = 5;

tokio::task_local! {
    /// The engine, for the poll's server function, which runs outside any [`Visit`].
    pub static POLLED: Engine;
}

pub fn routes() -> Router {
    Router::new()
        .route("/concerts/{concert}/line", get(wait).post(join))
        .route("/concerts/{concert}/leave", post(leave))
}

/// The caller with their queue token, and where it stands.
pub async fn turn(visit: &Visit, concert: ConcertId) -> Outcome<(Caller, Standing)> {
    let standing = visit.engine.standing(&visit.caller, concert).await?;
    Ok((Caller { queue_token: Some(standing.token), ..visit.caller.clone() }, standing))
}

fn lacks_turn(refusal: &Refusal) -> bool {
    matches!(refusal.code, Code::StillWaiting | Code::InvalidQueueToken)
}

/// Sends someone whose turn it is not to the waiting page, which says why.
pub fn or_line(concert: ConcertId, reply: Reply) -> Reply {
    reply.or_else(|failure| if lacks_turn(&failure.0) { redirect(paths::line(concert)) } else { Err(failure) })
}

/// As [`or_line`], for a server function.
pub fn answer<T>(visit: &Visit, concert: ConcertId, outcome: Outcome<T>) -> Answer<T> {
    match outcome {
        Err(refusal) if lacks_turn(&refusal) || refusal.code == Code::Unauthenticated => {
            Answer::Go(paths::line(concert))
        }
        outcome => Answer::of(outcome, visit.lang),
    }
}

pub async fn poll(token: &str) -> Option<Place> {
    let engine = POLLED.get();
    let polled = async { engine.poll(token.parse()?).await };
    match polled.await {
        Ok(standing) => Some(place(&standing, engine.now())),
        Err(refusal) => (refusal.code == Code::InvalidQueueToken).then(Place::default),
    }
}

/// Restarts a waiting token's time. Coming back from aside, or starting anew, is left to a person.
pub async fn renew(visit: &Visit, concert: ConcertId) -> Outcome<()> {
    let standing = visit.engine.standing(&visit.caller, concert).await?;
    if standing.status == QueueStatus::Waiting && !standing.set_aside {
        visit.engine.join(&visit.caller, concert).await?;
    }
    Ok(())
}

fn place(standing: &Standing, now: Instant) -> Place {
    Place {
        stage: match standing {
            Standing { status: QueueStatus::Active, .. } => Stage::Called,
            Standing { set_aside: true, .. } => Stage::Aside,
            Standing { position: None, .. } => Stage::Draw,
            _ => Stage::Waiting,
        },
        position: standing.position.unwrap_or_default(),
        wait_seconds: standing.estimated_wait_seconds,
        poll_millis: standing.poll_after_millis,
        life_seconds: u32::try_from(Instant::from(standing.expires_at).millis_since(now) / 1000).unwrap_or_default(),
        paused: standing.paused,
        notice: standing.notice.as_deref().unwrap_or_default().to_owned(),
        seats_left: standing.seats_left,
        sale_ended: standing.sale_ended,
        opens_at: standing.sale_opens_at.map_or(0, |at| at.0),
    }
}

async fn join(visit: Visit, Path(concert): Path<ConcertId>) -> Reply {
    let joined = match visit.engine.join(&visit.caller, concert).await {
        // The button was on a page that is out of date, as when the opening is put off.
        Err(refusal) if refusal.code == Code::SaleClosed => return done(&paths::concert(concert), "closed"),
        joined => joined?,
    };
    redirect(match joined.value {
        Standing { reservation_id: Some(hold), .. } => paths::reservation(hold),
        Standing { status: QueueStatus::Active, .. } => paths::dates(concert),
        // In the address, the progress bar's start survives a reload.
        Standing { position: Some(position), .. } => format!("{}?from={position}", paths::line(concert)),
        _ => paths::line(concert),
    })
}

async fn leave(visit: Visit, Path(concert): Path<ConcertId>) -> Reply {
    let left = async { visit.engine.leave(&turn(&visit, concert).await?.0).await };
    match left.await {
        Err(refusal) if !lacks_turn(&refusal) => Err(refusal.into()),
        _ => redirect(paths::concert(concert)),
    }
}

async fn wait(visit: Visit, Path(id): Path<ConcertId>, query: Form) -> Reply {
    let (lang, concert, now) = (visit.lang, visit.engine.lobby(&visit.caller, id).await?, visit.engine.now());
    let standing = match visit.engine.standing(&visit.caller, id).await {
        Err(refusal) if lacks_turn(&refusal) => None,
        standing => Some(standing?),
    };
    let place = standing.as_ref().map(|standing| place(standing, now)).unwrap_or_default();
    let (name, token_seconds) = (&*concert.name, concert.token_seconds);
    if place.wants_renewal(token_seconds) {
        // The page is worth showing either way, and the next one tries again.
        _ = renew(&visit, id).await;
    }
    let line = Line {
        concert: id,
        name: name.to_owned(),
        token: standing.as_ref().map(|standing| uuid::Uuid::from(standing.token).to_string()).unwrap_or_default(),
        token_seconds,
        joined_at: query.text("from").parse().unwrap_or(place.position),
        opening: concert.sale_opens_at.and_then(|at| Deadline::ahead(at, now)),
    };
    let refresh = (place.poll_millis / 1000).max(MIN_REFRESH_SECONDS).min(token_seconds.div_ceil(4));
    let arrival = standing.as_ref().map(|standing| standing.arrival_number);

    visit.page(&place.title(name, lang)).narrow().refresh(arrival.map(|_| refresh)).render(view! {
        {concert::step_heading(Step::Line, name, lang.pick("대기실", "Waiting room"), lang)}
        <WaitingRoom lang line place />
        {concert.shuffle.as_ref().map(|shuffle| concert::draw(shuffle, arrival, lang))}
        {arrival.map(|_| leave_form(id, lang))}
    })
}

/// Asks first, as a place cannot be had back.
pub fn leave_form(concert: ConcertId, lang: Lang) -> Html {
    view! {
        <details class="muted small">
            <summary>{lang.pick("대기열에서 나가기", "Leave the line")}</summary>
            <form class="row spread" method="post" action=paths::concert(concert) + "/leave">
                <p>{lang.pick("다시 오면 맨 뒤에서 시작합니다.", "If you come back, you start at the end.")}</p>
                <button class="button danger compact">{lang.pick("나가기", "Yes, leave")}</button>
            </form>
        </details>
    }
    .html()
}
