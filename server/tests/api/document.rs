//! The OpenAPI document, and its pages.

use std::fmt::Write;

use serde_json::Value;

use crate::server::{Ask, Server};

const OUTLINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/outline.txt");

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A schema on one line, with each reference checked.
fn sketch(document: &Value, schema: &Value) -> String {
    let each = |list: &str, separator| {
        Some(schema[list].as_array()?.iter().map(|part| sketch(document, part)).collect::<Vec<_>>().join(separator))
    };
    if let Some(reference) = schema["$ref"].as_str() {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference} leads nowhere");
        reference.rsplit('/').next().unwrap().to_owned()
    } else if let Some(parts) = each("allOf", " & ").or(each("oneOf", " | ")).or(each("anyOf", " | ")) {
        parts
    } else if schema["properties"].is_object() {
        let fields = entries(&schema["properties"]).map(|(name, field)| format!("{name}: {}", sketch(document, field)));
        format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
    } else if schema["items"].is_object() {
        format!("[{}]", sketch(document, &schema["items"]))
    } else {
        schema.get("enum").unwrap_or(&schema["type"]).to_string().replace(['"', '[', ']'], "").replace(',', " | ")
    }
}

/// What clients rely on, without the prose: short enough to review when it changes.
fn outline(document: &Value) -> String {
    let content = |holder: &Value| match entries(&holder["content"]).next() {
        Some((kind, media)) if kind == "application/json" => {
            sketch(document, media["schema"].pointer("/properties/result").unwrap_or(&media["schema"]))
        }
        other => other.map_or("-".into(), |(kind, _)| kind.clone()),
    };
    let mut text = String::new();
    for (path, item) in entries(&document["paths"]) {
        for (method, operation) in entries(item) {
            let in_query =
                operation["parameters"].as_array().unwrap().iter().filter(|parameter| parameter["in"] == "query");
            let query: String =
                in_query.map(|parameter| format!(" ?{}", parameter["name"].as_str().unwrap())).collect();
            write!(text, "{} {path}{query} {}", method.to_uppercase(), content(&operation["requestBody"])).unwrap();
            for (status, response) in entries(&operation["responses"]).filter(|(status, _)| *status != "default") {
                write!(text, " → {status} {}", content(response)).unwrap();
            }
            text.push('\n');
        }
    }
    for (name, schema) in entries(&document["components"]["schemas"]).filter(|(name, _)| !name.starts_with("Page_")) {
        writeln!(text, "{name} = {}", sketch(document, schema)).unwrap();
    }
    text
}

#[tokio::test]
async fn the_api_keeps_its_reviewed_outline() {
    let server = Server::serve(&[]).await;
    let outline = outline(&server.request("GET /api/openapi.json").reply().await.json);
    if std::fs::read_to_string(OUTLINE).unwrap() != outline {
        std::fs::write(OUTLINE, outline).unwrap();
        panic!("the API has changed: {OUTLINE} is rewritten, so review its diff and commit it");
    }
}

#[tokio::test]
async fn the_browsable_docs_come_whole_from_the_binary() {
    let server = Server::serve(&[]).await;
    let page = server.request("GET /api/docs/").reply().await;
    assert!(page.header("content-security-policy").starts_with("default-src 'self'"));
    let files: Vec<_> = ["src=\"", "href=\""].iter().flat_map(|mark| page.text.split(mark).skip(1)).collect();
    assert!(files.len() >= 3);
    for file in files.iter().map(|rest| rest.split('"').next().unwrap()) {
        assert_eq!(server.request(&format!("GET /api/docs/{file}")).reply().await.status, 200, "{file}");
    }
}
