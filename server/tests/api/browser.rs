//! What another site, or another person's text, can make a browser do: nothing.

use serde_json::json;

use crate::access::rules;
use crate::scene::Scene;
use crate::server::{Ask, Server};

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

#[tokio::test]
async fn no_route_takes_a_write_from_another_site() {
    let server = Server::serve(&[]).await;
    let scene = Scene::new(&server).await;
    for rule in rules().iter().filter(|rule| !rule.route.starts_with("GET")) {
        for (name, value) in
            [("sec-fetch-site", "cross-site"), ("sec-fetch-site", "same-site"), ("origin", "https://other.example")]
        {
            let reply = scene.browse(&server, "organiser", rule.route).header(name, value).reply().await;
            assert_eq!(reply.refusal(), "403 FORBIDDEN Origin", "{}", rule.route);
        }
    }
}

#[tokio::test]
async fn a_form_that_is_refused_unread_gets_a_page_that_says_why() {
    let server = Server::serve(&[]).await;
    let form = || server.request("POST /sign-in").header("accept", "text/html,*/*").header("accept-language", "en");
    let foreign = form().header("origin", "https://other.example").reply().await;
    assert_eq!((foreign.status, foreign.header("content-type")), (403, "text/html; charset=utf-8"));
    assert!(foreign.text.contains("Requests from another site are not accepted."));
    let large = form().header(FORM.0, FORM.1).body("a".repeat(1024 * 1024 + 1)).reply().await;
    assert_eq!((large.status, large.header("content-type")), (413, "text/html; charset=utf-8"));
}

#[tokio::test]
async fn behind_a_proxy_that_rewrites_the_host_the_sites_own_forms_work() {
    let server = Server::serve(&["--public-url", "https://tickets.example"]).await;
    let form = "email=io%40example.org&password=long-enough&name=Io";
    let request = server.request("POST /sign-up").header("origin", "https://tickets.example").header(FORM.0, FORM.1);
    let reply = request.body(form).reply().await;
    assert_eq!(reply.status, 303);
    assert!(["HttpOnly", "SameSite=Lax", "Secure"].iter().all(|flag| reply.header("set-cookie").contains(flag)));
    assert_eq!(reply.header("strict-transport-security"), "max-age=31536000");
}

#[tokio::test]
async fn forged_hosts_do_not_reach_a_link() {
    let server = Server::serve(&["--public-url", "https://tickets.example", "--trusted-proxies", "127.0.0.1"]).await;
    let request =
        server.api("POST /admin/staff").header("host", "other.example").header("x-forwarded-host", "other.example");
    let added = request.json(&json!({"email": "io@example.org", "name": "Io", "role": "DOOR"})).reply().await.result();
    assert!(added["url"].as_str().unwrap().starts_with("https://tickets.example/reset/"));
}

#[tokio::test]
async fn a_redirect_never_leaves_the_site() {
    let server = Server::serve(&[]).await;
    server.done("POST /accounts", json!({"email": "io@example.org", "password": "long-enough", "name": "Io"})).await;
    for (route, form) in
        [("POST /language", "language=en"), ("POST /sign-in", "email=io@example.org&password=long-enough")]
    {
        for (next, expected) in [
            ("/account", "/account"),
            ("https://other.example", "/"),
            ("//other.example", "/"),
            ("/%5Cother.example", "/"),
            ("/%09/other.example", "/"),
            ("/%0D%0Aset-cookie:a=b", "/"),
        ] {
            let request = server.request(&format!("{route}?next={next}")).header(FORM.0, FORM.1);
            assert_eq!(
                request.body(format!("{form}&next={next}")).reply().await.header("location"),
                expected,
                "{route} {next}"
            );
        }
    }
}

#[tokio::test]
async fn markup_in_any_text_stays_text_on_every_page_and_no_page_can_be_framed() {
    let server = Server::serve(&[]).await;
    let markup = "\"'></textarea></title></script><blink>";
    let scene = Scene::named(&server, markup).await;
    server.done(&scene.fill("PATCH /admin/concerts/{concert}/queue"), json!({"notice": markup})).await;
    let mut pages_with_the_text = 0;
    for rule in rules().iter().filter(|rule| rule.route.starts_with("GET") && !rule.route.contains("/api/")) {
        for who in &rule.allowed {
            let reply = scene.browse(&server, who, &rule.route.replace("{section}", "1")).reply().await;
            if reply.header("content-type").starts_with("text/html") {
                assert!(!reply.text.contains("<blink>"), "{} as {who}", rule.route);
                assert_eq!(
                    [reply.header("x-frame-options"), reply.header("x-content-type-options")],
                    ["DENY", "nosniff"]
                );
                let is_fragment = !reply.text.starts_with("<!DOCTYPE");
                assert!(
                    is_fragment || reply.header("content-security-policy").contains("script-src"),
                    "{}",
                    rule.route
                );
                pages_with_the_text += usize::from(reply.text.contains("&lt;blink&gt;"));
            }
        }
    }
    assert!(pages_with_the_text > 20, "{pages_with_the_text}");
}
