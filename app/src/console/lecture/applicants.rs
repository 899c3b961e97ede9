//! Who has a place in a lecture and who waits, with an organiser's changes to both.

use axum::extract::Path;
use usher_domain::account::Employee;
use usher_domain::input::bare_name;
use usher_domain::lecture::{Application, LectureDetail};
use usher_domain::{Code, Fault, Lang, LectureId, Refusal, Text};

use super::path;
use crate::console::draft::sent_by;
use crate::console::frame::{STRANGER, frame};
use crate::console::widgets::{
    all, button, card, exports, heading, hint, over, post, row, search, table, text, titled,
};
use crate::lecture::{places, when};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, Tone, time};

const ROWS_SHOWN: usize = 200;

pub async fn show(visit: Visit, Path(id): Path<LectureId>) -> Reply {
    page(&visit, id, &Form::new(visit.lang)).await
}

pub async fn change(visit: Visit, Path(id): Path<LectureId>, form: Form) -> Reply {
    let (engine, caller) = (&visit.engine, &visit.caller);
    caller.lecture_organiser()?;
    let (typed, listed) = (Text::from(form.text("traineeId").trim()), Text::from(form.text("who")));
    let is_known = engine
        .employees_numbered(caller, vec![typed.clone()])
        .await
        .is_ok_and(|known| known.values().any(|employee| employee.active));
    let outcome = match form.text("do") {
        "apply" => engine.apply_for(caller, id, typed).await.map(|()| "signed-up"),
        "wait" => {
            engine.join_waitlist(caller, id, typed).await.map(|at| if at == 0 { "signed-up" } else { "waitlisted" })
        }
        "remove" => engine.remove_applicant(caller, id, listed).await.map(|()| "removed"),
        "leave" => engine.leave_waitlist(caller, id, listed).await.map(|()| "removed"),
        _ => Err(Code::InvalidRequest.into()),
    };
    match outcome {
        Ok("signed-up" | "waitlisted") if !is_known => done(&path(id), STRANGER),
        Ok(what) => done(&path(id), what),
        Err(refusal) if refusal.code == Code::AlreadyApplied => {
            let fault = Fault::new("이미 신청한 직원입니다.", "They already have a place.");
            page(&visit, id, &form.refused(refusal.because("traineeId", fault))?).await
        }
        Err(refusal) => page(&visit, id, &form.refused(refusal)?).await,
    }
}

async fn page(visit: &Visit, id: LectureId, form: &Form) -> Reply {
    let lang = visit.lang;
    let applicants = visit.engine.applicants(&visit.caller, id).await?;
    let LectureDetail { lecture, text, waiting, .. } = visit.engine.lecture(&visit.caller, id).await?;
    let buttons = [
        places(visit, &lecture),
        button(&format!("/lectures/{id}"), lang.pick("강연 페이지", "Employees' page"), "compact"),
        all((!lecture.called_off).then(|| button(&format!("{}/edit", path(id)), lang.pick("수정", "Edit"), "compact"))),
    ];
    let is_open = !lecture.called_off && !lecture.has_begun(visit.engine.now());
    let taken =
        format!("{} {} / {}", lang.pick("신청자", "Applicants"), grouped(lecture.taken), grouped(lecture.capacity));
    let waiting = format!("{} {}", lang.pick("대기자", "Waitlist"), grouped(waiting as i64));
    let content = [
        over(
            heading(&lecture.name, buttons),
            &format!("{} · {} · {}", when(visit, &lecture), text.location, text.trainer),
        ),
        all(is_open.then(|| sign_up(form, lecture.places_left() == 0, lang))),
        titled(&taken, [exports(&format!("{}/trainees", path(id)), lang), seated(visit, &applicants)]),
        titled(&waiting, [waitlist(visit, id).await?]),
    ];
    frame(visit, &lecture.name, form, all(content))
}

fn seated(visit: &Visit, applicants: &[(Application, Option<Employee>)]) -> Html {
    let (lang, words) = (visit.lang, bare_name(visit.asked("q").trim()));
    let matches = |text: &str| bare_name(text).contains(&words);
    let found = applicants.iter().filter(|(application, employee)| {
        matches(&application.trainee) || employee.as_ref().is_some_and(|employee| matches(&employee.name))
    });
    let rows = found.take(ROWS_SHOWN).map(|(application, employee)| {
        let remove = confirm(
            lang.pick("제외", "Remove"),
            lang.pick(
                "시작 전이면 이 자리는 첫 번째 대기자에게 갑니다.",
                "Before the start, the place goes to the head of the waitlist.",
            ),
            act(
                "remove",
                &[("who", &application.trainee)],
                lang.pick("명단에서 제외", "Take them off the list"),
                "danger",
            ),
        );
        let applied = time::stamp(application.applied_at, visit.engine.zone());
        [name(employee.as_ref(), lang), text(&application.trainee), text(applied), remove]
    });
    let headings = lang.pick(["이름", "사번", "신청 시각", ""], ["Name", "Employee number", "Applied", ""]);
    let list = table(headings, rows, lang.pick("신청자가 없습니다.", "Nobody is on the list."));
    if applicants.len() <= ROWS_SHOWN && words.is_empty() {
        return list;
    }
    all([search(visit, lang.pick("이름 또는 사번", "Name or employee number")), list, cut_short(lang)])
}

async fn waitlist(visit: &Visit, id: LectureId) -> Result<Html, Refusal> {
    let (lang, mut numbers) = (visit.lang, visit.engine.waitlist(&visit.caller, id)?);
    let more = (numbers.len() > ROWS_SHOWN).then(|| cut_short(lang));
    numbers.truncate(ROWS_SHOWN);
    let employees = visit.engine.employees_numbered(&visit.caller, numbers.clone()).await?;
    let rows = (1..).zip(&numbers).map(|(position, number): (u32, _)| {
        let leave = confirm(
            lang.pick("제외", "Remove"),
            lang.pick("대기 순번을 잃게 됩니다.", "They lose their position."),
            act("leave", &[("who", number)], lang.pick("대기자에서 제외", "Take them off the waitlist"), "danger"),
        );
        [name(employees.get(number), lang), text(number), text(position), leave]
    });
    let headings = lang.pick(["이름", "사번", "순번", ""], ["Name", "Employee number", "Position", ""]);
    Ok(all([table(headings, rows, lang.pick("대기자가 없습니다.", "Nobody is waiting.")), all(more)]))
}

fn sign_up(form: &Form, is_full: bool, lang: Lang) -> Html {
    let typed = sent_by(form, &["apply", "wait"]).unwrap_or(Form::new(lang));
    let button = match is_full {
        true => submit("wait", lang.pick("대기자로 등록", "Add to the waitlist"), "primary"),
        false => submit("apply", lang.pick("대신 신청", "Sign them up"), "primary"),
    };
    let number = typed.field("traineeId", lang.pick("사번", "Employee number")).required().text();
    card(lang.pick("직원 추가", "Add an employee"), [post([number, row([button])])])
}

/// A number that the roster does not know is usually a typing slip.
fn name(employee: Option<&Employee>, lang: Lang) -> Html {
    match employee {
        None => ui::badge(Tone::Warn, lang.pick("명부에 없음", "Not on the roster")),
        Some(Employee { name, active: true, .. }) => text(name),
        Some(leaver) => row([text(&leaver.name), ui::badge(Tone::Warn, lang.pick("비활성", "Deactivated"))]),
    }
}

fn cut_short(lang: Lang) -> Html {
    hint(&lang.pick(format!("처음 {ROWS_SHOWN}명까지 보여 줍니다."), format!("The first {ROWS_SHOWN} are shown.")))
}
