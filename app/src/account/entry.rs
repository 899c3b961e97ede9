//! Signing up, in and out. `next` is the page to return to.

use leptos::prelude::*;
use usher_domain::account::{SignInForm, SignUpForm};
use usher_domain::{Code, Fault, Lang, Refusal};

use super::unsent::{self, UNSENT};
use super::{demo_entry, form_page};
use crate::page::{Reply, Visit, with_query};
use crate::ui::{self, Field, Form, Html, ToHtml, Tone};

pub async fn sign_in_page(visit: Visit, form: Form) -> Reply {
    let lang = visit.lang;
    let carried = unsent::carried(&visit, &form);
    let (tone, korean, english) = match carried {
        Some(_) => (
            Tone::Warn,
            "로그인이 만료되었습니다. 입력한 내용은 그대로 있으니, 로그인한 뒤 다시 보낼 수 있습니다.",
            "You were signed out. What you typed is kept: sign in to send it.",
        ),
        None if form.has(UNSENT) => (
            Tone::Warn,
            "로그인이 만료되어 방금 요청은 처리되지 않았습니다. 로그인한 뒤 다시 시도해 주세요.",
            "You were signed out, so that was not done. Sign in and try it again.",
        ),
        None if visit.just_did("verified") => {
            (Tone::Good, "이메일 주소가 인증되었습니다.", "Your address is confirmed.")
        }
        None => (Tone::Plain, "", ""),
    };
    let already = visit.caller.known().ok().map(|identity| {
        let name = &identity.name;
        ui::notice(
            Tone::Info,
            &lang.pick(format!("지금 {name} 님으로 로그인되어 있습니다."), format!("You are signed in as {name}.")),
        )
    });
    let fields = view! {
        {already}
        {(tone != Tone::Plain).then(|| ui::notice(tone, lang.pick(korean, english)))}
        {carried}
        {form.hidden("next")}
        {email_field(&form, lang).email()}
        {form.field("password", lang.pick("비밀번호", "Password")).autocomplete("current-password").required().input("password")}
    };
    let below = view! {
        <p class="row actions">
            <a class="button" href=with_query("/sign-up", &[("next", form.text("next"))])>{lang.pick("회원가입", "Create an account")}</a>
            <a class="button quiet" href="/forgot-password">{lang.pick("비밀번호를 잊으셨나요?", "Forgot your password?")}</a>
        </p>
        {demo_entry(&visit)}
    };
    let title = lang.pick("로그인", "Sign in");
    form_page(&visit, title, &form, (fields.html(), title), Some(below.html()))
}

pub async fn sign_in(visit: Visit, form: Form) -> Reply {
    match visit.engine.sign_in(visit.address, sign_in_form(&form)).await {
        Ok(session) if unsent::carried(&visit, &form).is_some() => unsent::offer_again(visit, &form, &session).await,
        Ok(session) => visit.enter(&session, form.text("next")),
        Err(refusal) => sign_in_page(visit, form.refused(refusal)?).await,
    }
}

pub async fn sign_up_page(visit: Visit, form: Form) -> Reply {
    let lang = visit.lang;
    let below = view! {
        <a class="button quiet" href=with_query("/sign-in", &[("next", form.text("next"))])>
            {lang.pick("이미 계정이 있으신가요? 로그인", "Have an account? Sign in")}
        </a>
    };
    form_page(
        &visit,
        lang.pick("회원가입", "Create an account"),
        &form,
        sign_up_fields(&form, lang),
        Some(below.html()),
    )
}

pub async fn sign_up(visit: Visit, form: Form) -> Reply {
    let entered = match visit.engine.sign_up(&visit.caller, visit.address, sign_up_form(&form)).await {
        // With the right password this is the same person again, whose first reply was lost.
        Err(taken) if taken.code == Code::EmailTaken => {
            visit.engine.sign_in(visit.address, sign_in_form(&form)).await.or(Err(taken))
        }
        outcome => outcome,
    };
    match entered {
        Ok(session) => visit.enter(&session, form.text("next")),
        Err(refusal) => sign_up_page(visit, form.refused(beside_email(refusal))?).await,
    }
}

pub async fn sign_out(visit: Visit) -> Reply {
    if visit.caller.identity.is_some() {
        visit.engine.sign_out(&visit.caller).await?;
    }
    visit.forget_session("/")
}

fn sign_in_form(form: &Form) -> SignInForm {
    SignInForm { email: form.text("email").to_owned(), password: form.text("password").to_owned() }
}

pub(super) fn sign_up_form(form: &Form) -> SignUpForm {
    let [name, email, password] = ["name", "email", "password"].map(|field| form.text(field).to_owned());
    SignUpForm { name, email, password }
}

pub(super) fn sign_up_fields(form: &Form, lang: Lang) -> (Html, &'static str) {
    // `name@example` is a valid address, and on a public site always a slip.
    let whole_address =
        lang.pick("name@example.com처럼 끝까지 입력해 주세요.", "Type it to the end, as in name@example.com.");
    let fields = view! {
        {form.hidden("next")}
        {form.field("name", lang.pick("이름", "Name")).autocomplete("name").required().text()}
        {email_field(form, lang).shaped(r".+[@＠].+[.．。].+", whole_address).email()}
        {new_password_field(form, lang.pick("비밀번호", "Password"), lang)}
    };
    (fields.html(), lang.pick("가입하기", "Create account"))
}

pub(super) fn email_field(form: &Form, lang: Lang) -> Field<'_> {
    form.field("email", lang.pick("이메일", "E-mail")).autocomplete("username").required()
}

pub(super) fn new_password_field(form: &Form, label: &str, lang: Lang) -> Html {
    let hint = lang.pick("8자 이상", "At least 8 characters");
    form.field("password", label).autocomplete("new-password").hint(hint).required().input("password")
}

/// Shows an address that is taken beside its field.
pub(super) fn beside_email(refusal: Refusal) -> Refusal {
    match refusal.code {
        code @ Code::EmailTaken => {
            refusal.because("email", Fault::new(code.message(Lang::Korean), code.message(Lang::English)))
        }
        _ => refusal,
    }
}
