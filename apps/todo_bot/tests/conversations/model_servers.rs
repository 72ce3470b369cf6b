//! The main job through each server's dialect, and what happens when a model can't do its part.

use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Dialect, Kind, Reply};

use crate::{
    memory::{GATHERED, extractor_finds, fact},
    world::{Text, World},
};

#[tokio::test]
async fn a_two_step_turn_and_an_extraction_work_on_every_server() {
    let mut world = World::new().await;
    world.connect_model().model.add_model("open-model");
    // The server, the tokens that its model thinks for, and the planner's requests for two calls and a reply.
    let servers = [
        (Dialect::OpenAi, 0, 3),
        (Dialect::Anthropic, 0, 3),
        (Dialect::Ollama, 3_000, 4),
        (Dialect::OllamaCloud, 3_000, 4),
        (Dialect::LlamaCpp, 0, 3),
        (Dialect::Gemma, 0, 3),
        (Dialect::LmStudio, 0, 3),
        (Dialect::OpenRouter, 0, 3),
        (Dialect::Gemini, 3_000, 4),
        (Dialect::DeepSeek, 9_000, 5),
        (Dialect::Groq, 0, 4),
    ];
    assert_eq!(servers.map(|(dialect, ..)| dialect), Dialect::ALL);
    for (number, (dialect, thinking, requests)) in (1..).zip(servers) {
        let model = if dialect == Dialect::OpenAi { "gpt-6-luna" } else { "open-model" };
        world.set("TG_AI_MODEL", model).start().await;
        world.model.dialect(dialect);
        world.model.think_for(thinking);
        let (title, quote) = (format!("Fix the {dialect:?}"), format!("I own a {dialect:?}"));
        extractor_finds(&world, vec![fact(&quote, "owns", &format!("{dialect:?}"))]);
        let id = world.count("items").await + 1;
        let with_nulls = json!({"things": [{"id": id.to_string(), "title": null, "when": null, "priority": "high"}]});
        let mut calls = vec![
            Reply::call(
                "add",
                json!({"things": [{"kind": "task", "title": title, "when": "2027-03-08"}]}),
            ),
            Reply::call("change", with_nulls),
        ];
        if dialect == Dialect::Groq {
            calls.push(Reply::call(
                "change",
                json!({"things": [{"id": id.to_string(), "priority": "high"}]}),
            ));
        }
        calls.into_iter().for_each(|call| world.model.script(Kind::Planner, call));
        let before = world.model.requests(Kind::Planner).len();

        world.ann().say(&format!("{quote}. It broke, and that can't wait"));
        world
            .ann()
            .hears()
            .await
            .has(&format!("Task {number} added: {title}"))
            .has("High priority");
        assert_eq!(world.model.requests(Kind::Planner).len() - before, requests, "{dialect:?}");
        let stored = format!("SELECT title || ', ' || priority FROM items WHERE id = {id}");
        assert_eq!(world.column(&stored).await, [format!("{title}, high")]);
        world.last_prompt().has("The person is being shown this").has("8 March");

        world.advance(GATHERED).await;
        world.ann().hears().await.has(&quote);
    }
    assert_eq!(world.model.unscripted(), 0);
}

async fn exhaust_attempts(world: &World) {
    for _ in 0..3 {
        world.advance(GATHERED).await;
    }
}

#[tokio::test]
async fn messages_wait_for_a_failed_extraction_and_the_owner_is_told_once() {
    let world = World::with_model().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("/list").await;
    let in_own_shape = |_: &_| Reply::json(json!({"facts": ["lives in Riga"]}));
    world.model.respond(Kind::Structured, in_own_shape);
    boris.ask("Я живу в Риге").await;
    exhaust_attempts(&world).await;
    ann.hears().await.has("I can't notice facts").has("7 days").lacks("Риге");
    world.model.respond(Kind::Structured, |_| Reply::text("Sure! Boris has a cat."));
    boris.ask("У меня есть кот").await;
    exhaust_attempts(&world).await;
    ann.hears_nothing().await;
    assert_eq!(world.count("jobs WHERE dead OR last_error IS NOT NULL").await, 0);

    let facts = [("Я живу в Риге", "lives_in", "Риге"), ("У меня есть кот", "has_pet", "кот")];
    extractor_finds(&world, facts.map(|(quote, what, value)| fact(quote, what, value)).into());
    world.advance(TimeDelta::days(3)).await;
    boris.hears().await.has("Я живу в Риге").has("У меня есть кот");
    ann.hears().await.has("I notice facts in messages again");
}

#[tokio::test]
async fn a_message_that_the_model_cannot_read_holds_back_the_others_for_a_week_at_most() {
    let world = World::with_model().await;
    let ann = world.ann();
    world.model.respond(Kind::Structured, |_| Reply::Refusal("No.".into()));
    ann.ask("I keep a forbidden thing").await;
    exhaust_attempts(&world).await;
    ann.hears().await.has("I can't notice facts");

    world.advance(TimeDelta::days(8)).await;
    exhaust_attempts(&world).await;
    extractor_finds(&world, vec![fact("I keep", "keeps", "keep")]);
    let before = world.model.requests(Kind::Structured).len();
    ann.ask("I have a dog").await;
    world.advance(GATHERED).await;
    let mut asked = world.model.requests(Kind::Structured).split_off(before);
    // The night reads the same messages for preferences.
    asked.retain(|request| json!(request).to_string().contains("<known_facts>"));
    json!(asked).to_string().has("I have a dog").lacks("forbidden");
}
