//! The same through the planner's tools. The model is scripted, so this shows plumbing only.

use serde_json::{Value, json};
use testkit::{
    openai::{Kind, Reply},
    telegram::Sent,
};

use super::couple;
use crate::world::{Text, World};

async fn call(world: &World, words: &str, tool: &str, arguments: Value) -> Sent {
    world.model.script(Kind::Planner, Reply::call(tool, arguments));
    world.ann().ask(words).await
}

#[tokio::test]
async fn a_model_adds_whole_days_birthdays_and_exceptions() {
    let world = World::with_model().await;
    couple(&world).await;
    let words = "hmm, could you sort that out";
    call(
        &world,
        words,
        "add",
        json!({"kind": "event", "title": "Cornwall", "when": "2027-04-02/2027-04-09", "notices": "a week before"}),
    )
    .await
    .has("Friday, 2 April – Friday, 9 April")
    .has("1 week before");
    call(
        &world,
        words,
        "add",
        json!({"kind": "birthday", "title": "Gran's birthday", "when": "1947-03-14"}),
    )
    .await
    .has("turns 80");
    call(
        &world,
        words,
        "add",
        json!({"kind": "event", "title": "piano", "when": "every Thursday 4-5:30pm", "place": "the hall"}),
    )
    .await
    .has("16:00–17:30")
    .has("📍 the hall");
    let id: i64 =
        world.column("SELECT id FROM events WHERE title = 'piano'").await[0].parse().unwrap();
    call(
        &world,
        words,
        "change",
        json!({"id": format!("e{id}"), "which": "2027-01-21", "action": "delete"}),
    )
    .await
    .has("except 21 January");
    call(
        &world,
        words,
        "change",
        json!({"id": format!("e{id}"), "when": "6pm", "which": "2027-01-28"}),
    )
    .await
    .has("28 January, 18:00–19:30");
    call(&world, words, "change", json!({"id": format!("e{id}"), "escort": "Boris"}))
        .await
        .has("Taken by: Boris");
    call(&world, words, "change", json!({"id": format!("e{id}"), "when": "7pm"}))
        .await
        .has("Which shall I move?");
    call(&world, words, "agenda", json!({"period": "April"})).await;
    world.last_prompt().has("Fri 2027-04-02 to Fri 2027-04-09 all day: Cornwall");
}

#[tokio::test]
async fn a_model_adds_no_words_of_its_own_to_a_shared_event() {
    let world = World::with_model().await;
    let (ann, _) = couple(&world).await;
    ann.ask("schedule family picnic on Saturday at 1pm").await;
    let id: i64 = world.column("SELECT id FROM events").await[0].parse().unwrap();
    call(
        &world,
        "anything worth jotting there?",
        "change",
        json!({"id": format!("e{id}"), "note": "ring is in the garage"}),
    )
    .await
    .has("ring is in the garage")
    .has("Shall I do this?");
    assert_eq!(world.count("events WHERE details <> '{}'").await, 0);
}
