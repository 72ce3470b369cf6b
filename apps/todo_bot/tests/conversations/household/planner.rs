//! The same through the planner's tools. The model is scripted, so this shows plumbing only.

use serde_json::{Value, json};
use testkit::{
    openai::{Kind, Reply},
    telegram::Sent,
};

use crate::{
    family::{NEWS_WAIT, couple},
    world::{Text, World},
};

async fn call(world: &World, words: &str, tool: &str, arguments: Value) -> Sent {
    world.model.script(Kind::Planner, Reply::call(tool, arguments));
    world.ann().tell(words).await
}

#[tokio::test]
async fn a_model_keeps_lists_and_doses_and_reaches_a_member_only_by_a_tap() {
    let world = World::with_model().await;
    let (ann, boris) = couple(&world).await;
    let words = "hmm, could you sort that out";
    call(
        &world,
        words,
        "list_change",
        json!({"list": "camping", "action": "add", "names": ["tent", "pegs"]}),
    )
    .await
    .has("Only you see it");
    call(
        &world,
        words,
        "list_change",
        json!({"list": "camping", "action": "tick", "names": ["tent"]}),
    )
    .await
    .has("Ticked: tent");
    call(&world, words, "agenda", json!({"only": "lists", "words": "camping"})).await;
    world.last_prompt().has("open: pegs; ticked: tent");
    call(&world, words, "list_change", json!({"list": "camping", "action": "delete"}))
        .await
        .has("camping");
    assert_eq!(world.count("lists").await, 1);

    call(&world, words, "add", json!({"kind": "dose", "title": "Mia had Calpol", "when": "08:15"}))
        .await
        .has("08:15");
    call(&world, words, "agenda", json!({"only": "doses", "words": "Calpol"})).await;
    world.last_prompt().has("<found>\nMia had Calpol");

    let task = call(
        &world,
        words,
        "add",
        json!({"kind": "task", "whom": "Борис", "title": "bins", "when": "every Tuesday"}),
    )
    .await;
    let message = call(
        &world,
        words,
        "add",
        json!({"kind": "message", "whom": "Борис", "title": "I am late"}),
    )
    .await;
    world.advance(NEWS_WAIT).await;
    boris.hears_nothing().await;
    ann.tap(&message, "Yes, do it").await;
    boris.hears().await.has("I am late");
    ann.tap(&task, "Yes, do it").await.has("for Борис");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("bins").has("🔁");
}
