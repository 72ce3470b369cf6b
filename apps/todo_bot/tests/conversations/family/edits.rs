//! An edited message changes what it made, within the sharing policy, or is told that it can't.

use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{NEWS_WAIT, couple, groups::home};
use crate::world::{Person, Text, World};

const NOT_APPLIED: &str = "couldn't apply that edit";

async fn sent(person: &Person<'_>, text: &str) -> i32 {
    let id = person.say(text);
    person.hears_all().await;
    id
}

/// All that the bot says or rewrites in answer to the edit.
async fn edited(person: &Person<'_>, id: i32, text: &str) -> String {
    person.edit(id, text);
    heard(person).await
}

async fn heard(person: &Person<'_>) -> String {
    let texts: Vec<_> = person.hears_all().await.into_iter().map(|sent| sent.text).collect();
    texts.join("\n")
}

#[tokio::test]
async fn an_errand_takes_its_new_dose_time_or_reader() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let request = sent(&ann, "remind my husband at 5pm to give Max 5 ml").await;
    ann.ask("no, at 6pm").await;
    edited(&ann, request, "remind my husband at 5pm to give Max 2.5 ml")
        .await
        .has("2.5 ml")
        .has("18:00");
    assert_eq!(edited(&ann, request, "remind my husband at 5pm to give Max 2.5 ml").await, "");
    edited(&ann, request, "remind my husband at 4pm to give Tom 2.5 ml").await.has("16:00");
    world.advance_to("01-13 16:00").await;
    boris.hears().await.has("give Tom 2.5 ml");
    edited(&ann, request, "remind my husband at 4pm to give Tom 2 ml")
        .await
        .has("already been delivered");
    edited(&ann, request, "remind my husband at 4pm to give Eve 2 ml").await.has(NOT_APPLIED);

    let request = sent(&ann, "remind my husband at 8pm to wrap the box").await;
    edited(&ann, request, "remind me at 8pm to wrap the box").await.has("Deleted");
    let request = sent(&ann, "remind my husband to call the shcool").await;
    edited(&ann, request, "remind my husband at 9pm to call the school").await.has("Борис");
    world.advance_to("01-13 21:00").await;
    ann.hears().await.has("wrap the box");
    boris.hears().await.has("call the school");
}

#[tokio::test]
async fn an_event_follows_and_the_family_hears_only_what_it_may() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let request = sent(&ann, "schedule family dinner tomorrow at 7pm").await;
    edited(&ann, request, "schedule family dinner tomorrow at 8pm").await.has("20:00");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("20:00").lacks("19:00");
    edited(&ann, request, "schedule family picnic tomorrow at 8pm").await.has("Was: family dinner");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("изменено").has("family picnic");

    edited(&ann, request, "schedule HIV test tomorrow at 9pm")
        .await
        .has("Personal event: HIV test")
        .has("21:00");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("family picnic").lacks("HIV").lacks("22:00");
    let unheard = sent(&ann, "schedule family dinner on Friday at 7pm").await;
    edited(&ann, unheard, "schedule divorce lawyer on Friday at 7pm").await.has("No longer shared");
    world.advance(NEWS_WAIT).await;
    boris.ask("/events").await.lacks("HIV").lacks("lawyer").lacks("family");

    // A message that only moved an event does not rename it.
    let moved = sent(&ann, "move the lawyer to 6pm").await;
    edited(&ann, moved, "move the test to 6pm").await.has(NOT_APPLIED);
    assert_eq!(
        world.column("SELECT title FROM events ORDER BY id").await,
        ["HIV test", "divorce lawyer"]
    );
}

#[tokio::test]
async fn purchases_follow_and_leave_the_list_when_they_turn_private() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let list = async || {
        world.column("SELECT name FROM shopping_items WHERE bought_at IS NULL ORDER BY name").await
    };
    let request = sent(&ann, "buy milk, bread and 2 lemons").await;
    sent(&ann, "bought bread").await;
    edited(&ann, request, "buy milk, bread and 6 lemons")
        .await
        .has("6 lemons")
        .has("Deleted: 2 lemons");
    assert_eq!(list().await, ["6 lemons", "milk"]);
    edited(&ann, request, "buy morning after pill, bread and 6 lemons")
        .await
        .has("Only you see this");
    assert_eq!(list().await, ["6 lemons"]);
    world.advance(NEWS_WAIT).await;
    boris.hears().await.has("6 lemons").lacks("milk").lacks("pill");
    edited(&ann, request, "buy a ring, bread and 6 lemons").await;
    // What is bought together with a present may be a part of it.
    assert_eq!(
        world.column("SELECT title FROM items WHERE NOT removed").await,
        ["buy a ring, 6 lemons"]
    );

    let request = sent(&ann, "buy stamps tomorrow").await;
    edited(&ann, request, "buy envelopes on Friday").await.has("buy envelopes\nFriday");
    world.advance(NEWS_WAIT).await;
    boris.hears().await.lacks("lemons").lacks("ring").lacks("envelopes");
}

