//! The command line, the logs and the metrics.

use serde_json::json;
use sqlx::{Connection, Executor, SqliteConnection};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::limits::{heard, open};
use crate::scene::Scene;
use crate::server::{API_KEY, Ask, Reply, Server, usher};

/// The exit status, and all that was printed.
fn run(folder: &TempDir, arguments: &str, variables: &[(&str, &str)]) -> (i32, String) {
    let output =
        usher(folder, &arguments.split(' ').collect::<Vec<_>>()).envs(variables.iter().copied()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn what_stops_a_start_is_named_with_its_cure() {
    let server = Server::serve(&[]).await;
    let empty = tempfile::tempdir().unwrap();
    let log_as_database = format!("sqlite://{}/log", server.folder.path().display());
    let nobody_listens = format!("postgres://127.0.0.1:{}/usher", usher_bench::Server::free_port().unwrap());
    for (arguments, variable, cure) in [
        ("serve", ("USHER_LISTEN", &*server.address), "choose another with --listen"),
        ("serve", ("USHER_PUBLIC_URL", "https://example.org/tickets"), "a host of its own"),
        ("serve", ("USHER_ZONE", "Seoul"), "such as Asia/Seoul"),
        ("serve", ("USHER_TRUSTED_PROXIES", "nginx"), "10.0.0.0/8"),
        ("serve --listen 127.0.0.1:0", ("USHER_API_KEY", "short"), "openssl rand"),
        ("serve --listen 127.0.0.1:0", ("USHER_DATABASE", "usher.db"), "sqlite://"),
        ("serve --listen 127.0.0.1:0", ("USHER_DATABASE", "sqlite::memory:"), "name a file"),
        ("serve --listen 127.0.0.1:0", ("USHER_DATABASE", "sqlite://data/usher.db"), "folder must exist"),
        ("serve --listen 127.0.0.1:0", ("USHER_DATABASE", &nobody_listens), "check that PostgreSQL is running"),
        ("serve --listen 127.0.0.1:0 --top-up toss", ("USHER_TOSS_SECRET_KEY", ""), "in USHER_TOSS_SECRET_KEY"),
        ("serve", ("USHER_LOG", "verbose"), "info or debug"),
        ("audit", ("USHER_DATABASE", &log_as_database), "file is not a database; name another file"),
        ("audit", ("USHER_DATABASE", "sqlite://missing.db"), "missing.db"),
        ("reset-link io@example.org", ("USHER_DATABASE", "sqlite://missing.db"), "missing.db"),
    ] {
        let (status, printed) = run(&empty, arguments, &[variable]);
        assert!(status == 2 && printed.contains(cure), "{variable:?}: {printed}");
    }
    assert_eq!(empty.path().read_dir().unwrap().count(), 0);
}

#[test]
fn every_option_is_a_variable_and_in_the_manual_and_help_shows_no_secret() {
    let (folder, manual) = (tempfile::tempdir().unwrap(), include_str!("../../../docs/configuration.md"));
    for command in ["demo", "serve", "audit", "reset-link", "backup", "restore"] {
        let (_, help) =
            run(&folder, &format!("{command} --help"), &[("USHER_DATABASE", "postgres://a:hunter2@db/usher")]);
        let options = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        for option in options.inspect(|option| assert!(manual.contains(&format!("`--{option}")), "{option}")) {
            assert!(help.contains(&format!("USHER_{}", option.to_uppercase().replace('-', "_"))), "{option}");
        }
        assert!(help.contains("      --database") && !help.contains("hunter2") && !help.contains(API_KEY), "{help}");
    }
}

#[tokio::test]
async fn the_printed_links_work_and_the_log_holds_no_secret() {
    let mut server = Server::serve(&["--access-log"]).await;
    let setup = server.printed_link("/setup/");
    let post = |path: &str, form: &'static str| {
        server
            .request(&format!("POST {path}"))
            .header("content-type", "application/x-www-form-urlencoded")
            .body(form)
            .reply()
    };
    let made = post(&setup, "name=Io&email=io@example.org&password=first-password").await;
    assert_eq!(made.status, 303);
    let (status, link) = run(&server.folder, "reset-link IO@example.org --public-url https://tickets.example", &[]);
    let reset = link.trim().strip_prefix("https://tickets.example").unwrap();
    assert_eq!((status, post(reset, "password=second-password").await.status), (0, 303));
    server.done("POST /sessions", json!({"email": "io@example.org", "password": "second-password"})).await;
    server.api("GET /admin/accounts?q=io@example.org").reply().await.result();

    let line = server.logged("request").await;
    assert_eq!([&line["path"], &line["client"]], ["/setup/*", "127.0.0.1"]);
    assert_eq!(line["request_id"].to_string(), made.header("x-request-id"));
    for secret in [&setup, reset, "-password", API_KEY, "io@example.org"] {
        assert!(!server.log().contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn a_failed_request_is_logged_with_its_id_and_its_cause_which_the_client_never_sees() {
    for route in ["GET /api/v1/account", "GET /account"] {
        let server = Server::serve(&[]).await;
        let made = server.done("POST /admin/accounts", json!({"accounts": [{"externalId": "io"}]})).await;
        damage(&server, "UPDATE accounts SET lang = 'DAMAGED'").await;
        let reply = server.request(route).bearer_auth(made[0]["accessToken"].as_str().unwrap()).reply().await;
        expect_logged(&server, &reply).await;
    }
}

#[tokio::test]
async fn so_is_a_failure_inside_a_server_function() {
    let server = Server::serve(&[]).await;
    let scene = Scene::new(&server).await;
    damage(&server, "UPDATE reservations SET places = '\"DAMAGED\"'").await;
    let call = server.request("POST /live/pay").header("content-type", "application/json");
    let reply =
        call.bearer_auth(API_KEY).body(scene.fill(r#"{"reservation": {reservation}, "seen": ""}"#)).reply().await;
    expect_logged(&server, &reply).await;
}

async fn damage(server: &Server, sql: &'static str) {
    let database = format!("sqlite://{}/usher.db", server.folder.path().display());
    SqliteConnection::connect(&database).await.unwrap().execute(sql).await.unwrap();
}

async fn expect_logged(server: &Server, reply: &Reply) {
    assert!(reply.status == 500 && !format!("{reply:?}").contains("DAMAGED"), "{reply:?}");
    let line = server.logged("request failed").await;
    assert_eq!(line["request_id"].to_string(), reply.header("x-request-id"));
    assert!(line["cause"].as_str().unwrap().contains("DAMAGED"), "{line}");
}

#[tokio::test]
async fn metrics_are_on_their_own_address_and_polls_are_counted_but_not_logged() {
    let server = Server::serve(&["--metrics-listen", "127.0.0.1:0"]).await;
    let scene = Scene::new(&server).await;
    let log = server.log();
    scene.call(&server, "waiting", "GET /queue", json!({})).await;
    assert_eq!(server.log(), log);
    assert_eq!(server.request("GET /metrics").reply().await.status, 404);
    let url = format!("http://{}/metrics", server.logged("serving metrics").await["listen"].as_str().unwrap());
    let metrics = reqwest::Client::builder().no_proxy().build().unwrap().get(url).reply().await.text;
    for line in ["usher_http_polls_total 1", "usher_queue_waiting{concert=\"1\"} 1", "usher_commit_seconds_count"] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn the_demo_has_samples_and_a_crowd_and_neither_kind_of_site_takes_the_others_database() {
    let (demo, real) = (Server::start(&["demo", "--crowd", "30"]).await, Server::serve(&[]).await);
    let count = |rows: &serde_json::Value| rows.as_array().unwrap().len();
    assert_eq!(count(&demo.api_as("", "GET /concerts").reply().await.result()["contents"]), 3);
    assert_eq!(count(&demo.api_as("", "GET /popular-lectures").reply().await.result()), 6);
    assert_eq!(count(&demo.api("GET /admin/accounts?q=crowd").reply().await.result()), 30);
    assert_eq!(demo.request("GET /demo/organiser").reply().await.status, 303);
    assert_eq!(real.request("GET /demo/organiser").reply().await.status, 404);
    for (server, arguments) in
        [(&demo, "serve --database sqlite://usher-demo.db"), (&real, "demo --database sqlite://usher.db")]
    {
        let (status, printed) = run(&server.folder, arguments, &[("USHER_LISTEN", "127.0.0.1:0")]);
        assert!(status == 2 && printed.contains("another with --database"), "{printed}");
    }
    assert_eq!(run(&demo.folder, "backup copy.db --database sqlite://usher-demo.db", &[]).0, 0);
    assert_eq!(run(&demo.folder, "audit --database sqlite://copy.db", &[]), (0, "Every invariant holds.\n".into()));
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_lets_a_request_under_way_finish() {
    let mut server = Server::serve(&[]).await;
    let body = r#"{"accounts": [{"externalId": "late"}]}"#;
    let head = format!("POST /api/v1/admin/accounts HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {API_KEY}\r\n");
    let mut late =
        open(&server, &format!("{head}expect: 100-continue\r\ncontent-length: {}\r\n\r\n", body.len())).await;
    late.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
    server.terminate();
    server.logged("draining").await;
    late.write_all(body.as_bytes()).await.unwrap();
    assert!(heard(late).await.starts_with("HTTP/1.1 201"));
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[tokio::test]
async fn the_crowd_of_one_demo_does_not_hold_up_the_next() {
    let mut first = Server::start(&["demo", "--crowd", "30"]).await;
    let in_line = async |demo: &Server| {
        let live = demo.api("GET /admin/concerts/3/live").reply().await.result();
        live["waiting"].as_u64().unwrap() + live["active"].as_u64().unwrap()
    };
    while in_line(&first).await == 0 {}
    first.terminate();
    assert!(first.process.wait().unwrap().success());
    let database = format!("sqlite://{}/usher-demo.db", first.folder.path().display());
    assert_eq!(in_line(&Server::start(&["demo", "--database", &database]).await).await, 0);
}
