//! Serves the WASM, scripts and styles that `build.rs` put inside the binary.

use axum::Router;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

struct Asset {
    name: &'static str,
    /// Holds a digest of the content, so browsers may keep the file for good.
    path: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// Where pages find each file; for `usher_app::router`.
pub fn paths() -> usher_app::Assets {
    ASSETS.iter().map(|asset| (asset.name, asset.path)).collect()
}

/// One route for each file, under `/assets/`.
pub fn router() -> Router {
    ASSETS.iter().fold(Router::new(), |router, asset| {
        router.route(asset.path, get(move |headers: HeaderMap| async move { asset.respond(&headers) }))
    })
}

impl Asset {
    fn respond(&self, request: &HeaderMap) -> Response {
        let accepted = request.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let packed = [("br", self.brotli), ("gzip", self.gzip)].into_iter().find(|(name, _)| accepts(accepted, name));
        let headers = [
            (CONTENT_TYPE, self.content_type()),
            (CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (VARY, "accept-encoding"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        let encoding = packed.map(|(name, _)| [(CONTENT_ENCODING, HeaderValue::from_static(name))]);
        (headers, encoding, packed.map_or(self.plain, |(_, bytes)| bytes)).into_response()
    }

    fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        }
    }
}

pub fn accepts(header: &str, encoding: &str) -> bool {
    header.split(',').any(|offer| {
        let mut parts = offer.split(';').map(str::trim);
        parts.next() == Some(encoding)
            && !parts.any(|part| part.strip_prefix("q=").is_some_and(|q| q.parse() == Ok(0.0)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoding_for(accepted: &'static str) -> Option<HeaderValue> {
        let request = HeaderMap::from_iter([(ACCEPT_ENCODING, HeaderValue::from_static(accepted))]);
        ASSETS[0].respond(&request).headers().get(CONTENT_ENCODING).cloned()
    }

    #[test]
    fn a_browser_gets_the_smallest_encoding_that_it_accepts() {
        assert_eq!(encoding_for("gzip, deflate, br").unwrap(), "br");
        assert_eq!(encoding_for("gzip, br;q=0").unwrap(), "gzip");
        assert_eq!(encoding_for("identity"), None);
    }

    #[test]
    fn the_binary_holds_a_wasm_module() {
        let wasm = ASSETS.iter().find(|asset| asset.name == "usher.wasm").unwrap();
        assert!(wasm.plain.starts_with(b"\0asm"));
    }
}
