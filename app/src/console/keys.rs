//! Issuing and revoking API keys.

use usher_domain::account::{KeyForm, Profile};
use usher_domain::{Code, Lang, Role};

use super::draft::is_repeat;
use super::frame::{REPEATED, frame};
use super::people;
use super::staff::{role_field, role_in, role_name};
use super::widgets::{all, card, fields, heading, post, row, secret, table, text};
use crate::page::{Reply, Visit};
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, Tone, time};

pub async fn show(visit: Visit) -> Reply {
    page(&visit, &Form::new(visit.lang), None).await
}

pub async fn change(visit: Visit, form: Form) -> Reply {
    visit.caller.organiser()?;
    if form.text("do") == "revoke" {
        visit.engine.revoke_key(&visit.caller, form.text("id").parse().or(Err(Code::InvalidRequest))?).await?;
        return done("/admin/keys", "revoked");
    }
    if is_repeat(&visit, &form).await? {
        return done("/admin/keys", REPEATED);
    }
    let wanted = KeyForm { name: form.text("name").to_owned(), role: role_in(&form)? };
    match visit.engine.issue_key(&visit.caller, wanted).await {
        Ok(key) => {
            let explanation =
                visit.lang.pick("지금 복사해 두세요. 다시 볼 수 없습니다.", "Copy the key now. It is not shown again.");
            page(&visit, &Form::new(visit.lang).with("do", "issue"), Some(secret(explanation, &key.api_key))).await
        }
        Err(refusal) => page(&visit, &form.refused(refusal)?, None).await,
    }
}

async fn page(visit: &Visit, form: &Form, issued: Option<Html>) -> Reply {
    let lang = visit.lang;
    let title = lang.pick("API 키", "API keys");
    let rows = visit.engine.api_keys(&visit.caller).await?.into_iter().map(|key| {
        let revoke = confirm(
            lang.pick("폐기", "Revoke"),
            lang.pick("이 키를 쓰는 프로그램은 바로 거부됩니다.", "Programs that use this key are refused at once."),
            act("revoke", &[("id", &key.id.to_string())], lang.pick("키 폐기", "Revoke the key"), "danger"),
        );
        let made = time::stamp(key.created_at, visit.engine.zone());
        [text(key.name), text(role_name(key.role, lang)), issuer(key.issuer, lang), text(made), revoke]
    });
    let headings = lang.pick(["이름", "권한", "발급자", "발급일", ""], ["Name", "Role", "Issued by", "Issued", ""]);
    let name = form.field("name", lang.pick("이름", "Name")).hint(lang.pick("키를 쓸 곳", "What will use it"));
    let issue = post([
        form.key(),
        fields([name.required().text(), role_field(form, lang)]),
        row([submit("issue", lang.pick("키 발급", "Issue the key"), "primary")]),
    ]);
    let content = [
        heading(title, None),
        all(issued),
        table(headings, rows, lang.pick("발급한 키가 없습니다.", "No keys have been issued.")),
        card(lang.pick("새 키", "New key"), [issue]),
    ];
    frame(visit, title, form, all(content))
}

fn issuer(person: Option<Profile>, lang: Lang) -> Html {
    let Some(person) = person else { return text(lang.pick("서버 관리자", "The operator")) };
    let gone = lang.pick("더 이상 운영자가 아님", "No longer an organiser");
    let gone = (person.role != Role::Organiser).then(|| ui::badge(Tone::Warn, gone));
    row([people::link_to(person.user_id, person.living_name(), lang), all(gone)])
}
