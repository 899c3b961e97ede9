//! Each limit refuses, and no client can hold the server by being slow.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Duration, timeout};

use crate::scene::{Scene, concert_form, in_days, lecture_form};
use crate::server::{API_KEY, Ask, Server};

const MEGABYTE: usize = 1024 * 1024;
const USUAL: usize = 64 * 1024;

pub async fn open(server: &Server, start: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&server.address).await.unwrap();
    stream.write_all(start.as_bytes()).await.unwrap();
    stream
}

/// All that the server says until it hangs up.
pub async fn heard(mut stream: TcpStream) -> String {
    let mut text = String::new();
    timeout(Duration::from_secs(25), stream.read_to_string(&mut text)).await.unwrap().unwrap();
    text
}

#[tokio::test]
async fn a_body_may_be_as_large_as_its_route_needs() {
    let server = Server::serve(&[]).await;
    let padded = |bytes: usize| format!("{{{}}}", " ".repeat(bytes - 2));
    for (route, most) in [("POST /sessions", USUAL), ("POST /admin/concerts", MEGABYTE), ("POST /lectures", MEGABYTE)] {
        let refusal = async |bytes| server.api(route).body(padded(bytes)).reply().await.refusal();
        assert!(refusal(most).await.starts_with("400 INVALID_REQUEST"), "{route}");
        assert_eq!(refusal(most + 1).await, "413 TOO_LARGE", "{route}");
    }
    assert_eq!(
        server.api("POST /admin/roster").body(padded(MEGABYTE + 1)).reply().await.refusal(),
        "400 INVALID_REQUEST file"
    );
    // Refused on its declared length, with none of it sent.
    for path in ["/api/v1/admin/roster", "/sign-in"] {
        let head = format!("POST {path} HTTP/1.1\r\nhost: a\r\ncontent-length: {}\r\n\r\n", 20 * MEGABYTE + 1);
        assert!(heard(open(&server, &head).await).await.starts_with("HTTP/1.1 413"));
    }
}

#[tokio::test]
async fn a_body_that_declares_no_length_is_cut_off_too() {
    let server = Server::serve(&[]).await;
    for (path, bytes) in [("sessions", USUAL + 1), ("lectures", MEGABYTE + 1), ("admin/roster", 20 * MEGABYTE + 1)] {
        let head = format!("POST /api/v1/{path} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {API_KEY}\r\n");
        let request = format!("{head}transfer-encoding: chunked\r\n\r\n{bytes:x}\r\n{}", " ".repeat(bytes));
        assert!(heard(open(&server, &request).await).await.starts_with("HTTP/1.1 413"), "{path}");
    }
}

#[tokio::test]
async fn too_many_characters_or_items_are_refused_by_field() {
    let server = Server::serve(&[]).await;
    let with = |mut form: Value, field: &str, value: Value| {
        form[field] = value;
        form
    };
    let (concert, lecture, long) = (concert_form("a"), lecture_form("a"), |count: usize| json!("가".repeat(count)));
    let venue = |sections: usize, rows: u32| {
        let section = json!({"name": "a", "rows": rows, "seatsPerRow": 20, "price": 1});
        with(
            concert.clone(),
            "dates",
            json!([{"startsAt": in_days(9), "venue": "a", "sections": vec![section; sections]}]),
        )
    };
    let dates = |count| with(concert.clone(), "dates", json!(vec![&concert["dates"][0]; count]));
    let accounts =
        |count| json!({"accounts": (0..count).map(|id| json!({"externalId": format!("{id}")})).collect::<Vec<_>>()});
    let text = |field: &'static str, most| {
        (with(lecture.clone(), field, long(most)), with(lecture.clone(), field, long(most + 1)))
    };
    for (route, field, (largest, too_large)) in [
        ("POST /lectures", "name", text("name", 255)),
        ("POST /lectures", "location", text("location", 512)),
        ("POST /lectures", "content", text("content", 100_000)),
        ("POST /admin/concerts", "dates", (dates(365), dates(366))),
        ("POST /admin/concerts", "dates[0].sections[0].rows", (venue(1, 100), venue(1, 101))),
        ("POST /admin/concerts", "dates[0].sections", (venue(50, 100), venue(51, 100))),
        ("POST /admin/accounts", "accounts", (accounts(1_000), accounts(1_001))),
    ] {
        server.done(route, largest).await;
        assert_eq!(server.api(route).json(&too_large).reply().await.refusal(), format!("400 INVALID_REQUEST {field}"));
    }
}

#[tokio::test]
async fn an_account_that_writes_too_fast_is_told_when_to_retry_and_a_key_is_not_limited() {
    let server = Server::serve(&[]).await;
    let scene = Scene::new(&server).await;
    let burst = |credential| {
        futures_util::future::join_all(
            (0..400).map(|_| server.api_as(credential, "POST /tickets/99/refund").reply()).collect::<Vec<_>>(),
        )
    };
    let replies = burst(&scene.person("colleague").credential).await;
    assert!(replies.iter().filter(|reply| reply.status == 404).count() >= 100);
    let limited = replies.iter().find(|reply| reply.status == 429).unwrap();
    assert_eq!((limited.refusal().as_str(), limited.header("retry-after")), ("429 RATE_LIMITED", "1"));
    assert!(burst(API_KEY).await.iter().all(|reply| reply.status == 404));
}

#[tokio::test]
async fn a_forwarded_address_escapes_the_limit_only_from_a_trusted_proxy() {
    for (proxies, is_limited) in [("192.0.2.1", true), ("127.0.0.0/8", false)] {
        let server = Server::serve(&["--trusted-proxies", proxies]).await;
        let mut statuses = Vec::new();
        for round in 0..20 {
            let ask = |number| {
                let request = server
                    .api("POST /password-resets")
                    .header("x-forwarded-for", format!("2001:db8:{round}:{number}::1"));
                request.json(&json!({"email": format!("{round}.{number}@example.org")})).reply()
            };
            statuses.extend(futures_util::future::join_all((0..50).map(ask)).await.iter().map(|reply| reply.status));
        }
        assert_eq!(statuses.contains(&429), is_limited, "{proxies}");
    }
}

#[tokio::test]
async fn slow_clients_are_dropped_while_others_are_served() {
    let server = Server::serve(&["--client-timeout", "1"]).await;
    let (silent, half_a_head) = (open(&server, "").await, open(&server, "GET / HTTP/1.1\r\nhost:").await);
    let half_a_body = open(&server, "POST /api/v1/sessions HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{").await;
    assert_eq!(server.api("GET /concerts").reply().await.status, 200);
    assert_eq!([heard(silent).await, heard(half_a_head).await], ["", ""]);
    assert!(heard(half_a_body).await.contains("INVALID_REQUEST"));
}

#[tokio::test]
async fn a_refusal_that_needed_no_body_leaves_the_connection_usable() {
    let server = Server::serve(&[]).await;
    let body = " ".repeat(MEGABYTE / 2);
    let refused =
        format!("POST /api/v1/admin/concerts HTTP/1.1\r\nhost: a\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    let replies =
        heard(open(&server, &format!("{refused}GET /healthz HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n")).await)
            .await;
    assert!(replies.starts_with("HTTP/1.1 401") && replies.contains("HTTP/1.1 200"), "{replies}");
}

#[tokio::test]
async fn a_strangers_upload_is_refused_unread_and_the_connection_said_to_end() {
    let server = Server::serve(&[]).await;
    let reply =
        heard(open(&server, "POST /api/v1/admin/roster HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n").await).await;
    assert!(reply.starts_with("HTTP/1.1 401") && reply.contains("connection: close"), "{reply}");
}
