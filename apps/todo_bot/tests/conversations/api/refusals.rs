//! Tokens, limits and bad input.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{Client, said};
use crate::world::{Text, World, fake_key};

#[tokio::test]
async fn every_documented_route_needs_a_token() {
    let world = World::plain().await;
    let api = Client::with_token(&world, "not-the-token").await;
    let document: Value =
        api.request("GET", "/openapi.json").send().await.unwrap().json().await.unwrap();
    let mut routes = vec![("POST".to_owned(), "/mcp".to_owned())];
    for (path, methods) in document["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys();
        routes.extend(methods.map(|method| (method.to_uppercase(), path.replace("{id}", "1"))));
    }
    assert!(routes.len() > 10);
    for (method, path) in routes {
        for request in
            [api.request(&method, &path), api.request(&method, &path).bearer_auth(&api.token)]
        {
            let response = request.send().await.unwrap();
            assert_eq!(response.status(), 401, "{method} {path}");
            assert_eq!(response.json::<Value>().await.unwrap()["field"], "Authorization");
        }
    }
}

#[tokio::test]
async fn a_refusal_names_the_field_and_stores_nothing() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let batch = |second: Value| json!({"user_id": "u", "assistant_id": "a", "messages": [said("fine"), second]});
    let setting = |key, value: Value| json!({"user_id": "u", "key": key, "value": value});
    let cases = [
        ("POST /messages", json!({"user_id": "u", "messages": []}), "assistant_id"),
        ("POST /messages", json!({"user_id": "", "assistant_id": "a", "messages": []}), "user_id"),
        (
            "POST /messages",
            json!({"user_id": "u", "assistant_id": "a", "messages": vec![said("a"); 2001]}),
            "messages",
        ),
        ("POST /messages", json!([]), "body"),
        ("POST /messages", batch(json!({"role": "user"})), "messages[1].content"),
        ("POST /messages", batch(json!({"role": fake_key(), "content": ""})), "messages[1].role"),
        ("POST /messages", batch(said(&"я".repeat(100_001))), "messages[1].content"),
        (
            "POST /messages",
            batch(json!({"role": "user", "content": "", "created_at": "noon"})),
            "messages[1].created_at",
        ),
        ("GET /context?user_id=u", Value::Null, "assistant_id"),
        ("GET /context?user_id=u&assistant_id=a&max_tokens=-1", Value::Null, "max_tokens"),
        (
            "GET /context?user_id=u&assistant_id=a&include_summary=maybe",
            Value::Null,
            "include_summary",
        ),
        ("GET /facts?user_id=u&user_id=v", Value::Null, "user_id"),
        ("POST /facts", json!({"user_id": "u", "text": " \n"}), "text"),
        ("PUT /preferences", setting("timezone", json!("Mosow")), "value"),
        ("PUT /preferences", setting("?!", json!(1)), "key"),
    ];
    for (route, body, field) in cases {
        let (method, path) = route.split_once(' ').unwrap();
        let (status, refusal) = api.call(method, path, body).await;
        assert_eq!((status, refusal["field"].as_str()), (400, Some(field)), "{route}: {refusal}");
        refusal["error"].to_string().has(field).lacks(&fake_key());
    }
    assert_eq!(api.call("GET", "/nothing", Value::Null).await.0, 404);
    assert_eq!(api.call("PUT", "/context", Value::Null).await.0, 405);
    assert_eq!(world.count("persons WHERE access = 'api'").await, 0);

    let raw = async |body: String| {
        let request = api.request("POST", "/api/memory/messages").bearer_auth(&api.token);
        request.body(body).send().await.unwrap().status()
    };
    assert_eq!(raw(format!("\u{feff}{:#}\r\n", batch(said("b")))).await, 200);
    assert_eq!(raw(r#"{"user_id": "u", "#.to_owned()).await, 400);
    assert_eq!(raw(" ".repeat((16 << 20) + 1)).await, 413);
}

#[tokio::test]
async fn each_token_has_a_rate_of_its_own() {
    let mut world = World::new().await;
    world.set("TG_API_REQUESTS_PER_MINUTE", 2).start().await;
    let secret = super::tokens::secret_in(&world.ann().ask("/token").await);
    let api = Client::service(&world).await;
    let ask = async |token: &str| {
        api.request("GET", "/api/memory/stats?user_id=me").bearer_auth(token).send().await.unwrap()
    };
    for status in [200, 200, 429] {
        assert_eq!(ask(&api.token).await.status(), status);
    }
    assert_eq!(ask(&api.token).await.headers()["retry-after"], "60");
    assert_eq!(ask(&secret).await.status(), 200);
    world.advance(TimeDelta::minutes(1)).await;
    assert_eq!(ask(&api.token).await.status(), 200);
}
