//! Facts, preferences, forgetting and statistics over HTTP.

use serde_json::{Value, json};

use super::{Client, contents, said};
use crate::world::{Text, World};

#[tokio::test]
async fn facts_are_added_corrected_listed_and_forgotten_by_their_user_alone() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let wording = |user, text| json!({"user_id": user, "text": text});
    api.ok("POST", "/facts", wording("other", "I keep bees")).await;
    api.ok("POST", "/facts", wording("u", "I live in Rome")).await;
    let id = api.ok("POST", "/facts", wording("u", "I live in Oslo")).await["id"].clone();
    api.get("/facts?user_id=u").await.to_string().has("Oslo").lacks("Rome").lacks("bees");
    api.get("/facts?user_id=u&archive=true").await.to_string().has("Rome");
    assert_eq!(api.get("/facts?user_id=u&offset=5").await, json!({"facts": [], "total": 1}));

    let path = format!("/facts/{id}");
    assert_eq!(api.call("PATCH", &path, wording("other", "mine")).await.0, 404);
    assert_eq!(api.call("DELETE", &format!("{path}?user_id=other"), Value::Null).await.0, 404);
    assert_eq!(
        api.ok("PATCH", &path, wording("u", "I live in Bergen")).await["text"],
        "I live in Bergen"
    );

    api.store("u", "a", vec![said("hello")]).await;
    let stats = api.get("/stats?user_id=u").await;
    assert_eq!((&stats["facts"]["active"], &stats["facts"]["closed"]), (&json!(1), &json!(1)));
    assert_eq!(stats["dialogs"], json!([{"assistant_id": "a", "messages": 1}]));

    api.ok("DELETE", &format!("{path}?user_id=u"), Value::Null).await;
    assert_eq!(world.tables_holding("bergen").await, [""; 0]);
}

#[tokio::test]
async fn forgetting_needs_a_fresh_confirmation_and_outlasts_a_repost() {
    let world = World::plain().await;
    let api = Client::service(&world).await;
    let message = json!({"role": "user", "content": "Zelda is a cat", "id": 1});
    api.store("u", "a", vec![message.clone(), said("the boiler leaks")]).await;
    let forget = async |confirmation: &Value| {
        api.call(
            "POST",
            "/forget",
            json!({"user_id": "u", "words": "zelda", "confirmation": confirmation}),
        )
        .await
    };
    let stale = forget(&Value::Null).await.1["confirmation"].clone();
    api.store("u", "b", vec![said("Zelda again")]).await;
    assert_eq!(forget(&stale).await.0, 409);

    let preview = forget(&Value::Null).await.1;
    assert_eq!((&preview["erased"], &preview["messages"]), (&json!(false), &json!(2)));
    assert_eq!(forget(&preview["confirmation"]).await.1["erased"], true);
    api.store("u", "a", vec![message]).await;
    assert_eq!(contents(&api.context("u", "a", "").await), ["the boiler leaks"]);
    assert_eq!(world.tables_holding("zelda").await, [""; 0]);
}

#[tokio::test]
async fn a_person_s_token_reaches_facts_and_preferences_and_never_the_chat() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/remember my boat is called Zelda").await;
    ann.ask("Zelda needs a new mast").await;
    ann.ask("/set tone brief").await;
    world.boris().ask("/remember Zelda is my secret").await;
    let api = Client::of(&world, &ann).await;

    for user in ["me", "7"] {
        api.context(user, "a", "&query=Zelda mast")
            .await
            .to_string()
            .has("my boat")
            .lacks("mast")
            .lacks("secret");
    }
    let preview = api.ok("POST", "/forget", json!({"user_id": "me", "words": "Zelda"})).await;
    preview.to_string().has("my boat").lacks("mast").lacks("secret");
    let (status, refusal) = api.call("GET", "/facts?user_id=8", Value::Null).await;
    assert_eq!((status, &refusal["field"]), (403, &json!("user_id")));

    api.store("me", "a", vec![said("the harbour is full")]).await;
    api.ok("POST", "/facts", json!({"user_id": "me", "text": "I keep bees"})).await;
    ann.ask("/memory").await.has("I keep bees");
    ann.ask("/search harbour").await.lacks("is full");

    let zone = json!({"user_id": "me", "key": "Time Zone", "value": "москва"});
    assert_eq!(api.ok("PUT", "/preferences", zone).await["value"], "Europe/Moscow");
    api.get("/preferences?user_id=me").await.to_string().has("brief");
    api.ok("DELETE", "/preferences?user_id=me&key=tone", Value::Null).await;
    ann.ask("/prefs").await.has("Europe/Moscow").lacks("brief");
}

#[tokio::test]
async fn erasing_a_user_leaves_nothing_of_them_and_spares_the_rest() {
    let world = World::with_model().await;
    let api = Client::service(&world).await;
    api.store("other", "a", vec![said("the boiler leaks")]).await;
    let person = Client::of(&world, &world.ann()).await;
    let spaces = world.count("spaces").await;
    api.store(
        "zelda",
        "zelda",
        vec![json!({"role": "user", "content": "I live in Zelda", "id": "zelda"})],
    )
    .await;
    api.ok("POST", "/facts", json!({"user_id": "zelda", "text": "my name is Zelda"})).await;
    api.ok("PUT", "/preferences", json!({"user_id": "zelda", "key": "name", "value": "Zelda"}))
        .await;

    assert_eq!(person.call("DELETE", "/user?user_id=me", Value::Null).await.0, 403);
    for user in ["zelda", "zelda", "7"] {
        api.ok("DELETE", &format!("/user?user_id={user}"), Value::Null).await;
    }
    assert_eq!(world.tables_holding("zelda").await, [""; 0]);
    assert_eq!((world.count("spaces").await, world.count("known_messages").await), (spaces, 0));
    assert_eq!(contents(&api.context("other", "a", "").await), ["the boiler leaks"]);
}

#[tokio::test]
async fn a_program_is_told_what_a_fact_replaced_or_may_replace() {
    let world = World::plain().await;
    let api = Client::of(&world, &world.ann()).await;
    let wording = |text| json!({"user_id": "me", "text": text});
    for text in ["the rent is £900", "my dentist is Dr Jones", "swimming is on Monday"] {
        api.ok("POST", "/facts", wording(text)).await;
    }
    let new = api.ok("POST", "/facts", wording("the rent is £950")).await;
    assert_eq!(new["replaced"][0]["text"], "the rent is £900");
    let new = api.ok("POST", "/facts", wording("my dentist is Dr Patel")).await;
    assert_eq!(new["rivals"][0]["text"], "my dentist is Dr Jones");
    for (text, words) in [
        ("the rent is £990", ["It replaced", "£950"]),
        ("swimming is on Friday", ["Still stands", "Monday"]),
    ] {
        let told = api.tool("remember", json!({"text": text})).await.unwrap();
        assert!(words.iter().all(|word| told.contains(word)), "{told}");
    }
}
