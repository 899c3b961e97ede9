//! The OpenAPI document, and the pages that browse it.
//!
//! Handlers state what is their own: route, body and result. What all share is added here, once.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use serde_json::{Value, json};
use usher_domain::Lang;
use utoipa::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::refused::Failure;

const DOCUMENT_PATH: &str = "/api/openapi.json";
const BROWSER_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
/// Routes that take the header `Queue-Token` say so in their description.
const QUEUE_TOKEN: &str = "Queue-Token";

#[derive(OpenApi)]
#[openapi(components(schemas(Failure, Lang)))]
struct Shared;

pub fn docs() -> Router {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| format!("{:#}", document()));
    let browser =
        SwaggerUi::new("/api/docs").config(Config::new([DOCUMENT_PATH]).use_base_layout().validator_url("none"));
    let confine = async |response: Response| ([(CONTENT_SECURITY_POLICY, BROWSER_POLICY)], response);
    Router::from(browser)
        .layer(map_response(confine))
        .route(DOCUMENT_PATH, get(async || ([(CONTENT_TYPE, "application/json")], DOCUMENT.as_str())))
}

fn document() -> Value {
    let (mut merged, mut tags) = (Shared::openapi(), Vec::new());
    for (tag, routes) in super::subjects() {
        let mut subject = routes.into_openapi();
        for item in subject.paths.paths.values_mut() {
            let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
            operations.into_iter().flatten().for_each(|operation| operation.tags = Some(vec![tag.into()]));
        }
        merged.merge(subject);
        tags.push(json!({"name": tag}));
    }
    let mut document = json!(merged);
    document["info"] =
        json!({"title": "Usher", "version": env!("CARGO_PKG_VERSION"), "description": env!("CARGO_PKG_DESCRIPTION")});
    document["tags"] = tags.into();
    document["security"] = json!([{"bearer": []}]);
    add_components(&mut document["components"]);
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            add_parameters(operation, method, path);
            add_envelopes(&mut operation["responses"]);
        }
    }
    document
}

fn add_components(components: &mut Value) {
    let header = |name: &str, about: &str| json!({"name": name, "in": "header", "description": about, "schema": {"type": "string"}});
    components["securitySchemes"] =
        json!({"bearer": {"type": "http", "scheme": "bearer", "description": "An access token or an API key."}});
    components["parameters"] = json!({
        "Language": header("Accept-Language", "`ko` (the default), `en` or `ja`."),
        "Zone": header("X-Zone-Id", "An IANA name or an offset, in which local times are read and printed."),
        "Retry": header("Idempotency-Key", "For 24 hours, a repeat gets the first success again."),
        "Turn": header(QUEUE_TOKEN, "The token that joining the queue gave."),
    });
    components["responses"] = json!({"Refusal": {
        "description": "A refusal, which changed nothing.",
        "content": {"application/json": {"schema": reference("schemas/Failure")}},
    }});
    components["schemas"]["RequestContext"] = object(json!({
        "supportLang": reference("schemas/Lang"),
        "zoneId": {"type": "string"},
        "nowDateTime": {"type": "string"},
        "nowDate": {"type": "string", "format": "date"},
    }));
}

fn add_parameters(operation: &mut Value, method: &str, path: &str) {
    let in_path = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')).map(|name| {
        let schema = match name {
            "userId" => json!({"type": "string", "format": "uuid"}),
            "traineeId" => json!({"type": "string", "minLength": 1, "maxLength": usher_domain::input::TRAINEE_CHARS}),
            _ => json!({"type": "integer", "format": "int64"}),
        };
        json!({"name": name, "in": "path", "required": true, "schema": schema})
    });
    let takes_turn = ["summary", "description"].iter().any(|text| operation[text].to_string().contains(QUEUE_TOKEN));
    let shared = [("Turn", takes_turn), ("Retry", method == "post"), ("Language", true), ("Zone", true)];
    let shared =
        shared.iter().filter(|(_, applies)| *applies).map(|(name, _)| reference(&format!("parameters/{name}")));
    let own = operation["parameters"].as_array().cloned().unwrap_or_default();
    operation["parameters"] = in_path.chain(own).chain(shared).collect();
}

fn add_envelopes(responses: &mut Value) {
    for response in responses.as_object_mut().into_iter().flat_map(|responses| responses.values_mut()) {
        if response["description"].as_str().is_none_or(str::is_empty) {
            response["description"] = "Success.".into();
        }
        if let Some(schema) = response.pointer_mut("/content/application~1json/schema") {
            *schema = object(json!({
                "result": schema.take(),
                "requestContext": reference("schemas/RequestContext"),
                "message": {"type": "string"},
                "status": {"const": "SUCCESS"},
            }));
        }
    }
    responses["default"] = reference("responses/Refusal");
}

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|properties| properties.keys()).collect();
    json!({"type": "object", "required": required, "properties": properties})
}

fn reference(component: &str) -> Value {
    json!({"$ref": format!("#/components/{component}")})
}
