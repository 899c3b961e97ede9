//! The two cookies that pages set: the session and the language.

use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use usher_domain::account::{SESSION_DAYS, SignedIn};
use usher_domain::{Caller, Code, Lang};

use super::{Reply, Visit, local_path};
use crate::request::{LANGUAGE_COOKIE, SESSION_COOKIE};
use crate::ui::Form;

const LANGUAGE_DAYS: i64 = 365;

impl Visit {
    /// Keeps the session in the browser and goes on to `next`.
    pub fn enter(&self, session: &SignedIn, next: &str) -> Reply {
        Ok(self.enter_with(session, onward(next)))
    }

    pub fn enter_with(&self, session: &SignedIn, reply: Response) -> Response {
        self.set_cookie(SESSION_COOKIE, &session.access_token, SESSION_DAYS, reply)
    }

    pub fn forget_session(&self, next: &str) -> Reply {
        Ok(self.set_cookie(SESSION_COOKIE, "", 0, onward(next)))
    }

    /// `Lax`, so that a link in a mail and the way back from a card payment arrive signed in.
    fn set_cookie(&self, name: &str, value: &str, days: i64, reply: Response) -> Response {
        let secure = if self.engine.site().is_https() { "; Secure" } else { "" };
        let cookie = format!("{name}={value}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{secure}", days * 86_400);
        ([(SET_COOKIE, cookie)], reply).into_response()
    }
}

fn onward(next: &str) -> Response {
    Redirect::to(local_path(next)).into_response()
}

pub async fn switch_language(visit: Visit, form: Form) -> Reply {
    let lang = Lang::from_tag(form.text("language")).ok_or(Code::InvalidRequest)?;
    if visit.caller.account().is_ok() {
        visit.engine.set_lang(&Caller { lang, ..visit.caller.clone() }).await?;
    }
    Ok(visit.set_cookie(LANGUAGE_COOKIE, lang.tag(), LANGUAGE_DAYS, onward(form.text("next"))))
}
