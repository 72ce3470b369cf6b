use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use crate::world::{Text, World, prompt};

#[tokio::test]
async fn the_night_offers_a_preference_that_the_gate_missed() {
    let world = World::with_model().await;
    let ann = world.ann();
    for text in ["what is a quince?", "cheap and cheerful beats fancy places"] {
        ann.ask(text).await;
    }
    assert_eq!(world.model.requests(Kind::Structured).len(), 0);
    let found = json!({"key": "eating_out", "value": "cheap", "confidence": 0.9});
    world.model.respond(Kind::Structured, move |_| {
        Reply::json(json!({"facts": [], "preferences": [found]}))
    });
    world.advance(TimeDelta::days(1)).await;
    ann.tap(&ann.hears().await, "Save").await.has("eating_out — cheap");
    prompt(world.model.requests(Kind::Structured).last().unwrap()).has("fancy").lacks("quince");
}

#[tokio::test]
async fn a_preference_is_obeyed_by_code_or_said_not_to_be() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/set reminder_sound chime").await.has("won't change");
    ann.ask("/set tone dry").await.has("changes nothing yet");
    ann.ask("warn me 15 minutes before").await.has("15 min before each event");
    ann.ask("/event dentist today at 2pm").await;
    world.advance_to("01-13 13:44").await;
    ann.hears_nothing().await;
    world.advance_to("01-13 13:45").await;
    ann.hears().await.has("dentist");
}
