//! Uploading a roster, and the invitation links that come of it.

use axum::extract::Multipart;
use axum::http::StatusCode;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use leptos::prelude::*;
use usher_domain::account::Invited;
use usher_domain::{Code, Fault, Lang, Refusal};
use usher_engine::MAX_UPLOAD_BYTES;

use crate::console::frame::frame;
use crate::console::widgets::{all, card, heading, hint, over, row, table, text, titled};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::submit;
use crate::ui::{self, Form, Html, ToHtml, Tone};

const LINKS_SHOWN: usize = 200;

pub async fn show(visit: Visit) -> Reply {
    visit.caller.lecture_organiser()?;
    page(&visit, &Form::new(visit.lang), upload_form(&Form::new(visit.lang), visit.lang))
}

pub async fn upload(visit: Visit, body: Multipart) -> Reply {
    visit.caller.lecture_organiser()?;
    let form = Form::new(visit.lang).with("do", "import").with("file", "");
    match import(&visit, body).await {
        Ok(content) => page(&visit, &form, content),
        Err(refusal) => {
            let form = form.refused(refusal)?;
            let nothing = visit.lang.pick(
                "아무것도 가져오지 않았습니다. 파일을 고쳐 다시 올려 주세요.",
                "Nothing is imported. Correct the file, and choose it again.",
            );
            page(&visit, &form, all([hint(nothing), upload_form(&form, visit.lang)]))
        }
    }
}

async fn import(visit: &Visit, body: Multipart) -> Result<Html, Refusal> {
    let (file, warned) = receive(body).await?;
    let preview = visit.engine.preview_roster(&visit.caller, file.clone()).await?;
    if let Some(warning) = preview.warning.filter(|_| !warned) {
        return Ok(second_look(&warning, &file, visit.lang));
    }
    let employees = visit.engine.import_employees(&visit.caller, preview.rows).await?;
    let [total, added, changed] = [employees.len(), preview.added, preview.changed].map(|count| grouped(count as i64));
    let summary = visit.lang.pick(
        format!("{total}명을 가져왔습니다. 새 직원 {added}명, 변경 {changed}명."),
        format!("Imported {total}: {added} new, {changed} changed."),
    );
    Ok(all([
        ui::notice(Tone::Good, &summary),
        invitations(visit, employees, preview.added + preview.changed == 0).await?,
    ]))
}

/// The file, and whether it is one that came back from the warning.
async fn receive(mut body: Multipart) -> Result<(Vec<u8>, bool), Refusal> {
    let unread = |error: axum::extract::multipart::MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge,
        _ => Code::InvalidRequest,
    };
    let field = body.next_field().await.map_err(unread)?.ok_or_else(|| Fault::required().at("file"))?;
    let warned = field.name() == Some("warned");
    let bytes = field.bytes().await.map_err(unread)?;
    Ok((if warned { BASE64_STANDARD.decode(bytes).or(Err(Code::InvalidRequest))? } else { bytes.into() }, warned))
}

fn page(visit: &Visit, form: &Form, content: Html) -> Reply {
    let title = visit.lang.pick("명부 가져오기", "Import a roster");
    let back = ui::back("/admin/roster", visit.lang.pick("직원 명부", "Roster"));
    frame(visit, title, form, all([back, heading(title, None), content]))
}

fn upload_form(form: &Form, lang: Lang) -> Html {
    let file = form.field("file", lang.pick("명부 파일 (XLSX 또는 CSV)", "Roster file (XLSX or CSV)")).hint(lang.pick(
        "사번, 이름, 이메일 열이 있어야 합니다. 이미 있는 사번은 갱신하고, 파일에 없는 직원은 그대로 둡니다. 50,000행, 20MB까지입니다.",
        "It needs columns for employee number, name and e-mail. Known numbers are updated, and nobody is removed. Up to 50,000 rows and 20 MB.",
    ));
    view! {
        <form method="post" enctype="multipart/form-data" class="card stack" data-most-bytes=MAX_UPLOAD_BYTES data-too-large=Code::TooLarge.message(lang)>
            {file.required().input("file")}
            {row([submit("import", lang.pick("가져오기", "Import"), "primary")])}
        </form>
    }
    .html()
}

/// The file rides along in the page, so that it need not be chosen again and no node has to keep it.
fn second_look(warning: &Fault, file: &[u8], lang: Lang) -> Html {
    let anyway = view! {
        <form method="post" enctype="multipart/form-data">
            <input type="hidden" name="warned" value=BASE64_STANDARD.encode(file) />
            {submit("import", lang.pick("맞습니다. 그대로 가져오기", "It is right: import it as it is"), "")}
        </form>
    };
    let title = lang.pick("아직 가져오지 않았습니다", "Nothing is imported yet");
    all([
        card(title, [ui::notice(Tone::Warn, warning.message(lang)), anyway.html()]),
        upload_form(&Form::new(lang), lang),
    ])
}

/// Only digests of the links are stored, so their file is part of this page. A repeated import mails nobody, and is
/// the way to fresh links for all who have not joined.
async fn invitations(visit: &Visit, mut employees: Vec<Invited>, is_repeat: bool) -> Result<Html, Refusal> {
    let lang = visit.lang;
    employees.retain(|employee| employee.invitation_url.is_some());
    if visit.engine.site().sends_mail && !is_repeat {
        return Ok(hint(
            lang.pick("새 주소마다 초대 메일을 보냅니다.", "Each new address is being mailed its invitation."),
        ));
    }
    if employees.is_empty() {
        return Ok(hint(lang.pick("새로 초대할 직원이 없습니다.", "Nobody needs an invitation.")));
    }
    let rows = employees.iter().take(LINKS_SHOWN).map(|employee| {
        let link = view! { <code class="secret">{employee.invitation_url.as_deref()}</code> }.html();
        [over(text(&employee.name), employee.email.as_deref().unwrap_or_default()), text(&employee.trainee_id), link]
    });
    let links = table(lang.pick(["이름", "사번", "링크"], ["Name", "Employee number", "Link"]), rows, "");
    let note = lang.pick(
        format!("초대 메일을 보내지 않았으니 각자에게 링크를 전달해 주세요. 이 페이지를 떠나면 다시 볼 수 없습니다. 아래에는 {LINKS_SHOWN}명까지, 파일에는 모두 있습니다."),
        format!("No invitation is mailed, so pass each link on. They are shown only now: up to {LINKS_SHOWN} below, and all in the file."),
    );
    let file = visit.engine.export_invitations(lang, employees).await?;
    let href = format!("data:{};base64,{}", file.content_type, BASE64_STANDARD.encode(file.bytes));
    let label = lang.pick("링크 내려받기(XLSX)", "Download the links (XLSX)");
    let download = view! { <a class="button primary" href=href download=file.name>{label}</a> }.html();
    Ok(titled(lang.pick("초대 링크", "Invitation links"), [hint(&note), row([download]), links]))
}
