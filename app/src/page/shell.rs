//! The document around a page's content: head, header and footer.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use leptos::prelude::*;
use usher_domain::{Refusal, Role};

use super::{Reply, Visit, with_query};
use crate::ui::{Html, ToHtml};

/// The path of each file that the server embeds, by its plain name, such as `usher.css`.
pub type Assets = BTreeMap<&'static str, &'static str>;

/// No page has an inline script, so there is no nonce to make or to leak.
const POLICY: HeaderValue = HeaderValue::from_static(
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; style-src-attr 'unsafe-inline'; \
     img-src 'self' data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'",
);

pub struct Page<'a> {
    visit: &'a Visit,
    title: String,
    width: &'static str,
    refusal: Option<&'a Refusal>,
    refresh: Option<u32>,
    stylesheet: Option<&'static str>,
    script: Option<&'static str>,
}

impl Visit {
    pub fn page(&self, title: &str) -> Page<'_> {
        let title = format!("{title} · Usher");
        Page { visit: self, title, width: "", refusal: None, refresh: None, stylesheet: None, script: None }
    }

    /// The path of an embedded file.
    pub fn asset(&self, name: &str) -> Option<&'static str> {
        self.assets.get(name).copied()
    }
}

impl<'a> Page<'a> {
    pub fn narrow(self) -> Self {
        Self { width: "narrow", ..self }
    }

    /// Gives the page the status of a refusal, such as [`crate::ui::Form::refusal`].
    pub fn refused(self, refusal: Option<&'a Refusal>) -> Self {
        Self { refusal, ..self }
    }

    /// Reloads after so many seconds where JavaScript is off or the WASM does not load.
    pub fn refresh(self, seconds: Option<u32>) -> Self {
        Self { refresh: seconds, ..self }
    }

    /// Adds the sheet made of a folder in `style/`, such as `console.css`.
    pub fn stylesheet(self, name: &str) -> Self {
        Self { stylesheet: self.visit.asset(name), ..self }
    }

    /// Adds a module from `frontend/static/`.
    pub fn script(self, name: &str) -> Self {
        Self { script: self.visit.asset(name), ..self }
    }

    pub fn render(self, content: impl RenderHtml) -> Reply {
        Ok(self.respond(content.to_html()))
    }

    fn respond(self, content: String) -> Response {
        let (visit, lang) = (self.visit, self.visit.lang);
        // Text is escaped by now, so only a real island matches. Other pages download no WASM.
        let head = self.head(content.contains("<leptos-island"));
        let document = view! {
            <!DOCTYPE html>
            <html lang=lang.tag()>
                {head}
                <body>
                    <a class="skip" href="#main">{lang.pick("본문으로 건너뛰기", "Skip to the content")}</a>
                    {header(visit)}
                    <main id="main" class=self.width tabindex="-1" inner_html=content></main>
                    {footer(visit)}
                </body>
            </html>
        };
        let mut response = Response::new(Body::from(document.to_html()));
        if let Some(refusal) = self.refusal {
            *response.status_mut() = StatusCode::from_u16(refusal.code.status()).unwrap_or_default();
            // For the request's line in the log.
            response.extensions_mut().insert(refusal.clone());
        }
        response.headers_mut().extend([
            (CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8")),
            (CONTENT_SECURITY_POLICY, POLICY),
            (CACHE_CONTROL, HeaderValue::from_static("no-store")),
        ]);
        response
    }

    fn head(&self, has_islands: bool) -> Html {
        let asset = |name| self.visit.asset(name);
        let boot = has_islands.then(|| {
            let (module, wasm) = (asset("usher.js"), asset("usher.wasm"));
            view! {
                <link rel="modulepreload" href=module />
                <script id="boot" type="module" src=asset("boot.js") data-module=module data-wasm=wasm data-refresh=self.refresh></script>
            }
        });
        let offline = self.visit.lang.pick(
            "인터넷에 연결되어 있지 않아 보내지 않았습니다. 연결되면 다시 눌러 주세요.",
            "You are offline, so nothing was sent. Press again once you are connected.",
        );
        let refresh =
            self.refresh.map(|seconds| view! { <noscript><meta http-equiv="refresh" content=seconds /></noscript> });
        view! {
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{self.title.as_str()}</title>
                <link rel="icon" href=asset("icon.svg") />
                <link rel="stylesheet" href=asset("usher.css") />
                {self.stylesheet.map(|path| view! { <link rel="stylesheet" href=path /> })}
                <script id="page" type="module" src=asset("page.js") data-offline=offline data-posted=self.visit.form_page()></script>
                {self.script.map(|path| view! { <script type="module" src=path></script> })}
                {boot}
                {refresh}
            </head>
        }
        .html()
    }
}

fn header(visit: &Visit) -> Html {
    let (lang, caller, path) = (visit.lang, &visit.caller, visit.path());
    let is_staff = caller.known().is_ok_and(|identity| identity.role != Role::Member);
    let places = [
        ("/", lang.pick("공연", "Concerts"), true),
        ("/lectures", lang.pick("강연", "Lectures"), caller.reads_lectures(visit.engine.site()).is_ok()),
        ("/account", lang.pick("내 티켓", "My tickets"), caller.account().is_ok()),
        ("/admin", lang.pick("관리", "Console"), is_staff),
    ];
    let links = places.into_iter().filter(|&(.., shown)| shown).map(|(href, label, _)| {
        let current = if href == "/" { path == "/" || path.starts_with("/concerts") } else { path.starts_with(href) };
        view! { <a href=href aria-current=current.then_some("true")>{label}</a> }
    });
    let sign_in = caller.identity.is_none().then(|| {
        let returns = path.starts_with("/concerts") || path.starts_with("/lectures");
        let next = if returns { visit.here().to_owned() } else { visit.asked("next") };
        let href = with_query("/sign-in", &[("next", &next)]);
        view! { <a href=href>{lang.pick("로그인", "Sign in")}</a> }
    });
    view! {
        <header class="site-header">
            <div>
                <a class="brand" href="/"><img src=visit.asset("icon.svg") alt="" width="26" height="26" />"Usher"</a>
                <nav aria-label=lang.pick("주 메뉴", "Main")>{links.collect_view()} {sign_in}</nav>
            </div>
        </header>
    }
    .html()
}

fn footer(visit: &Visit) -> Html {
    let lang = visit.lang;
    let (tag, name) = lang.pick(("en", "English"), ("ko", "한국어"));
    let note = match visit.engine.site().demo {
        true => lang
            .pick("데모입니다. 공연과 돈은 모두 가상입니다.", "This is a demo. The events and the money are invented."),
        false => lang.pick("Usher로 예매합니다", "Ticketing by Usher"),
    };
    view! {
        <footer class="site-footer">
            <div>
                <p>{note}</p>
                <form method="post" action="/language">
                    <input type="hidden" name="next" value=visit.here() />
                    <button class="button quiet" name="language" value=tag lang=tag>{name}</button>
                </form>
            </div>
        </footer>
    }
    .html()
}
