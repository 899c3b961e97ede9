//! A sale as it runs: its figures and charts, and the controls for publishing and for the line.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::concert::{ConcertForm, Live, QueueMode};
use usher_domain::input::Checks;
use usher_domain::queue::Steering;
use usher_domain::{Code, ConcertId, Lang, Refusal};

use super::{Desk, chart, state};
use crate::console::correction::{Merged, Stored, changed, changed_number, post_remembering};
use crate::console::draft::sent_by;
use crate::console::widgets::{all, card, fields, hint, post, row};
use crate::page::{Reply, Visit};
use crate::text::{self, grouped};
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{Form, Html, ToHtml, fresh};

/// Each figure's names, its value, and whether it is money.
type Figure = (&'static str, &'static str, fn(&Live) -> i64, bool);

const FIGURES: [Figure; 5] = [
    ("대기 중", "Waiting", |live| live.waiting.into(), false),
    ("입장 중", "Inside", |live| live.active.into(), false),
    ("선점 좌석", "Seats held", |live| live.held.into(), false),
    ("판매 좌석", "Seats sold", |live| live.sold.into(), false),
    ("매출", "Revenue", |live| live.revenue.0, true),
];

pub async fn show(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    page(&Desk::open(&visit, id).await?, &Form::new(visit.lang)).await
}

pub async fn figures(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    fresh::part(board(&Desk::open(&visit, id).await?).await?)
}

pub async fn steer(visit: Visit, Path(id): Path<ConcertId>, form: Form) -> Reply {
    let desk = Desk::open(&visit, id).await?;
    if form.text("do") == "steer" {
        let merged = stored(&desk).merge(&form, desk.lang);
        return match adjust(&desk, &merged).await {
            Ok(()) => merged.saved(&desk.path(""), &desk.path("")),
            Err(refusal) => page(&desk, &merged.form.refused(refusal)?).await,
        };
    }
    match carry_out(&desk, &form).await {
        Ok(what) => done(&desk.path(""), what),
        Err(refusal) => page(&desk, &form.refused(refusal)?).await,
    }
}

