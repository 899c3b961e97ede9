//! One lecture: applying, cancelling and the waitlist.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::lecture::LectureDetail;
use usher_domain::{Code, Lang, LectureId, Refusal};

use super::{explain_forbidden, path, places, when};
use crate::page::{Failure, Reply, Visit, redirect, with_query};
use crate::text::grouped;
use crate::ui::action::{act, confirm, done};
use crate::ui::{self, Form, Html, ToHtml, Tone, fresh};

pub async fn show(visit: Visit, Path(id): Path<LectureId>) -> Reply {
    match page(&visit, id, None).await {
        // A lecture that is not listed yet is gone for someone who has just left it.
        Err(Failure(refusal)) if refusal.code == Code::ResourceNotFound && gave_up(&visit).is_some() => {
            done("/lectures/mine", &visit.asked("done"))
        }
        reply => reply,
    }
}

pub fn gave_up(visit: &Visit) -> Option<Html> {
    let news = [
        ("canceled", visit.lang.pick("신청을 취소했습니다.", "You gave up your place.")),
        ("left", visit.lang.pick("대기를 취소했습니다.", "You left the waitlist.")),
    ];
    news.into_iter().find(|(what, _)| visit.just_did(what)).map(|(_, news)| ui::notice(Tone::Good, news))
}

pub async fn standing(visit: Visit, Path(id): Path<LectureId>) -> Reply {
    fresh::part(panel(&visit, &visit.engine.lecture(&visit.caller, id).await?))
}

pub async fn change(visit: Visit, Path(id): Path<LectureId>, form: Form) -> Reply {
    let (engine, caller) = (&visit.engine, &visit.caller);
    let trainee = caller.known()?.trainee.clone().ok_or(Code::Forbidden)?;
    let outcome = match form.text("do") {
        "apply" => engine.apply_for(caller, id, trainee).await,
        "cancel" => engine.cancel_application(caller, id, trainee).await,
        "wait" => engine.join_waitlist(caller, id, trainee).await.map(drop),
        "leave" => engine.leave_waitlist(caller, id, trainee).await,
        _ => Err(Code::InvalidRequest.into()),
    };
    match outcome {
        // A second click finds it done already, and the page says how things stand.
        Err(refusal) if !matches!(refusal.code, Code::AlreadyApplied | Code::ResourceNotFound) => {
            page(&visit, id, Some(&refusal)).await
        }
        _ if form.text("do") == "cancel" => done(&path(id), "canceled"),
        _ if form.text("do") == "leave" => done(&path(id), "left"),
        _ => redirect(path(id)),
    }
}

pub fn position_text(position: usize, lang: Lang) -> String {
    let position = grouped(position as i64);
    lang.pick(format!("대기 {position}번"), format!("Number {position} on the waitlist"))
}

async fn page(visit: &Visit, id: LectureId, refusal: Option<&Refusal>) -> Reply {
    let (lang, detail) = (visit.lang, visit.engine.lecture(&visit.caller, id).await.map_err(explain_forbidden)?);
    let LectureDetail { lecture, text, .. } = &detail;
    let problem = refusal.map(|refusal| match refusal.code {
        Code::StateIsFull => lang.pick(
            "그 사이 정원이 찼습니다. 대기자로 등록할 수 있습니다.",
            "The lecture filled up in the meantime. You can join the waitlist.",
        ),
        _ => refusal.message(lang),
    });
    // The back button can return to this news after the reader has applied or joined the waitlist again.
    let is_out = !detail.applied && detail.position.is_none() && refusal.is_none();
    let facts = ui::facts([
        (lang.pick("일시", "When"), when(visit, lecture)),
        (lang.pick("장소", "Where"), text.location.to_string()),
        (lang.pick("강연자", "Speaker"), text.trainer.to_string()),
    ]);
    let content = view! {
        {ui::back("/lectures", lang.pick("전체 강연", "All lectures"))}
        <h1>{&*lecture.name}</h1>
        {problem.map(|problem| ui::notice(Tone::Bad, problem))}
        {gave_up(visit).filter(|_| is_out)}
        <div class="card stack">{facts} {fresh::whole(format!("{}/standing", path(id)), panel(visit, &detail), lang)}</div>
        <section class="card stack"><h2>{lang.pick("강연 소개", "About")}</h2> {ui::prose(&text.content)}</section>
    };
    visit.page(&lecture.name).narrow().refused(refusal).render(content.html())
}

