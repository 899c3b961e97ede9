//! Too much of everything, at a node with caps on its memory and processor time.

use futures_util::future::join_all;
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};
use usher_bench::{API_KEY, Connection, Request, Server};
use usher_domain::{ConcertId, queue::QueueToken};

use crate::{SQLITE, eventually, node, shop::Shop};

async fn capped() -> Server {
    let mut server = node(SQLITE);
    server.wrapper = ["prlimit", "--data=400000000", "--cpu=60"].map(String::from).into();
    server.start().await.unwrap();
    server
}

#[tokio::test]
async fn input_far_past_each_limit_is_refused_within_the_caps() {
    let server = capped().await;
    let post = |path: &str| Request::api("POST", path).bearer(API_KEY);
    let concert = |dates| post("/admin/concerts").json(json!({"name": "A", "artist": "B", "dates": dates}));
    let date = |sections| json!({"startsAt": "2099-01-01T19:00", "venue": "C", "sections": sections});
    let section = |side: u64| json!({"name": "D", "rows": side, "seatsPerRow": side, "price": 1});
    let roster = |rows: String| post("/admin/roster").body("text/csv", format!("사번,이름,이메일\n{rows}"));
    for (limit, request, status) in [
        ("a body", post("/admin/concerts").header("Content-Length", 1u64 << 40), 413),
        ("an upload", post("/admin/roster").header("Content-Length", 1u64 << 40), 413),
        ("nesting", post("/admin/concerts").json("{\"dates\":".repeat(100_000)), 400),
        ("rows", roster((0..300_000).map(|n| format!("{n},E,{n}@example.org\n")).collect()), 400),
        ("a cell", roster(format!("1,{},a@example.org", "E".repeat(15_000_000))), 400),
        ("dates", concert(vec![json!({}); 300_000]), 400),
        ("sections", concert(vec![date(vec![section(44); 15_000])]), 400),
        ("seats", concert(vec![date(vec![section(4_000_000_000)])]), 400),
        ("accounts", post("/admin/accounts").json(json!({"accounts": vec![json!({}); 300_000]})), 400),
    ] {
        let mut connection = Connection::open(server.port).await.unwrap();
        assert_eq!(connection.send(&request).await.unwrap().status, status, "{limit}");
    }
    assert!(server.api().rows(API_KEY, "/concerts").await.unwrap().is_empty());
}

#[tokio::test]
async fn unknown_tokens_and_silent_clients_cost_buyers_nothing_but_time() {
    let server = capped().await;
    let shop = Shop::open(&[server.port]).await;
    let flood = async |client: u64| {
        let (_silent, mut connection) =
            (Connection::open(server.port).await.unwrap(), Connection::open(server.port).await.unwrap());
        for guess in client * 50..client * 50 + 50 {
            // Well formed, for this sale, and with arrival numbers both handed out and not.
            let token = format!("{guess:08x}-0000-8001-8000-{guess:012x}");
            assert_eq!(token.parse::<QueueToken>().unwrap().concert, ConcertId(shop.show.id as i64));
            let poll = Request::api("GET", "/queue").header("Queue-Token", token);
            connection.send(&poll).await.unwrap().expect(401, "INVALID_QUEUE_TOKEN").unwrap();
            let orders = Request::api("GET", "/reservations").bearer(&format!("s{guess}.{guess:032x}"));
            connection.send(&orders).await.unwrap().expect(401, "UNAUTHENTICATED").unwrap();
        }
    };
    let receipts = shop.sell_through(async { drop(join_all((0..200).map(flood)).await) }).await;
    assert_eq!(shop.busy.get(), 0);
    shop.reconcile(&server, &receipts).await;
}

#[tokio::test]
async fn stalled_bodies_share_one_budget_and_keep_out_neither_buyers_nor_organisers() {
    let server = capped().await;
    let (before, mut stalled) = (server.megabytes().unwrap(), Vec::new());
    // Large ones fill most of the budget, and small ones the rest.
    for (count, bytes) in [(300, 1_000_000), (100, 60_000)] {
        for _ in 0..count {
            let mut stream = TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
            let head = format!("POST /sign-in HTTP/1.1\r\nhost: a\r\ncontent-length: {}\r\n\r\n", bytes + 1);
            // The server may hang up on one that it has no room for.
            let _ = stream.write_all((head + &" ".repeat(bytes)).as_bytes()).await;
            stalled.push(stream);
        }
    }
    let status = async |request: Request, bytes: usize| {
        let request = request.json(format!("{{{}}}", " ".repeat(bytes)));
        Connection::open(server.port).await.unwrap().send(&request).await.unwrap().status
    };
    let concert = || Request::api("POST", "/admin/concerts");
    assert_eq!(status(concert(), 500_000).await, 503);
    assert_eq!(status(concert().bearer(API_KEY), 500_000).await, 400);
    assert_eq!(status(Request::api("POST", "/sessions"), 4_000).await, 400);
    let grown = server.megabytes().unwrap() - before;
    assert!(grown < 100.0, "300 MB of stalled bodies took {grown} MB");
    drop(stalled);
    eventually("the budget to come back", async || status(concert(), 500_000).await == 401).await;
}

#[tokio::test]
async fn a_connection_keeps_nothing_of_a_large_reply() {
    let server = capped().await;
    let show = server.api().show(50, json!({"description": "가".repeat(100_000)})).await.unwrap();
    let (concert, mut connections) = (Request::api("GET", format_args!("/concerts/{}", show.id)), Vec::new());
    let mut connect = async |count| {
        for _ in 0..count {
            let mut connection = Connection::open(server.port).await.unwrap();
            assert!(connection.send(&concert).await.unwrap().body.len() > 300_000);
            connections.push(connection);
        }
        server.megabytes().unwrap()
    };
    let (before, after) = (connect(50).await, connect(400).await);
    let kilobytes = (after - before) * 1_000.0 / 400.0;
    assert!(kilobytes < 60.0, "each connection took {kilobytes} KB");
}
