//! What keeps memory true when something changes.

use serde_json::json;
use testkit::openai::{Kind, Reply};

use crate::{
    family::couple,
    world::{Text, World, labels},
};

#[tokio::test]
async fn a_size_that_does_not_say_of_what_replaces_the_nearest() {
    let world = World::plain().await;
    let boris = world.boris();
    boris.ask("запомни, у Пети размер ноги 31").await;
    boris.ask("запомни, у Пети размер шапки 52").await;
    boris.ask("запомни, у Пети теперь 32 размер").await.has("размер ноги 31").lacks("шапки");
    boris.ask("какой размер обуви у Пети?").await.has("32").lacks("31").lacks("52");
    boris.ask("какой размер шапки у Пети?").await.has("52").lacks("32");
}

#[tokio::test]
async fn an_offer_to_keep_a_new_value_shows_the_old_one() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remember Mia's teacher is Mrs Jones").await;
    let offer = ann.ask("Mia's teacher is now Mr Patel").await.has("teacher is Mrs Jones");
    assert_eq!(world.count("facts").await, 1);
    ann.tap(&offer, "💡 Remember it").await.has("No longer true: Mia's teacher is Mrs Jones");
    ann.ask("Tom's teacher is Mr Lee").await.has("Shall I").lacks("Patel");

    boris.ask("запомни, запасные ключи у соседки").await;
    let offer = boris.ask("запасные ключи теперь у бабушки").await.has("у соседки");
    boris.tap(&offer, "💡 Запомнить").await.has("у соседки");
    boris.ask("где запасные ключи?").await.has("у бабушки").lacks("у соседки");
}

#[tokio::test]
async fn a_lesson_that_is_moved_is_not_remembered_at_its_old_hour() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("my son has piano every Thursday 4-5pm").await;
    ann.choose(&ann.ask("move piano to 6pm").await, "All").await.has("18:00");
    ann.ask("/memory").await.has("piano").lacks("4-5pm");
    ann.ask("when is piano?").await.has("18:00").lacks("4-5pm");
}

#[tokio::test]
async fn an_undo_leaves_a_shared_fact_that_one_was_merged_into() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let own = ann.ask("/remember the shed code is 7730").await;
    boris.ask("/remember for the family: the shed code is 7730").await;
    assert_eq!(labels(&ann.tap(&own, "Share").await), [""; 0]);
    ann.ask("/undo").await.has("can't");
    boris.ask("what is the shed code?").await.has("7730");

    boris.ask("/remember for the family: the plumber is Gary").await;
    let asked = ann.ask("/remember the plumber is Dave").await;
    boris.ask("/remember for the family: the plumber is Dave").await;
    let replaced = ann.choose(&asked, "for all who see it").await.has("No longer true");
    ann.tap(&replaced, "Undo").await.has("True again: the plumber is Gary");
    boris.ask("who is the plumber?").await.has("Gary").has("Dave");
}

#[tokio::test]
async fn the_planners_correction_can_be_undone() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/remember the boiler is a Vaillant").await;
    let things = json!([{"id": "f1", "title": "the boiler is a Viessmann"}]);
    world
        .model
        .script(Kind::Planner, Reply::call("change", json!({"things": things, "last": true})));
    let corrected =
        ann.ask("I got the boiler's make wrong, it's a Viessmann").await.has("Viessmann");
    ann.tap(&corrected, "Undo").await;
    ann.ask("/memory").await.has("Vaillant").lacks("Viessmann");
}