async fn carry_out(desk: &Desk<'_>, form: &Form) -> Result<&'static str, Refusal> {
    let (engine, caller, id) = (&desk.visit.engine, &desk.visit.caller, desk.id);
    let publish = |published| ConcertForm { published: Some(published), ..ConcertForm::default() };
    let pause = |paused| Steering { paused: Some(paused), ..Steering::default() };
    match form.text("do") {
        "publish" => engine.edit_concert(caller, id, publish(true)).await.map(|()| "published"),
        "unpublish" => engine.edit_concert(caller, id, publish(false)).await.map(|()| "unpublished"),
        // The board says how things stand. A message would outlast a colleague's change.
        "pause" => engine.steer(caller, id, pause(true)).await.map(|()| ""),
        "resume" => engine.steer(caller, id, pause(false)).await.map(|()| ""),
        "hush" => engine.steer(caller, id, Steering { notice: Some(None), ..Steering::default() }).await.map(|()| ""),
        _ => Err(Code::InvalidRequest.into()),
    }
}

async fn adjust(desk: &Desk<'_>, merged: &Merged) -> Result<(), Refusal> {
    merged.check()?;
    let (form, mut checks) = (&merged.form, Checks::default());
    let steering = Steering {
        paused: None,
        active_limit: changed_number(form, "activeLimit", &mut checks),
        batch_size: form.has("batchSize").then(|| changed_number(form, "batchSize", &mut checks)).flatten(),
        notice: changed(form, "notice").map(Some),
    };
    checks.finish()?;
    desk.visit.engine.steer(&desk.visit.caller, desk.id, steering).await
}

fn stored(desk: &Desk) -> Stored {
    let (queue, notice) = (desk.concert.queue, desk.concert.notice.as_deref().unwrap_or_default());
    let batch = (queue.mode == QueueMode::Batch).then(|| ("batchSize", queue.batch_size.to_string()));
    Stored::new(
        [("activeLimit", queue.active_limit.to_string()), ("notice", notice.to_owned())].into_iter().chain(batch),
    )
}

async fn page(desk: &Desk<'_>, form: &Form) -> Reply {
    let (lang, published) = (desk.lang, desk.concert.summary.published);
    let publish = (!published).then(|| {
        let note = lang.pick(
            "운영자만 볼 수 있습니다. 미리 보고 공개해 주세요.",
            "Only organisers can see it. Preview it, then publish it.",
        );
        card(
            lang.pick("아직 초안입니다", "This is a draft"),
            [hint(note), act("publish", &[], lang.pick("공개", "Publish"), "primary")],
        )
    });
    let unpublish = published.then(|| {
        let consequence = lang.pick(
            "공연 페이지가 사라지고, 대기열이 멈추며, 새로 줄을 서거나 좌석을 선점할 수 없습니다. 판매된 티켓은 유효합니다.",
            "Its page disappears, the line pauses, and nobody can join it or hold seats. Sold tickets stay valid.",
        );
        let button = act("unpublish", &[], lang.pick("초안으로 되돌리기", "Make it a draft again"), "danger");
        confirm(lang.pick("공개 취소", "Unpublish"), consequence, button)
    });
    // Outside the board, so that no update swallows a press. The style shows those that fit the board.
    let pause = post([row([
        submit("resume", lang.pick("입장 재개", "Resume admission"), "primary resume"),
        submit("pause", lang.pick("입장 일시 중지", "Pause admission"), "pause"),
        submit("hush", lang.pick("공지 내리기", "Take the notice down"), "hush"),
    ])]);
    let board = fresh::whole(desk.path("/figures"), board(desk).await?, lang);
    desk.page("", form, [desk.warnings(), all(publish), pause, board, controls(desk, form), all(unpublish)])
}

async fn board(desk: &Desk<'_>) -> Result<Html, Refusal> {
    let (lang, concert) = (desk.lang, &desk.concert);
    let trend = desk.visit.engine.trend(&desk.visit.caller, desk.id).await?;
    let minutes = (trend.span.1.millis_since(trend.span.0) + 30_000) / 60_000;
    let charts = all(FIGURES.iter().map(|figure| figure_card(figure, &trend, lang)));
    let limit = grouped(concert.queue.active_limit);
    let status = row([
        state(desk.visit, &concert.summary, &desk.zone),
        // With no date on sale none are left, which would read as a sell-out.
        all((concert.summary.open_date_count > 0).then(|| hint(&text::seats_left(concert.summary.seats_left, lang)))),
        hint(&lang.pick(format!("동시 입장 {limit}명까지"), format!("Up to {limit} inside"))),
    ]);
    // Its field is at the foot of the page, where a notice that has had its day is forgotten.
    let notice = concert.notice.as_deref().map(|notice| {
        let told = lang.pick(format!("대기자에게 보이는 공지: {notice}"), format!("The line is being told: {notice}"));
        view! { <p id="told" class="hint">{told}</p> }
    });
    Ok(view! {
        <div id=concert.summary.paused.then_some("paused")>{status}</div>
        {notice}
        <div class="figures">{charts}</div>
        {hint(&lang.pick(format!("그래프는 최근 {minutes}분입니다."), format!("The charts show the last {minutes} min.")))}
    }
    .html())
}

fn figure_card(&(korean, english, value, is_money): &Figure, trend: &usher_engine::Trend, lang: Lang) -> Html {
    let points: Vec<_> = trend.samples.iter().map(|(at, live)| (*at, value(live))).collect();
    let shown = |number: i64| if is_money { text::won(number, lang) } else { grouped(number) };
    let name = lang.pick(korean, english);
    let peak = shown(points.iter().map(|&(_, value)| value).max().unwrap_or(0));
    let peak = format!("{} {peak}", lang.pick("최고", "Peak"));
    view! {
        <section class="card" aria-label=name>
            <h2>{name}</h2>
            <p class="amount">{shown(points.last().map_or(0, |&(_, value)| value))}</p>
            {chart::steps(&points, trend.span, format!("{name}: {peak}"))}
            {hint(&peak)}
        </section>
    }
    .html()
}

fn controls(desk: &Desk, form: &Form) -> Html {
    let (lang, concert) = (desk.lang, &desk.concert);
    let form = sent_by(form, &["steer"]).unwrap_or_else(|| stored(desk).open(desk.visit));
    let limit = form.field("activeLimit", lang.pick("동시 입장 인원", "Buyers inside at once"));
    let limit =
        limit.hint(lang.pick("줄여도 이미 입장한 사람은 그대로입니다.", "Lowering it throws nobody out.")).number();
    let batch = (concert.queue.mode == QueueMode::Batch)
        .then(|| form.field("batchSize", lang.pick("한 번에 입장할 인원", "Batch size")).number());
    let notice = form.field("notice", lang.pick("대기자에게 보일 공지", "Notice to everyone in line"));
    let controls = post_remembering(
        &form,
        [fields([limit, all(batch)]), notice.text(), row([submit("steer", lang.pick("적용", "Apply"), "primary")])],
    );
    card(lang.pick("대기열 조정", "Steer the line"), [controls])
}
