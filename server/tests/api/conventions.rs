//! What all routes of the API share: the envelope, refusals, headers and repeats.

use serde_json::json;

use crate::scene::{Scene, concert_form};
use crate::server::{Ask, Server};

#[tokio::test]
async fn a_success_tells_its_language_and_the_time_in_the_requests_zone() {
    let server = Server::serve(&[]).await;
    let scene = Scene::new(&server).await;
    // The poll is answered without the router, and must not differ.
    for route in ["GET /concerts", "GET /queue"] {
        let request = || server.api(route).header("queue-token", &scene.person("waiting").queue_token);
        let reply = request().header("accept-language", "sv, ja-JP;q=0.6").header("X-ZONE_ID", "UTC").reply().await;
        let context = &reply.json["requestContext"];
        assert_eq!([&context["supportLang"], &context["zoneId"]], ["JAPANESE", "UTC"]);
        let now: chrono::NaiveDateTime = context["nowDateTime"].as_str().unwrap().parse().unwrap();
        assert_eq!(context["nowDate"], now.date().to_string());
        assert!(now.and_utc().timestamp().abs_diff(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64) < 600);
        assert_eq!([reply.header("content-type"), reply.header("cache-control")], ["application/json", "no-store"]);
        assert_eq!(request().reply().await.json["message"], "요청이 성공했습니다.");
        assert_eq!(
            request().header("x-zone-id", "Asia/Nowhere").reply().await.refusal(),
            "400 INVALID_REQUEST X-Zone-Id"
        );
    }
}

#[tokio::test]
async fn what_cannot_be_parsed_is_refused_by_the_name_of_its_field() {
    let server = Server::serve(&[]).await;
    for (route, body, field) in [
        ("POST /admin/concerts", r#"{"dates": [{"price": "dear"}]}"#, "dates[0].price"),
        ("POST /admin/concerts", r#"{"queue": {"mode": "LOTTERY"}}"#, "queue.mode"),
        ("POST /admin/concerts", r#"{"saleOpenAt": "2098-01-01T00:00"}"#, "saleOpenAt"),
        ("POST /admin/concerts", r#"{"queue": {"limit": 5}}"#, "queue.limit"),
        ("POST /admin/concerts", r#"{"dates": [{"sections": [{"cost": 5}]}]}"#, "dates[0].sections[0].cost"),
        ("PATCH /admin/dates/1", r#"{"startAt": "2098-01-01T00:00"}"#, "startAt"),
        ("PATCH /admin/concerts/1/queue", r#"{"pause": true}"#, "pause"),
        ("POST /admin/accounts", r#"{"accounts": [{"credits": 5}]}"#, "accounts[0].credits"),
        ("POST /reservations", r#"{"bestAvailable": {"sections": 2}}"#, "bestAvailable.sections"),
        ("POST /admin/concerts", r#"{"name": "#, "body"),
        ("POST /admin/concerts", "{} {}", "body"),
        ("POST /admin/concerts", "[]", "body"),
        ("POST /admin/concerts", "", "body"),
        ("GET /concerts?size=few", "", "size"),
        ("GET /concerts/first", "", "concertId"),
        ("GET /trainees/a%00/lectures", "", "traineeId"),
        ("GET /trainees/%FF/lectures", "", "path"),
    ] {
        assert_eq!(
            server.api(route).body(body).reply().await.refusal(),
            format!("400 INVALID_REQUEST {field}"),
            "{body}"
        );
    }
    assert_eq!(server.api("GET /concerts?lastKey=&size=").reply().await.result()["isFirst"], true);
}

#[tokio::test]
async fn only_lecture_routes_turn_what_is_not_found_into_400() {
    let server = Server::serve(&[]).await;
    for (route, expected) in [
        ("GET /concerts/9", "404 RESOURCE_NOT_FOUND"),
        ("GET /lectures/9", "400 RESOURCE_NOT_FOUND"),
        ("GET /admin/lectures/9/trainees.csv", "400 RESOURCE_NOT_FOUND"),
        ("GET /lectures/9/encores", "404 RESOURCE_NOT_FOUND"),
    ] {
        assert_eq!(server.api(route).reply().await.refusal(), expected);
    }
    let reply = server.api("PUT /concerts").reply().await;
    assert_eq!((reply.refusal().as_str(), reply.header("allow")), ("405 INVALID_REQUEST method", "GET,HEAD"));
}

#[tokio::test]
async fn a_stranger_hears_401_before_any_fault_in_their_body_and_may_still_read_what_is_public() {
    let server = Server::serve(&[]).await;
    let reply =
        server.api_as("s1.dead", "POST /admin/concerts").header("accept-language", "en").body("{").reply().await;
    assert_eq!((reply.refusal().as_str(), reply.header("www-authenticate")), ("401 UNAUTHENTICATED", "Bearer"));
    assert_eq!(reply.json["message"], "Please sign in.");
    assert_eq!(server.api_as("s1.dead", "GET /concerts").reply().await.status, 200);
}

#[tokio::test]
async fn a_repeated_key_gets_the_first_success_and_fits_no_other_request() {
    let server = Server::serve(&[]).await;
    let send = |route, body| server.api(route).header("idempotency-key", "once").json(&body).reply();
    let form = concert_form("First");
    let (first, again) =
        (send("POST /admin/concerts", form.clone()).await, send("POST /admin/concerts", form.clone()).await);
    assert_eq!((again.status, again.result()), (201, first.result()));
    assert_eq!(send("POST /admin/concerts", concert_form("Second")).await.refusal(), "409 IDEMPOTENCY_CONFLICT");
    assert_eq!(send("POST /lectures", form).await.refusal(), "400 IDEMPOTENCY_CONFLICT");
    assert_eq!(server.api("GET /concerts").reply().await.result()["contents"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_second_scan_tells_the_time_of_the_first() {
    let server = Server::serve(&[]).await;
    let scene = Scene::new(&server).await;
    let scan = json!({"dateId": 1, "code": scene.fill("{code}")});
    let first = server.done("POST /admin/check-ins", scan.clone()).await;
    let second = server.api("POST /admin/check-ins").json(&scan).reply().await;
    assert_eq!(second.refusal(), "409 ALREADY_CHECKED_IN");
    assert_eq!(second.json["errorInfo"]["checkedInAt"].as_str().unwrap(), first["checkedInAt"]);
}
