//! The pages behind one-time links. Only a post spends a link, since mail scanners open every one they see.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::account::Purpose;
use usher_domain::{Code, Fault, Refusal, Role};

use super::entry::{beside_email, email_field, new_password_field, sign_up_fields, sign_up_form};
use super::form_page;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, ToHtml, Tone};

fn name_dead_link(refusal: Refusal) -> Refusal {
    let fault = Fault::new("이미 사용했거나 기한이 지난 링크입니다.", "This link has been used or has expired.");
    if refusal.code == Code::ResourceNotFound { refusal.because("link", fault) } else { refusal }
}

pub async fn forgot_page(visit: Visit, form: Form) -> Reply {
    let (lang, title) = (visit.lang, visit.lang.pick("비밀번호 재설정", "Reset your password"));
    let said = if !visit.engine.site().sends_mail {
        lang.pick(
            "이 사이트는 메일을 보내지 않습니다. 주최 측에 재설정 링크를 요청해 주세요.",
            "This site sends no mail. Ask the organiser for a link to set a new password.",
        )
    } else if visit.just_did("sent") {
        lang.pick(
            "가입된 주소라면 링크를 보냈습니다. 메일함을 확인해 주세요.",
            "If that address has an account, a link is on its way.",
        )
    } else {
        return form_page(
            &visit,
            title,
            &form,
            (email_field(&form, lang).email(), lang.pick("링크 보내기", "Send me a link")),
            None,
        );
    };
    visit.page(title).narrow().render(view! {
        <h1>{title}</h1>
        {ui::notice(Tone::Info, said)}
        {ui::back("/sign-in", lang.pick("로그인으로", "Back to signing in"))}
    })
}

pub async fn forgot(visit: Visit, form: Form) -> Reply {
    match visit.engine.request_reset(visit.address, form.text("email").to_owned()).await {
        Ok(()) => redirect("/forgot-password?done=sent"),
        Err(refusal) => forgot_page(visit, form.refused(refusal)?).await,
    }
}

pub async fn reset_page(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    let (lang, address) = (visit.lang, visit.engine.reset_address(&secret).await.map_err(name_dead_link)?);
    // As a field, the address also tells a password manager whose password this is.
    let fields = view! {
        <div class="field">
            <label for="address">{lang.pick("로그인할 이메일", "You will sign in as")}</label>
            <input id="address" autocomplete="username" value=address.as_deref() readonly />
        </div>
        {new_password_field(&form, lang.pick("새 비밀번호", "New password"), lang)}
    };
    form_page(
        &visit,
        lang.pick("비밀번호 설정", "Set a password"),
        &form,
        (fields.html(), lang.pick("저장", "Set password")),
        None,
    )
}

pub async fn reset(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    match visit.engine.reset_password(visit.address, secret.clone(), form.text("password")).await {
        Ok(session) => {
            let caller = visit.engine.identify(&session.access_token).await;
            let is_staff = caller.is_ok_and(|caller| caller.known().is_ok_and(|who| who.role != Role::Member));
            visit.enter(&session, if is_staff { "/admin" } else { "/account?done=password" })
        }
        Err(refusal) => reset_page(visit, Path(secret), form.refused(name_dead_link(refusal))?).await,
    }
}

pub async fn verify_page(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    if let Err(dead) = visit.engine.link(Purpose::Verify, &secret).await {
        return already_verified(&visit, dead);
    }
    let lang = visit.lang;
    let text = view! { <p>{lang.pick("이 메일을 받은 주소가 본인 것임을 확인합니다.", "Confirm that the address this link came to is yours.")}</p> };
    form_page(
        &visit,
        lang.pick("이메일 인증", "Confirm your e-mail"),
        &form,
        (text.html(), lang.pick("인증하기", "Confirm")),
        None,
    )
}

pub async fn verify(visit: Visit, Path(secret): Path<String>) -> Reply {
    if let Err(dead) = visit.engine.verify_email(visit.address, secret).await {
        return already_verified(&visit, dead);
    }
    // A mail app often opens links in a browser of its own, where nobody is signed in.
    redirect(if visit.caller.identity.is_some() { "/account?done=verified" } else { "/sign-in?done=verified" })
}

/// A used link is no fault to the person who used it.
fn already_verified(visit: &Visit, refusal: Refusal) -> Reply {
    if refusal.code == Code::ResourceNotFound && visit.caller.known().is_ok_and(|identity| identity.verified) {
        return redirect("/account?done=verified-before");
    }
    Err(name_dead_link(refusal).into())
}

pub async fn set_up_page(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    visit.engine.link(Purpose::Setup, &secret).await.map_err(name_dead_link)?;
    let title = visit.lang.pick("첫 운영자 계정 만들기", "Create the first organiser");
    form_page(&visit, title, &form, sign_up_fields(&form, visit.lang), None)
}

pub async fn set_up(visit: Visit, Path(secret): Path<String>, form: Form) -> Reply {
    match visit.engine.set_up(&visit.caller, visit.address, secret.clone(), sign_up_form(&form)).await {
        Ok(session) => visit.enter(&session, "/admin"),
        Err(refusal) => set_up_page(visit, Path(secret), form.refused(beside_email(name_dead_link(refusal)))?).await,
    }
}
