//! Too much of everything, at a node with caps on its memory and processor time.

use futures_util::future::join_all;
use serde_json::json;
use usher_bench::{API_KEY, Connection, Request, Server};
use usher_domain::{ConcertId, queue::QueueToken};

use crate::{SQLITE, node, shop::Shop};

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
