//! Reads who is calling, and in which language, from a request. Pages and the JSON API both come here.

use std::net::{IpAddr, Ipv4Addr};

use axum::http::header::{ACCEPT_LANGUAGE, AUTHORIZATION, COOKIE};
use axum::http::{Extensions, HeaderMap};
use axum_extra::extract::cookie::Cookie;
use usher_domain::{Caller, Lang, Refusal};
use usher_engine::Engine;

pub const SESSION_COOKIE: &str = "usher_session";
pub const LANGUAGE_COOKIE: &str = "usher_language";

/// The client's address, after trusted proxies. The server puts it in each request's extensions.
#[derive(Debug, Clone, Copy)]
pub struct ClientAddress(pub IpAddr);

/// Requests that came by no socket, as in tests, share one address.
pub fn address(extensions: &Extensions) -> IpAddr {
    extensions.get::<ClientAddress>().map_or(Ipv4Addr::UNSPECIFIED.into(), |address| address.0)
}

/// Whoever the request's credential stands for, with their language. No credential is a visitor, and a dead one
/// is `UNAUTHENTICATED`.
pub async fn caller(engine: &Engine, headers: &HeaderMap) -> Result<Caller, Refusal> {
    let caller = match credential(headers) {
        Some(credential) => engine.identify(credential).await?,
        None => Caller::default(),
    };
    Ok(Caller { lang: language(headers), ..caller })
}

/// The bearer token, or else the session cookie. Another scheme, such as a proxy's Basic, is not ours.
pub fn credential(headers: &HeaderMap) -> Option<&str> {
    let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    match authorization {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Some(token.trim()),
        _ => cookie(headers, SESSION_COOKIE),
    }
}

/// The language chosen on a page, or else the best that `Accept-Language` names.
pub fn language(headers: &HeaderMap) -> Lang {
    let chosen = cookie(headers, LANGUAGE_COOKIE).and_then(Lang::from_tag);
    chosen.or_else(|| preferred(headers.get(ACCEPT_LANGUAGE)?.to_str().ok()?)).unwrap_or_default()
}

fn preferred(header: &str) -> Option<Lang> {
    let offers = header.split(',').filter_map(|offer| {
        let (tag, weight) = offer.split_once(';').unwrap_or((offer, "q=1"));
        let weight: f32 = weight.trim().strip_prefix(['q', 'Q'])?.strip_prefix('=')?.parse().ok()?;
        Some((Lang::from_tag(tag)?, weight)).filter(|_| weight > 0.0)
    });
    offers.reduce(|best, offer| if offer.1 > best.1 { offer } else { best }).map(|(lang, _)| lang)
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(COOKIE).into_iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)?.value_raw()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.as_bytes().try_into().unwrap())).collect()
    }

    #[test]
    fn a_bearer_token_comes_before_the_cookie() {
        let cookie = ("cookie", "theme=어둡게; usher_session=s1.abc");
        assert_eq!(credential(&headers(&[cookie, ("authorization", "bearer key")])), Some("key"));
        assert_eq!(credential(&headers(&[cookie, ("authorization", "Basic dTpw")])), Some("s1.abc"));
        assert_eq!(credential(&headers(&[])), None);
    }

    #[test]
    fn the_heaviest_known_language_wins_and_korean_is_the_default() {
        for (header, expected) in [
            ("en-GB,en;q=0.9,ko;q=0.8", Lang::English),
            ("fr, ko;q=0.2, ja; q=0.7", Lang::Japanese),
            ("en, ja", Lang::English),
            ("en;q=0", Lang::Korean),
            ("fr, en;q=many", Lang::Korean),
        ] {
            assert_eq!(language(&headers(&[("accept-language", header)])), expected, "{header}");
        }
    }

    #[test]
    fn a_chosen_language_outranks_the_browsers() {
        assert_eq!(language(&headers(&[("accept-language", "ko"), ("cookie", "usher_language=en")])), Lang::English);
    }
}
