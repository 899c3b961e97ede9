//! Accepting an invitation, which ties an employee number to a new account or to one's own.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::account::{Employee, Purpose};
use usher_domain::{Code, Fault, Lang, Refusal};

use crate::page::{Failure, Reply, Visit, redirect, with_query};
use crate::ui::action::{act, submit};
use crate::ui::{self, Form, Html, ToHtml, Tone};

pub async fn show(visit: Visit, Path(secret): Path<String>) -> Reply {
    match page(&visit, &secret, &Form::new(visit.lang)).await {
        // The invitation is the only link to the site that many employees keep.
        Err(Failure(refusal)) if refusal.code == Code::ResourceNotFound && visit.caller.trainee().is_some() => {
            redirect("/lectures")
        }
        reply => reply,
    }
}

pub async fn accept(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    let password = (form.text("do") != "link").then(|| form.text("password"));
    match visit.engine.accept_invitation(&visit.caller, visit.address, secret.clone(), password).await {
        Ok(session) => visit.enter(&session, "/lectures?done=joined"),
        Err(refusal) => page(&visit, &secret, &form.refused(refusal)?).await,
    }
}

async fn page(visit: &Visit, secret: &str, form: &Form) -> Reply {
    let (lang, employee) = (visit.lang, visit.engine.invitation(secret).await.map_err(explain_dead)?);
    let title = lang.pick("강연 신청 초대", "Your invitation to the lectures");
    let facts = ui::facts([
        (lang.pick("이름", "Name"), employee.name.to_string()),
        (lang.pick("사번", "Employee number"), employee.trainee.to_string()),
        (lang.pick("이메일", "E-mail"), employee.email.as_deref().unwrap_or("—").to_owned()),
    ]);
    let is_registered = visit.engine.is_registered(&employee).await?;
    let (style, first) = match is_registered {
        true => (
            "primary block",
            Some(ui::notice(
                Tone::Info,
                lang.pick(
                    "이 이메일로 가입한 계정이 있습니다. 그 계정에 사번을 연결해 주세요.",
                    "This address already has an account. Use that one.",
                ),
            )),
        ),
        false => ("block", new_account(&employee, form, lang)),
    };
    let existing = match visit.caller.account().and(visit.caller.known()) {
        Ok(identity) => {
            let name = &identity.name;
            act(
                "link",
                &[],
                &lang.pick(format!("지금 계정({name})에 연결"), format!("Use this account ({name})")),
                style,
            )
        }
        Err(_) => {
            let href = with_query("/sign-in", &[("next", &format!("{}/{secret}", Purpose::Invite.path()))]);
            view! { <a class=["button ", style].concat() href=href>{lang.pick("내 계정으로 로그인", "Sign in to my account")}</a> }.html()
        }
    };
    let content = view! {
        <h1>{title}</h1>
        <div class="card stack">{form.summary()} {facts} {first} {existing}</div>
    };
    visit.page(title).narrow().refused(form.refusal()).render(content.html())
}

/// The unseen address tells a password manager whose password this is.
fn new_account(employee: &Employee, form: &Form, lang: Lang) -> Option<Html> {
    let password = form.field("password", lang.pick("비밀번호 정하기", "Choose a password"));
    let password = password.hint(lang.pick("8자 이상", "8 characters or more")).autocomplete("new-password");
    let form = view! {
        <form method="post" class="stack">
            <input type="text" autocomplete="username" value=employee.email.as_deref()? hidden />
            {password.required().input("password")}
            {submit("create", lang.pick("초대 수락", "Accept the invitation"), "primary block")}
        </form>
    };
    Some(form.html())
}

fn explain_dead(refusal: Refusal) -> Refusal {
    let fault = Fault::new(
        "이미 사용했거나 만료된 초대입니다. 이미 수락했다면 로그인하고, 아니라면 담당자에게 새 링크를 요청해 주세요.",
        "This invitation was used or has run out. Sign in if you accepted it; otherwise ask the organiser for a new one.",
    );
    if refusal.code == Code::ResourceNotFound { refusal.because("link", fault) } else { refusal }
}
