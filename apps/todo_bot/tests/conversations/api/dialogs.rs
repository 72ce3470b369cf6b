//! Storing messages and getting a context back.

use chrono::TimeDelta;
use serde_json::{Value, json};
use testkit::openai::Kind;

use super::{Client, contents, said};
use crate::{
    memory::{GATHERED, extractor_finds, fact},
    world::{Text, World, fake_key},
};

fn filler(count: usize) -> Vec<Value> {
    (0..count).map(|n| said(&format!("small talk number {n} about the weather"))).collect()
}

#[tokio::test]
async fn messages_come_back_once_in_time_order_with_their_fields() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let old = json!({
        "role": "assistant", "content": "Zelda moved\r\nto Porto", "name": "Вера",
        "created_at": "2027-01-02T10:00:00.500Z", "id": "m-1",
    });
    api.store("u", "a", filler(1000)).await;
    for _ in 0..2 {
        assert_eq!(
            api.store("u", "a", vec![old.clone(), old.clone()]).await,
            json!({"status": "success"})
        );
    }
    assert_eq!(world.count("chat_messages").await, 1001);

    let plain = api.context("u", "a", "&query=&max_tokens=&recent=2").await;
    assert_eq!(
        contents(&plain),
        [998, 999].map(|n| format!("small talk number {n} about the weather"))
    );
    assert_eq!(
        (&plain["summary"], &plain["facts"], &plain["pending"]),
        (&Value::Null, &json!([]), &json!(0))
    );

    let mut found = api.context("u", "a", "&query=where is Zelda?&recent=2&rag_top_k=1").await;
    let first = found["messages"][0].as_object_mut().unwrap();
    assert!(first.remove("score").unwrap().as_f64().unwrap() > 0.0);
    assert_eq!((&found["messages"][0], contents(&found).len()), (&old, 3));

    let both = api.context("u", "a", "&query=999&recent=2&rag_top_k=1&include_summary=False").await;
    assert_eq!(
        (contents(&both), both["messages"][1]["score"].is_number()),
        (contents(&plain), true)
    );
    let alone = api.context("u", "a", "&query=Porto&recent=0&rag_top_k=1").await;
    assert_eq!(contents(&alone), ["Zelda moved\r\nto Porto"]);
}

#[tokio::test]
async fn the_answer_keeps_within_max_tokens() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    api.store("u", "a", filler(100)).await;
    api.store("u", "a", vec![said(&"длинный рассказ ".repeat(300))]).await;
    api.ok("POST", "/facts", json!({"user_id": "u", "text": "I keep bees"})).await;
    for budget in [40, 150, 500, 2000, 5000] {
        let context = api.context("u", "a", &format!("&query=weather&max_tokens={budget}")).await;
        assert!(context.to_string().len() <= 3 * budget + 100, "{budget}: {context}");
        let last = context["messages"].as_array().unwrap().last().cloned().unwrap_or_default();
        assert_eq!(
            last["truncated"] == true,
            matches!(budget, 150 | 500 | 2000),
            "{budget}: {context}"
        );
    }
    let search =
        api.context("u", "a", "&query=weather&max_tokens=1000&recent=0&rag_top_k=50").await;
    assert!(contents(&search).len() > 15, "search alone has the whole budget: {search}");
}

#[tokio::test]
async fn dialogs_and_users_are_apart_and_reads_create_nothing() {
    let world = World::plain().await;
    world.ann().ask("/remember my boat is called Zelda").await;
    let api = Client::service(&world).await;
    api.store("u", "a", vec![said("Zelda is a cat")]).await;
    let spaces = world.count("spaces").await;
    for (user, assistant) in [("u", "b"), ("U", "a"), ("7", "a"), ("me", "a")] {
        api.context(user, assistant, "&query=Zelda").await.to_string().lacks("Zelda");
        for route in ["facts", "preferences", "stats"] {
            api.get(&format!("/{route}?user_id={user}")).await.to_string().lacks("Zelda");
        }
    }
    assert_eq!(world.count("spaces").await, spaces);
}

