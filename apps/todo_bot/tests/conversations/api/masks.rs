//! No entrance claims to have saved what was masked whole.

use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::Client;
use crate::world::{Text, World, fake_key};

const SEED: &str =
    "ripple oyster canvas mimic ladder vivid gravity noble sketch fossil autumn wreck";

async fn stored_masks(world: &World) -> Vec<String> {
    let mut tables = world.tables_holding("REDACTED").await;
    tables.retain(|table| {
        !["chat_messages", "recall_entries", "recall_postings"].contains(&table.as_str())
    });
    tables
}

#[tokio::test]
async fn a_command_says_that_a_lone_secret_was_not_saved() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    for request in [
        "/remember wifi: Sunflower2024".to_owned(),
        "remember login a@x.com / Sunflower2024".to_owned(),
        format!("/remember my seed phrase is {SEED}"),
        "/set wifi Sunflower2024".to_owned(),
        "/addtask wifi: Sunflower2024".to_owned(),
        format!("/idea {SEED}"),
        format!("/journal {}", fake_key()),
        format!("/shopping {}", fake_key()),
    ] {
        ann.ask(&request).await.has("I masked").has("Nothing was saved");
    }
    boris.ask("запомни вай-фай на даче: Подсолнух2024").await.has("Ничего не сохранено");
    let told = ann.say("wifi: Sunflower2024");
    ann.hears().await.has("I masked");
    ann.reply(told, "/remember");
    ann.hears().await.has("Nothing was saved");

    let task = ann.ask("/addtask mend the router").await;
    ann.reply(task.message_id, "/edit wifi: Sunflower2024");
    ann.hears().await.has("Nothing was saved");
    ann.ask("/remember the router is in the attic").await;
    ann.tap(&ann.ask("/memory").await, "Correct 1").await;
    ann.ask("wifi: Sunflower2024").await.has("Nothing was saved");
    assert_eq!(stored_masks(&world).await, [""; 0]);
    for secret in ["Sunflower", "Подсолнух", "oyster"] {
        assert_eq!(world.tables_holding(secret).await, [""; 0]);
    }

    ann.ask("/remember wifi: Sunflower2024, the modem is in the hall")
        .await
        .has("[REDACTED], the modem");
    ann.ask("/addtask give Tom the wifi: Sunflower2024").await.has("added: give Tom");
}

#[tokio::test]
async fn neither_the_planner_nor_another_program_stores_a_lone_secret() {
    let world = World::with_model().await;
    let (ann, secret) = (world.ann(), "wifi: [REDACTED]");
    for (tool, arguments) in [
        ("add", json!({"kind": "fact", "title": secret})),
        ("preference_set", json!({"key": "wifi", "value": "[REDACTED]"})),
        ("add", json!({"kind": "task", "title": secret})),
    ] {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        ann.ask("could you keep the wifi: Sunflower2024").await.has("Nothing was saved");
    }
    world.model.script(
        Kind::Planner,
        Reply::call("note_add", json!({"kind": "learning", "text": secret})),
    );
    ann.ask("a note, wifi: Sunflower2024").await;
    world.last_prompt().has("Error, nothing was changed");

    let (api, secret) = (Client::of(&world, &ann).await, "wifi: Sunflower2024");
    api.tool("remember", json!({"text": secret})).await.unwrap_err().has("Nothing was saved");
    let fact = api.ok("POST", "/facts", json!({"user_id": "me", "text": "I keep bees"})).await;
    for (method, path, body) in [
        ("POST", "/facts".to_owned(), json!({"user_id": "me", "text": secret})),
        ("PATCH", format!("/facts/{}", fact["id"]), json!({"user_id": "me", "text": secret})),
        (
            "PUT",
            "/preferences".to_owned(),
            json!({"user_id": "me", "key": "wifi", "value": "Sunflower2024"}),
        ),
    ] {
        let (status, answer) = api.call(method, &path, body).await;
        assert_eq!(status, 400, "{path}: {answer}");
        answer.to_string().has("only a secret");
    }
    assert_eq!(stored_masks(&world).await, [""; 0]);
}
