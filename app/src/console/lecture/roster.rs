//! The employees on the roster: finding them, deactivating leavers, reissuing invitations and deleting mistakes.

use leptos::prelude::*;
use usher_domain::account::Employee;
use usher_domain::{Code, Lang, Text};

use crate::console::draft::is_repeat;
use crate::console::frame::{REPEATED, frame};
use crate::console::widgets::{all, also_mailed, button, heading, over, row, search, secret, table, text};
use crate::page::{Reply, Visit, redirect, with_query};
use crate::ui::action::{act, confirm, done};
use crate::ui::{self, Form, Html, ToHtml, Tone};

const PATH: &str = "/admin/roster";
const ROWS_A_PAGE: usize = 50;

pub async fn show(visit: Visit) -> Reply {
    page(&visit, &Form::new(visit.lang), None).await
}

pub async fn change(visit: Visit, form: Form) -> Reply {
    let (lang, who) = (visit.lang, Text::from(form.text("who")));
    match form.text("do") {
        "reissue" if is_repeat(&visit, &form).await? => done(PATH, REPEATED),
        "reissue" => {
            let invited = visit.engine.reissue_invitation(&visit.caller, who).await?;
            let explanation = lang.pick(
                format!("{}님의 새 초대 링크입니다. 30일 동안 한 번 쓸 수 있습니다.", invited.name),
                format!("The new invitation for {}. It works once, for 30 days.", invited.name),
            );
            let explanation = explanation + if invited.email.is_some() { also_mailed(&visit) } else { "" };
            page(&visit, &form, invited.invitation_url.map(|link| secret(&explanation, &link))).await
        }
        action @ ("activate" | "deactivate") => {
            visit.engine.set_employee_active(&visit.caller, who.clone(), action == "activate").await?;
            redirect(format!("{}#{}", same_page(&visit, "saved"), anchor(&who)))
        }
        "delete" => match visit.engine.delete_employee(&visit.caller, who).await {
            // Being gone already, after a second press or a colleague's, is what was asked for.
            Err(refusal) if refusal.code != Code::ResourceNotFound => page(&visit, &form.refused(refusal)?, None).await,
            _ => redirect(same_page(&visit, "employee-deleted")),
        },
        _ => Err(Code::InvalidRequest.into()),
    }
}

fn same_page(visit: &Visit, done: &str) -> String {
    with_query(PATH, &[("q", &visit.asked("q")), ("after", &visit.asked("after")), ("done", done)])
}

async fn page(visit: &Visit, form: &Form, link: Option<Html>) -> Reply {
    let (lang, words, after) = (visit.lang, visit.asked("q"), visit.asked("after"));
    let found = visit.engine.employees(&visit.caller, &words, &after, ROWS_A_PAGE as u32 + 1).await?;
    let turn = |after: &str, label| button(&with_query(PATH, &[("q", &words), ("after", after)]), label, "");
    let first = (!after.is_empty()).then(|| turn("", lang.pick("처음으로", "First page")));
    let next = (found.len() > ROWS_A_PAGE)
        .then(|| turn(&found[ROWS_A_PAGE - 1].trainee, lang.pick("다음 페이지", "Next page")));
    let rows = found.iter().take(ROWS_A_PAGE).map(|employee| cells(employee, lang));
    let title = lang.pick("직원 명부", "Roster");
    let headings = lang.pick(["이름", "사번", "상태", ""], ["Name", "Employee number", "State", ""]);
    let content = [
        heading(title, [button("/admin/roster/import", lang.pick("명부 가져오기", "Import a roster"), "primary")]),
        all(link),
        search(visit, lang.pick("이름, 사번 또는 이메일", "Name, employee number or e-mail")),
        table(headings, rows, lang.pick("찾는 직원이 없습니다.", "No employees found.")),
        row(first.into_iter().chain(next)),
    ];
    frame(visit, title, form, all(content))
}

/// So that a change far down the list comes back to its row.
fn anchor(trainee: &str) -> String {
    format!("employee-{}", &usher_domain::secret::digest(trainee)[..12])
}

pub(super) fn state(employee: &Employee, lang: Lang) -> Html {
    let (tone, korean, english) = match employee {
        Employee { active: false, .. } => (Tone::Plain, "비활성", "Deactivated"),
        Employee { account: None, .. } => (Tone::Info, "초대됨", "Invited"),
        _ => (Tone::Good, "가입함", "Joined"),
    };
    ui::badge(tone, lang.pick(korean, english))
}

fn cells(employee: &Employee, lang: Lang) -> [Html; 4] {
    let key = ui::retry_key();
    let button = |action, label, style| act(action, &[("who", &employee.trainee), ("key", &key)], label, style);
    let reissue = confirm(
        lang.pick("초대 재발급", "Reissue"),
        lang.pick(
            "이전 링크는 무효가 되고, 이미 연결된 계정은 이 사번을 잃습니다.",
            "Earlier links stop working, and an account that has this number loses it.",
        ),
        button("reissue", lang.pick("새 링크 만들기", "Make a new link"), "danger"),
    );
    let deactivate = confirm(
        lang.pick("비활성화", "Deactivate"),
        lang.pick(
            "더는 강연을 신청할 수 없고, 대기 순번은 모두 사라집니다. 이미 받은 자리는 남고, 신청자 명단에 비활성으로 표시됩니다.",
            "They can no longer apply, and they lose every waitlist position. Places that they have stay, marked on each list.",
        ),
        button("deactivate", lang.pick("사번 회수", "Take their number away"), "danger"),
    );
    let delete = confirm(
        lang.pick("삭제", "Delete"),
        lang.pick(
            "잘못 들어간 행에 씁니다. 초대 링크와 대기 순번이 사라지고, 연결된 계정은 이 사번을 잃습니다. 다음 파일에 있으면 다시 초대되니, 퇴사자는 비활성으로 두세요.",
            "For a row that was a mistake. Its links and waitlist positions end, and its account loses the number. A later file that has it invites them again, so keep a leaver deactivated instead.",
        ),
        button("delete", lang.pick("명부에서 삭제", "Delete from the roster"), "danger"),
    );
    let actions = match employee.active {
        true => row([deactivate, reissue, delete]),
        false => row([button("activate", lang.pick("다시 활성화", "Reactivate"), "compact"), delete]),
    };
    let name = over(
        view! { <span id=anchor(&employee.trainee)>{&*employee.name}</span> }.html(),
        employee.email.as_deref().unwrap_or_default(),
    );
    [name, text(&employee.trainee), state(employee, lang), actions]
}