#[tokio::test]
async fn every_field_is_sanitized_and_masked_ids_stay_distinct() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let key = fake_key();
    let other = format!("{key}2");
    let message = |id: &str| json!({"role": "user", "content": format!("use {key}\0"), "name": key, "id": id});
    api.store(&key, &key, vec![message(&key), message(&other), message(&key)]).await;
    assert_eq!(contents(&api.context(&key, &key, "").await), ["use [REDACTED]"; 2]);
    assert_eq!(contents(&api.context(&other, &key, "").await), [""; 0]);

    api.ok(
        "POST",
        "/facts",
        json!({"user_id": "u", "text": format!("I moved to Porto and use {key}")}),
    )
    .await;
    api.ok(
        "PUT",
        "/preferences",
        json!({"user_id": "u", "key": "a", "value": [format!("\n{key}")]}),
    )
    .await;
    assert_eq!(world.tables_holding(&key[3..]).await, [""; 0]);
}

#[tokio::test]
async fn embedding_summary_and_facts_follow_in_the_background() {
    let mut world = World::new().await;
    world.connect_model().set("TG_EMBEDDING_MODEL", "text-embedding-3-small").start().await;
    extractor_finds(
        &world,
        vec![
            fact("I live in Porto", "lives_in", "Porto"),
            fact("our daughter is allergic to nuts", "allergic_to", "nuts"),
        ],
    );
    let api = Client::service(&world).await;
    api.store("u", "a", [vec![said("I live in Porto")], filler(40)].concat()).await;
    let fresh = api.context("u", "a", "&query=Porto&recent=0&rag_top_k=1").await;
    assert_eq!((contents(&fresh), &fresh["pending"]), (vec!["I live in Porto"], &json!(41)));

    world.advance(GATHERED).await;
    let later = api.context("u", "a", "").await;
    assert_eq!((&later["pending"], &later["summary"]), (&json!(0), &json!("They talked.")));
    assert_eq!(api.context("u", "a", "&include_summary=false").await["summary"], Value::Null);
    let elsewhere = api.context("u", "b", "").await;
    assert_eq!(elsewhere["facts"][0]["text"], "I live in Porto");
    assert_eq!(elsewhere["summary"], Value::Null);

    api.store("other", "a", vec![said("our daughter is allergic to nuts")]).await;
    world.advance(GATHERED).await;
    let whose =
        "SELECT spaces.kind FROM facts JOIN spaces ON spaces.id = space_id WHERE value = 'nuts'";
    assert_eq!(world.column(whose).await, ["person"]);

    // With memory off, nothing is stored, given out or sent to the embedder.
    api.ok(
        "PUT",
        "/preferences",
        json!({"user_id": "u", "key": "chat_memory_enabled", "value": false}),
    )
    .await;
    let embedded = world.model.requests(Kind::Embedding).len();
    assert_eq!(api.store("u", "a", vec![said("unheard")]).await["status"], "ignored");
    api.context("u", "a", "&query=Porto")
        .await
        .to_string()
        .has("chat_memory_enabled")
        .lacks("Porto");
    assert_eq!(world.tables_holding("unheard").await, [""; 0]);
    assert_eq!(world.model.requests(Kind::Embedding).len(), embedded);
}

#[tokio::test]
async fn a_message_past_the_ttl_is_stored_with_a_warning() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let old = json!({"role": "user", "content": "long ago", "created_at": "2023-05-08 13:56:00"});
    api.store("u", "a", vec![old]).await["warning"].to_string().has("older than 30 days");
    assert_eq!(
        api.context("u", "a", "").await["messages"][0]["created_at"],
        "2023-05-08T13:56:00Z"
    );
    world.advance(TimeDelta::hours(1)).await;
    assert_eq!(world.count("chat_messages").await, 0);
}

#[tokio::test]
async fn first_requests_that_race_make_one_user_and_store_an_id_once() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let store = || api.store("u", "a", vec![json!({"role": "user", "content": "hello", "id": 1})]);
    tokio::join!(store(), store(), store(), store());
    assert_eq!(
        (world.count("persons WHERE access = 'api'").await, world.count("chat_messages").await),
        (1, 1)
    );
}

#[tokio::test]
async fn a_context_waits_for_no_writer() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    api.store("u", "a", vec![said("my boat is called Zelda")]).await;
    api.ok("POST", "/facts", json!({"user_id": "u", "text": "the boat is moored in Porto"})).await;
    let mut writer = world.db.begin().await.unwrap();
    let lock = "SELECT FROM spaces, facts FOR NO KEY UPDATE";
    sqlx::query(lock).execute(&mut *writer).await.unwrap();
    let found = api.context("u", "a", "&query=boat&recent=0").await;
    assert_eq!(contents(&found), ["my boat is called Zelda"]);
    assert_eq!(found["facts"][0]["text"], "the boat is moored in Porto");
}
