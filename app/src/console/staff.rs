//! Who is on the staff, and in which role.

use leptos::prelude::*;
use usher_domain::account::{Profile, RoleForm, StaffForm};
use usher_domain::{AccountId, Code, Fault, Lang, Refusal, Role, input};
use usher_engine::KeyRow;

use super::draft::{is_repeat, sent_by};
use super::frame::{REPEATED, frame};
use super::people;
use super::widgets::{all, also_mailed, card, fields, heading, hint, over, post, row, secret, table};
use crate::page::{Reply, Visit};
use crate::ui::action::{done, submit};
use crate::ui::{Form, Html, ToHtml};

const ROLES: [(Role, &str, &str, &str); 4] = [
    (Role::Door, "door", "입장 담당", "Door staff"),
    (Role::Lectures, "lectures", "강연 담당", "Lectures only"),
    (Role::Organiser, "organiser", "운영자", "Organiser"),
    (Role::Member, "member", "권한 없음", "No role"),
];

pub fn role_name(role: Role, lang: Lang) -> &'static str {
    ROLES.iter().find(|(other, ..)| *other == role).map_or("", |&(_, _, korean, english)| lang.pick(korean, english))
}

fn role_value(role: Role) -> &'static str {
    ROLES.iter().find(|(other, ..)| *other == role).map_or("", |&(_, value, ..)| value)
}

pub fn role_in(form: &Form) -> Result<Role, Code> {
    ROLES.iter().find(|(_, value, ..)| *value == form.text("role")).map(|&(role, ..)| role).ok_or(Code::InvalidRequest)
}

/// The least powerful role comes first, and so is the default.
pub fn role_field(form: &Form, lang: Lang) -> Html {
    let roles = ROLES.iter().filter(|(role, ..)| *role != Role::Member);
    form.field("role", lang.pick("권한", "Role")).select(roles.map(|&(role, value, ..)| (value, role_name(role, lang))))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, &Form::new(visit.lang), None).await
}

pub async fn change(visit: Visit, form: Form) -> Reply {
    visit.caller.organiser()?;
    let (engine, caller, role) = (&visit.engine, &visit.caller, role_in(&form)?);
    let outcome = match form.text("do") {
        "add" if is_repeat(&visit, &form).await? => return done("/admin/staff", REPEATED),
        "add" if is_on_the_staff(&visit, form.text("email")).await? => {
            let fault = Fault::new(
                "이미 운영진입니다. 권한은 위에서 바꾸고, 비밀번호 링크는 이름을 눌러 발급하세요.",
                "They are on the staff already. Change their role above, or follow their name for a password link.",
            );
            Err(fault.at("email"))
        }
        "add" => {
            let (email, name) = (form.text("email").to_owned(), form.text("name").to_owned());
            engine.add_staff(caller, StaffForm { email, name, role }).await
        }
        _ => match set_role(&visit, form.text("who").parse().or(Err(Code::InvalidRequest))?, &form).await {
            Ok(what) => return done("/admin/staff", what),
            Err(refusal) => Err(refusal),
        },
    };
    match outcome {
        Ok(None) => done("/admin/staff", "saved"),
        Ok(Some(link)) => {
            let (who, role) = (form.text("name").trim(), role_name(role, visit.lang));
            let explanation = visit.lang.pick(
                format!("{who} 님({role})을 추가했습니다. 이 링크에서 비밀번호를 정하도록 전달해 주세요. 하루 동안 한 번 쓸 수 있습니다."),
                format!("Added {who} ({role}). Pass on this link, where they choose a password. It works once, for a day."),
            );
            let explanation = explanation + also_mailed(&visit);
            page(&visit, &Form::new(visit.lang).with("do", "add"), Some(secret(&explanation, &link))).await
        }
        Err(refusal) => page(&visit, &form.refused(refusal)?, None).await,
    }
}

/// Applies a [`role_control`], and names what was done.
pub async fn set_role(visit: &Visit, id: AccountId, form: &Form) -> Result<&'static str, Refusal> {
    let (engine, caller, role) = (&visit.engine, &visit.caller, role_in(form)?);
    let (person, keys) = (engine.profile(caller, id).await?, engine.api_keys(caller).await?);
    if form.text("shown") != role_value(person.role) && role != person.role {
        let now = |lang| role_name(person.role, lang);
        let fault = Fault::new(
            format!(
                "그사이 다른 곳에서 권한이 ‘{}’(으)로 바뀌었습니다. 아무것도 바꾸지 않았습니다.",
                now(Lang::Korean)
            ),
            format!(
                "Their role was changed to “{}” since you opened this page. Nothing was saved.",
                now(Lang::English)
            ),
        );
        return Err(fault.at("account"));
    }
    let at_stake = if role < person.role { issued_by(&person, &keys) } else { Vec::new() };
    if at_stake.iter().any(|key| !form.all("offered").any(|offered| offered == key.id.to_string())) {
        let fault = Fault::new(
            "그사이 이 사람이 API 키를 발급했습니다. 키를 확인한 뒤 권한을 다시 바꿔 주세요.",
            "They have issued an API key since you opened this page. Look at their keys, then change the role again.",
        );
        return Err(fault.at("keys"));
    }
    let revoke_keys = form.has("revokeKeys") && !at_stake.is_empty();
    engine.set_role(caller, id, RoleForm { role, revoke_keys }).await?;
    Ok(if revoke_keys { "keys-revoked" } else { "saved" })
}

