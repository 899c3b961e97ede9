//! Uploading a roster, and the invitation links that come of it.

use axum::extract::Multipart;
use axum::http::StatusCode;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use leptos::prelude::*;
use usher_domain::account::Invited;
use usher_domain::{Code, Fault, Lang, Refusal, Text, secret};
use usher_engine::{ImportedRoster, Lookalike, MAX_UPLOAD_BYTES, RosterPreview};

use super::roster::state;
use crate::console::frame::frame;
use crate::console::widgets::{all, card, heading, hint, over, row, table, text, titled};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::submit;
use crate::ui::{self, Form, Html, ToHtml, Tone};

const LINKS_SHOWN: usize = 200;
const LOOKALIKES_SHOWN: usize = 200;

struct Upload {
    file: Vec<u8>,
    /// The [`fingerprint`] of the doubts that the organiser has seen and accepted.
    accepted: Option<String>,
}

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
    let Upload { file, accepted } = receive(body).await?;
    let preview = visit.engine.preview_roster(&visit.caller, file.clone()).await?;
    let has_lookalikes = !preview.lookalikes.is_empty();
    if (has_lookalikes || !preview.doubts.is_empty()) && accepted.as_deref() != Some(&fingerprint(&preview)) {
        return Ok(second_look(&preview, &file, visit.lang));
    }
    let ImportedRoster { employees, preview } = visit.engine.import_roster(&visit.caller, file, has_lookalikes).await?;
    let [total, added, changed] = [employees.len(), preview.added, preview.changed].map(|count| grouped(count as i64));
    let mut summary = visit.lang.pick(
        format!("{total}명을 가져왔습니다. 새 직원 {added}명, 변경 {changed}명."),
        format!("Imported {total}: {added} new, {changed} changed."),
    );
    if preview.hidden > 0 {
        let hidden = grouped(preview.hidden as i64);
        summary +=
            &visit.lang.pick(format!(" 숨겨진 행 {hidden}개는 뺐습니다."), format!(" Hidden rows left out: {hidden}."));
    }
    Ok(all([
        ui::notice(Tone::Good, &summary),
        invitations(visit, employees, preview.added + preview.changed == 0).await?,
    ]))
}

/// Stands for the doubts, so that accepting some does not accept others that the roster has raised since.
fn fingerprint(preview: &RosterPreview) -> Text {
    let doubts = preview.lookalikes.iter().map(Lookalike::fault).chain(preview.doubts.iter().cloned());
    secret::digest(doubts.map(|doubt| doubt.message(Lang::English).to_owned()).collect::<String>())
}

async fn receive(mut body: Multipart) -> Result<Upload, Refusal> {
    let unread = |error: axum::extract::multipart::MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge,
        _ => Code::InvalidRequest,
    };
    let mut accepted = None;
    while let Some(field) = body.next_field().await.map_err(unread)? {
        let file = match field.name() {
            Some("accepted") => {
                accepted = Some(field.text().await.map_err(unread)?);
                continue;
            }
            Some("encoded") => {
                BASE64_STANDARD.decode(field.bytes().await.map_err(unread)?).or(Err(Code::InvalidRequest))?
            }
            _ => field.bytes().await.map_err(unread)?.into(),
        };
        return Ok(Upload { file, accepted });
    }
    Err(Fault::required().at("file"))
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
fn second_look(preview: &RosterPreview, file: &[u8], lang: Lang) -> Html {
    let anyway = view! {
        <form method="post" enctype="multipart/form-data">
            <input type="hidden" name="accepted" value=fingerprint(preview).to_string() />
            <input type="hidden" name="encoded" value=BASE64_STANDARD.encode(file) />
            {submit("import", lang.pick("맞습니다. 그대로 가져오기", "It is right: import it as it is"), "")}
        </form>
    };
    let doubts = preview.doubts.iter().map(|doubt| ui::notice(Tone::Warn, doubt.message(lang)));
    let [added, changed] = [preview.added, preview.changed].map(|count| grouped(count as i64));
    let effect = lang.pick(
        format!(
            "그대로 가져오면 새 직원 {added}명, 변경 {changed}명입니다. 고치려면 아래에서 파일을 다시 올려 주세요."
        ),
        format!("As it is, this file adds {added} and changes {changed}. To correct it, choose it again below."),
    );
    let parts = [all(lookalikes(&preview.lookalikes, lang)), all(doubts), hint(&effect), anyway.html()];
    all([
        card(lang.pick("아직 가져오지 않았습니다", "Nothing is imported yet"), parts),
        upload_form(&Form::new(lang), lang),
    ])
}

fn lookalikes(found: &[Lookalike], lang: Lang) -> Option<Html> {
    if found.is_empty() {
        return None;
    }
    let count = grouped(found.len() as i64);
    let warning = lang.pick(
        format!("이미 명부에 있는 듯한 새 사번이 {count}개 있습니다. 이메일이 같거나, 사번이 앞자리 0만 다릅니다. 그대로 가져오면 다른 직원으로 추가되고, 비활성화한 사람도 새로 초대됩니다."),
        format!("New numbers that seem to be on the roster already: {count}. They have the same address, or the same number but for leading zeros. Importing adds and invites each as another person, even a leaver."),
    );
    let person = |number: &str, name: &str, email: &str| over(text(format!("{number} · {name}")), email);
    let rows = found.iter().take(LOOKALIKES_SHOWN).map(|Lookalike { row, known }| {
        let on_the_roster = person(&known.trainee, &known.name, known.email.as_deref().unwrap_or_default());
        [person(&row.trainee, &row.name, &row.email), on_the_roster, state(known, lang)]
    });
    let headings = lang.pick(["파일", "명부", "상태"], ["In the file", "On the roster", "State"]);
    Some(all([ui::notice(Tone::Warn, &warning), table(headings, rows, "")]))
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
