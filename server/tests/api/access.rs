//! Walks every route and server function as each kind of caller, against the rules in `access.txt`.

use std::collections::BTreeSet;

use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use usher_domain::Site;
use usher_engine::{Config, Engine};

use crate::scene::{CALLERS, Scene};
use crate::server::{Ask, Reply, Server};

pub struct Rule {
    pub route: &'static str,
    pub allowed: Vec<&'static str>,
    body: &'static str,
}

pub fn rules() -> Vec<Rule> {
    let lines = include_str!("access.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (groups, routes): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains(" = "));
    let members = |group: &str| {
        let found = groups.iter().find_map(|line| line.strip_prefix(group)?.trim_start().strip_prefix("= "));
        found.unwrap_or_else(|| panic!("there is no group {group}")).split(' ').collect()
    };
    let rule = |line: &'static str| {
        let mut cells = line.split('|').map(str::trim);
        Rule { allowed: members(cells.next().unwrap()), route: cells.next().unwrap(), body: cells.next().unwrap_or("") }
    };
    routes.into_iter().map(rule).collect()
}

/// A route with its parameters unnamed, and without a query.
fn shape(route: &str) -> String {
    let segments = route.split('?').next().unwrap().split('/');
    let unnamed = |segment: &'_ str| match segment.rsplit_once('}') {
        Some((_, rest)) => format!("*{rest}"),
        None => segment.to_owned(),
    };
    segments.map(unnamed).collect::<Vec<_>>().join("/")
}

/// axum has no list of its routes but in a router's debug output.
async fn page_routes() -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite://{}/usher.db", folder.path().display());
    let site = Site { demo: true, ..Site::default() };
    let engine = Engine::open(Config { database, site, ..Config::default() }).await.unwrap();
    let printed = format!("{:?}", usher_app::router(engine.clone(), std::iter::empty().collect()));
    engine.close().await;
    let (methods, paths) = printed.split("fallback_router").next().unwrap().split_once("paths:").unwrap();
    let mut routes = Vec::new();
    for entry in paths.split("RouteId(").skip(1) {
        let (id, path) = (entry.split(')').next().unwrap(), entry.split('"').nth(1).unwrap());
        let own = methods.split("RouteId(").find(|entry| entry.starts_with(&format!("{id})"))).unwrap();
        let served = ["get", "post", "put", "patch", "delete"]
            .into_iter()
            .filter(|verb| !own.contains(&format!(" {verb}: None")));
        routes.extend(served.map(|verb| format!("{} {path}", verb.to_uppercase())));
    }
    routes.retain(|route| route != "POST /live/{name}");
    routes.extend(leptos::server_fn::axum::server_fn_paths().map(|(path, method)| format!("{method} {path}")));
    routes
}

#[tokio::test]
async fn every_route_has_a_stated_rule_and_every_rule_a_route() {
    let server = Server::serve(&[]).await;
    let document = server.request("GET /api/openapi.json").reply().await.json;
    let mut routes = page_routes().await;
    for (path, item) in document["paths"].as_object().unwrap() {
        routes.extend(item.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())));
    }
    let served: BTreeSet<_> = routes.iter().map(|route| shape(route)).collect();
    let stated: BTreeSet<_> = rules().iter().map(|rule| shape(rule.route)).collect();
    let (unstated, gone): (Vec<_>, Vec<_>) =
        (served.difference(&stated).collect(), stated.difference(&served).collect());
    assert!(unstated.is_empty() && gone.is_empty(), "add to access.txt: {unstated:#?}\nremove from it: {gone:#?}");
}

async fn attempt(server: &Server, scene: &Scene, rule: &Rule, who: &str) -> Reply {
    let person = scene.person(who);
    let fill = |text: &str| {
        let seat = if who == "buyer" { "1" } else { "9" };
        scene.fill(text).replace("{token}", &person.queue_token).replace("{seat}", seat).replace("{section}", "1")
    };
    let request = match rule.route.contains(" /api/") {
        true => {
            server.request(&fill(rule.route)).bearer_auth(&person.credential).header("queue-token", &person.queue_token)
        }
        false => scene.browse(server, who, &fill(rule.route)),
    };
    let is_json = rule.route.contains(" /api/") || rule.route.contains(" /live/");
    let (kind, body) = match (is_json, rule.body) {
        (true, "") => ("application/json", "{}"),
        (true, body) => ("application/json", body),
        (false, "a file") => ("multipart/form-data; boundary=b", "--b--"),
        (false, body) => ("application/x-www-form-urlencoded", body),
    };
    request.header("content-type", kind).body(fill(body)).reply().await
}

/// Being refused for another reason, such as an empty form, means that the caller got past the door.
fn turned_away(rule: &Rule, reply: &Reply) -> bool {
    let elsewhere = reply.json["Go"].as_str().unwrap_or(reply.header("location"));
    let before_the_turn = elsewhere.starts_with("/concerts/") && !elsewhere.contains("/dates");
    let wants_a_turn = rule.allowed == ["buyer", "rival"];
    let is_open = rule.allowed == CALLERS;
    let needs_sign_in = elsewhere.starts_with("/sign-in?next=");
    matches!(reply.status, 401 | 403)
        || (reply.status == 404 && !is_open)
        || needs_sign_in
        || (wants_a_turn && before_the_turn)
        || reply.json.get("Refused").is_some()
        || reply.json["stage"] == "Ended"
}

async fn walk(options: &[&str], part: impl Fn(&str) -> bool) {
    let server = Server::serve(options).await;
    let mut wrong = Vec::new();
    let mut scene = Scene::new(&server).await.with_funding(&server).await;
    for rule in rules().into_iter().filter(|rule| part(rule.route)) {
        // Those who must be refused go first, and should leave the scene as it is for the others.
        let (allowed, others): (Vec<_>, Vec<_>) = CALLERS.into_iter().partition(|who| rule.allowed.contains(who));
        for who in others.into_iter().chain(allowed) {
            let (reply, may) = (attempt(&server, &scene, &rule, who).await, rule.allowed.contains(&who));
            if turned_away(&rule, &reply) == may || reply.status >= 500 {
                let seen = format!("{} {}{:.120}", reply.status, reply.header("location"), reply.json.to_string());
                wrong.push(format!(
                    "{} as {who} should be {}: {seen}",
                    rule.route,
                    if may { "let in" } else { "refused" }
                ));
            }
            if may && reply.status < 400 && !rule.route.starts_with("GET") {
                scene = Scene::new(&server).await.with_funding(&server).await;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn the_api_lets_in_exactly_those_whom_its_rules_name() {
    walk(&["--top-up", "free"], |route| route.contains(" /api/") && !route.contains("/card-")).await;
}

#[tokio::test]
async fn pages_and_server_functions_let_in_exactly_those_whom_their_rules_name() {
    walk(&["--top-up", "free"], |route| !route.contains(" /api/") && !route.contains("/card-")).await;
}

#[tokio::test]
async fn card_routes_let_in_exactly_those_whom_their_rules_name() {
    // A gateway that only opens payments. Its window is the payment's own page, which tells the scene its id.
    let open = async |Json(order): Json<Value>| {
        Json(json!({
            "paymentKey": order["orderId"], "orderId": order["orderId"], "status": "READY", "currency": "KRW",
            "balanceAmount": order["amount"], "checkout": {"url": order["failUrl"]},
        }))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/v1/payments", post(open))).into_future());
    walk(&["--top-up", "toss", "--toss-url", &url], |route| route.contains("/card-")).await;
}