fn issued_by<'a>(person: &Profile, keys: &'a [KeyRow]) -> Vec<&'a KeyRow> {
    keys.iter().filter(|key| key.issuer.as_ref().is_some_and(|issuer| issuer.user_id == person.user_id)).collect()
}

/// Adding them again would give them whatever role the form happens to show.
async fn is_on_the_staff(visit: &Visit, typed: &str) -> Result<bool, Refusal> {
    let Ok(email) = input::email(typed) else { return Ok(false) };
    Ok(visit.engine.staff(&visit.caller).await?.iter().any(|person| person.email.as_ref() == Some(&email)))
}

async fn page(visit: &Visit, form: &Form, link: Option<Html>) -> Reply {
    let (lang, staff) = (visit.lang, visit.engine.staff(&visit.caller).await?);
    let keys = visit.engine.api_keys(&visit.caller).await?;
    let title = lang.pick("운영진", "Staff");
    let rows = staff.iter().map(|person| {
        let name = people::link_to(person.user_id, person.living_name(), lang);
        [over(name, person.email.as_deref().unwrap_or_default()), role_control(visit, person, &keys)]
    });
    let typed = sent_by(form, &["add"]).unwrap_or(Form::new(lang));
    let add = post([
        typed.key(),
        fields([
            typed.field("name", lang.pick("이름", "Name")).required().text(),
            typed.field("email", lang.pick("이메일", "E-mail")).required().email(),
            role_field(&typed, lang),
        ]),
        hint(lang.pick(
            "입장 담당은 티켓 확인만, 강연 담당은 강연과 직원 명부만, 운영자는 모든 일을 할 수 있습니다.",
            "Door staff only check tickets. “Lectures only” runs lectures and the roster. An organiser can do everything.",
        )),
        hint(lang.pick(
            "링크에서 비밀번호를 새로 정해야 하며, 이미 회원이라면 로그아웃되고 이전 비밀번호는 쓸 수 없습니다. 본인의 계정이 확실하다면 회원 메뉴의 그 사람 페이지에서 권한만 바꾸세요.",
            "They choose a password through a link. Someone who is already a member is signed out and loses their old password: if you know that the account is theirs, change the role on their page under People instead.",
        )),
        row([submit("add", lang.pick("운영진에 추가", "Add to the staff"), "primary")]),
    ]);
    let content = [
        heading(title, None),
        all(link),
        table(
            lang.pick(["이름", "권한"], ["Name", "Role"]),
            rows,
            lang.pick("아직 운영진이 없습니다.", "No staff yet."),
        ),
        card(lang.pick("운영진 추가", "Add someone"), [add]),
    ];
    frame(visit, title, form, all(content))
}

/// `keys` are all those in force.
pub fn role_control(visit: &Visit, person: &Profile, keys: &[KeyRow]) -> Html {
    let lang = visit.lang;
    if visit.caller.account() == Ok(person.user_id) {
        return view! { <span>{role_name(person.role, lang)} {lang.pick(" (나)", " (you)")}</span> }.html();
    }
    let options = ROLES.map(|(role, value, ..)| {
        view! { <option value=value selected=role == person.role>{role_name(role, lang)}</option> }.html()
    });
    view! {
        <form method="post" class="stack tight">
            <input type="hidden" name="who" value=person.user_id.to_string() />
            <input type="hidden" name="shown" value=role_value(person.role) />
            <div class="row">
                <select class="fitted" name="role" aria-label=format!("{}: {}", person.name, lang.pick("권한", "role"))>{all(options)}</select>
                {submit("role", lang.pick("변경", "Change"), "compact")}
            </div>
            {offer_to_revoke(&issued_by(person, keys), lang).filter(|_| person.role != Role::Member)}
        </form>
    }
    .html()
}

fn offer_to_revoke(keys: &[&KeyRow], lang: Lang) -> Option<Html> {
    let names = keys.iter().map(|key| &*key.name).collect::<Vec<_>>().join(", ");
    let offer = lang.pick(
        format!("권한을 낮추면 이 사람이 발급한 API 키도 폐기: {names}"),
        format!("On lowering the role, revoke the API keys that they issued: {names}"),
    );
    let offered =
        all(keys.iter().map(|key| view! { <input type="hidden" name="offered" value=key.id.to_string() /> }.html()));
    let tick =
        view! { {offered} <label class="check"><input type="checkbox" name="revokeKeys" checked /> {offer}</label> };
    (!keys.is_empty()).then(|| tick.html())
}
