//! The example nginx configuration, for real, in front of two nodes.

use std::{fs, process::Stdio};

use serde_json::json;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use usher_bench::{API_KEY, Api, Connection, Postgres, Request, Server};

use crate::{eventually, node, shop::Shop};

struct Proxied {
    port: u16,
    origin: String,
    nodes: [Server; 2],
    _nginx: Child,
    _folder: TempDir,
    _postgres: Postgres,
}

/// Fails if the example no longer has `old`, since the test would then run something else than it thinks.
fn replaced(example: &str, old: &str, new: &str) -> String {
    assert!(example.contains(old), "the example has no {old:?}");
    example.replace(old, new)
}

/// Runs the example with loopback ports for its addresses, without its certificate, and with this read timeout.
async fn proxied(read_seconds: u32) -> Proxied {
    let (postgres, port) = (Postgres::start().unwrap(), Server::free_port().unwrap());
    let origin = format!("http://127.0.0.1:{port}");
    let mut nodes = [node(&postgres.url), node(&postgres.url)];
    for node in &mut nodes {
        node.options.extend(["--public-url", &origin, "--trusted-proxies", "127.0.0.1"].map(String::from));
        node.start().await.unwrap();
    }
    let folders =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};")).concat();
    let changes = [
        ("127.0.0.1:3001", format!("127.0.0.1:{}", nodes[0].port)),
        ("127.0.0.1:3002", format!("127.0.0.1:{}", nodes[1].port)),
        ("listen 443 ssl", format!("listen 127.0.0.1:{port}")),
        ("ssl_certificate", "# ssl_certificate".to_owned()),
        ("proxy_read_timeout 60s", format!("proxy_read_timeout {read_seconds}s")),
        ("http {", format!("http {{ access_log off; {folders}")),
    ];
    let example = include_str!("../../../deploy/nginx.conf").to_owned();
    let configuration = changes.iter().fold(example, |text, (old, new)| replaced(&text, old, new));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("nginx.conf"), configuration).unwrap();
    let mut nginx = Command::new("nginx");
    nginx.arg("-p").arg(folder.path()).args(["-c", "nginx.conf", "-e", "error.log"]);
    nginx.args(["-g", "daemon off; master_process off; pid nginx.pid;"]);
    let nginx = nginx.stdin(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    eventually("nginx to listen", async || Connection::open(port).await.is_ok()).await;
    Proxied { port, origin, nodes, _nginx: nginx, _folder: folder, _postgres: postgres }
}

#[tokio::test]
async fn a_request_that_outlasts_nginxs_patience_takes_no_node_out() {
    let site = proxied(3).await;
    let mut browser = Connection::open(site.port).await.unwrap();
    let health = Request::new("GET", "/healthz");
    // nginx tries it on each node in turn, and cannot tell a paused node from a slow request.
    site.nodes.iter().for_each(|node| node.signal("STOP").unwrap());
    assert_eq!(browser.send(&health).await.unwrap().status, 504);
    site.nodes.iter().for_each(|node| node.signal("CONT").unwrap());
    for _ in 0..10 {
        assert_eq!(browser.send(&health).await.unwrap().status, 200);
    }
}

#[tokio::test]
async fn more_people_than_nginxs_default_allows_keep_their_connections() {
    let site = proxied(60).await;
    let (health, mut browsers) = (Request::new("GET", "/healthz"), Vec::new());
    for _ in 0..600 {
        let mut browser = Connection::open(site.port).await.unwrap();
        assert_eq!(browser.send(&health).await.unwrap().status, 200);
        browsers.push(browser);
    }
    for browser in &mut browsers {
        assert_eq!(browser.send(&health).await.unwrap().status, 200);
    }
}

#[tokio::test]
async fn pages_assets_cookies_links_and_a_sale_work_behind_nginx() {
    let mut site = proxied(60).await;
    let (port, origin, nodes) = (site.port, site.origin.clone(), &mut site.nodes);
    let mut browser = Connection::open(port).await.unwrap();

    let form = "email=a%40example.org&password=8+chars%21&name=Sample";
    let sign_up = |origin: &str| {
        Request::new("POST", "/sign-up").header("Origin", origin).body("application/x-www-form-urlencoded", form)
    };
    assert_eq!(browser.send(&sign_up("http://elsewhere.example")).await.unwrap().status, 403);
    let signed_up = browser.send(&sign_up(&origin)).await.unwrap();
    assert!(signed_up.status == 303 && signed_up.header("location").unwrap().starts_with('/'), "{signed_up}");
    let cookie = signed_up.header("set-cookie").unwrap().split(';').next().unwrap().to_owned();

    let (show, api) = (
        Api { port }.show(50, json!({"queue": {"mode": "BATCH", "batchSeconds": 3_600}})).await.unwrap(),
        Api { port },
    );
    let line =
        |method: &str| Request::new(method, format_args!("/concerts/{}/line", show.id)).header("Cookie", &cookie);
    assert_eq!(browser.send(&line("POST").body("application/x-www-form-urlencoded", "")).await.unwrap().status, 303);
    let page = String::from_utf8(browser.send(&line("GET")).await.unwrap().body.into()).unwrap();
    for (ending, kind) in [(".wasm", "application/wasm"), (".js", "text/javascript"), (".css", "text/css")] {
        let path = page.split(['"', '\'']).find(|word| word.starts_with("/assets/") && word.ends_with(ending)).unwrap();
        let asset = browser.send(&Request::new("GET", path)).await.unwrap();
        assert!(asset.status == 200 && asset.header("content-type").unwrap().starts_with(kind), "{path}");
    }
    let roster = format!("사번,이름,이메일\n0705,Sample,b@example.org{}", "\n".repeat(2_000_000));
    let imported =
        api.call(Request::api("POST", "/admin/roster").bearer(API_KEY).body("text/csv", roster)).await.unwrap();
    assert!(imported["employees"][0]["invitationUrl"].as_str().unwrap().starts_with(&format!("{origin}/")));

    let shop = Shop::open(&[port]).await;
    let receipts = shop.sell_through(async { nodes[0].kill() }).await;
    shop.reconcile(&nodes[1], &receipts).await;
}