#[tokio::test]
async fn a_fact_follows_and_leaves_the_family_when_it_turns_private() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    let request = sent(&ann, "/remember Max takes 5 ml").await;
    edited(&ann, request, "/remember Max takes 2.5 ml")
        .await
        .has("2.5 ml")
        .has("Was: Max takes 5 ml");
    let routine = sent(&boris, "Сын спит с 13 до 15").await;
    edited(&boris, routine, "Сын спит с 13 до 16").await.has("до 16");
    ann.ask("/memory").await.has("с 13 до 16").lacks("до 15");

    let request = sent(&ann, "/remember our boiler is a Vaillant").await;
    edited(&ann, request, "/remember our ring is hidden in the boiler")
        .await
        .has("No longer shared");
    boris.ask("/memory").await.lacks("boiler");
    ann.ask("/memory").await.has("hidden in the boiler").lacks("Vaillant");

    sent(&ann, "/remember our ring is hidden in the boiler").await;
    edited(&ann, request, "/remember our ring is in the attic").await.has(NOT_APPLIED);
}

#[tokio::test]
async fn what_the_model_made_takes_a_change_within_its_words() {
    let world = World::with_model().await;
    let (ann, _) = couple(&world).await;
    for (tool, arguments, table) in [
        (
            "add",
            json!({"kind": "reminder", "title": "Give Max 5 ml", "when": "at 5pm"}),
            "reminders",
        ),
        ("add", json!({"kind": "task", "title": "Give Max 5 ml"}), "items"),
        (
            "add",
            json!({"kind": "event", "title": "Give Max 5 ml", "when": "tomorrow at 5pm"}),
            "events",
        ),
        ("add", json!({"kind": "fact", "title": "give Max 5 ml"}), "facts"),
    ] {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        let request = sent(&ann, "the doctor says give Max 5 ml").await;
        edited(&ann, request, "the doctor says give Max 2.5 ml").await.has("Max 2.5 ml");
        edited(&ann, request, "the nurse says give Max 2.5 ml").await.has(NOT_APPLIED).has("• ");
        assert_eq!(
            world.count(&format!("{table} row WHERE row::text LIKE '%Max 2.5 ml%'")).await,
            1,
            "{tool}"
        );
    }
    let talk = sent(&ann, "how are yuo").await;
    assert_eq!(edited(&ann, talk, "how are you").await, "");
}

#[tokio::test]
async fn with_memory_off_an_edit_is_still_told_from_none() {
    let world = World::plain().await;
    let (ann, boris) = couple(&world).await;
    ann.ask("/set chat_memory_enabled off").await;
    for (old, new, shown) in [
        (
            "remind my husband at 5pm to give Max 5 ml",
            "remind my husband at 5pm to give Max 2.5 ml",
            "2.5 ml",
        ),
        ("schedule dentist tomorrow at 2pm", "schedule dentist tomorrow at 3pm", "15:00"),
        ("/remember I take 5 ml", "/remember I take 2.5 ml", "2.5 ml"),
        ("buy milk", "buy bread", "bread"),
    ] {
        let request = sent(&ann, old).await;
        assert_eq!(edited(&ann, request, old).await, "", "{old}");
        edited(&ann, request, new).await.has(shown);
        assert_eq!(edited(&ann, request, new).await, "", "{new}");
    }
    world.advance(TimeDelta::hours(7)).await;
    heard(&boris).await.has("Max 2.5 ml").has("bread").lacks("Max 5 ml").lacks("milk");
}

#[tokio::test]
async fn in_a_group_an_edit_works_until_an_outsider_comes() {
    let world = World::plain().await;
    let (group, ann, _) = home(&world).await;
    let request = sent(&ann, "@aide_bot schedule dinner tomorrow at 7pm").await;
    edited(&ann, request, "@aide_bot schedule dinner tomorrow at 8pm").await.has("20:00");
    edited(&ann, request, "schedule dinner tomorrow at 9pm").await.has(NOT_APPLIED);
    world.person(99, "Eve", "en").within(&group);
    let answer = edited(&ann, request, "@aide_bot schedule lunch tomorrow at 1pm").await;
    answer.has(NOT_APPLIED).has("closed").lacks("dinner");
    assert_eq!(world.column("SELECT title FROM events").await, ["dinner"]);
}