fn panel(visit: &Visit, detail: &LectureDetail) -> Html {
    let (lang, lecture) = (visit.lang, &detail.lecture);
    let (taken, capacity, waiting) =
        (grouped(lecture.taken), grouped(lecture.capacity), grouped(detail.waiting as i64));
    let count = lang.pick(
        format!("정원 {capacity}명 중 {taken}명 신청 · 대기 {waiting}명"),
        format!("{taken} of {capacity} taken · {waiting} waiting"),
    );
    view! {
        <div class="row spread">{places(visit, lecture)} <p class="hint">{count}</p></div>
        <progress max=lecture.capacity value=lecture.taken aria-label=lang.pick("신청 현황", "Places taken")></progress>
        {choices(visit, detail)}
    }
    .html()
}

fn choices(visit: &Visit, LectureDetail { lecture, applied, position, .. }: &LectureDetail) -> Html {
    let lang = visit.lang;
    let say = |tone, korean, english| ui::notice(tone, lang.pick(korean, english));
    match position {
        _ if lecture.called_off => say(Tone::Warn, "취소된 강연입니다.", "This lecture was called off."),
        _ if lecture.has_begun(visit.engine.now()) && *applied => {
            say(Tone::Good, "신청한 강연입니다.", "You have a place.")
        }
        _ if lecture.has_begun(visit.engine.now()) => ui::notice(Tone::Info, Code::LectureClosed.message(lang)),
        _ if *applied => {
            let cancel = confirm(
                lang.pick("신청 취소", "Cancel my place"),
                lang.pick(
                    "대기자가 있으면 자리가 바로 넘어갑니다.",
                    "If someone is waiting, the place goes to them at once.",
                ),
                act("cancel", &[], lang.pick("신청 취소하기", "Give up my place"), "danger"),
            );
            [
                say(Tone::Good, "신청되었습니다.", "You have a place."),
                ui::calendar_link(&path(lecture.id), lang),
                cancel,
            ]
            .html()
        }
        Some(position) => {
            let note = lang.pick("자리가 나면 차례대로 자동 신청됩니다.", "A freed place goes to the first in line.");
            let leave = confirm(
                lang.pick("대기 취소", "Leave the waitlist"),
                lang.pick("다시 등록하면 맨 뒤에서 시작합니다.", "If you join again, you start at the back."),
                act("leave", &[], lang.pick("대기 취소하기", "Give up my position"), "danger"),
            );
            [ui::notice(Tone::Info, &format!("{}. {note}", position_text(*position, lang))), leave].html()
        }
        None if visit.caller.identity.is_none() => {
            let href = with_query("/sign-in", &[("next", &path(lecture.id))]);
            view! { <a class="button primary block" href=href>{lang.pick("로그인하고 신청", "Sign in to apply")}</a> }
                .html()
        }
        None if visit.caller.trainee().is_none() => say(
            Tone::Info,
            "신청하려면 사번이 필요합니다. 담당자에게 초대 링크를 요청해 주세요.",
            "Applying needs an employee number. Ask the organiser for your invitation link.",
        ),
        None if lecture.places_left() == 0 => {
            act("wait", &[], lang.pick("대기자로 등록", "Join the waitlist"), "primary block")
        }
        None => act("apply", &[], lang.pick("신청하기", "Apply"), "primary block"),
    }
}
