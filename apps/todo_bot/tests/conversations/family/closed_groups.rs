//! A linked group with an outsider in it says that family matters are closed there.

use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::groups::home;
use crate::world::{Text, World};

const CLOSED: &str = "Family matters are closed";

#[tokio::test]
async fn rules_and_commands_say_so_and_file_nothing_out_of_sight() {
    let world = World::plain().await;
    let (group, ann, _) = home(&world).await;
    world.ann().ask("buy milk").await;
    world.ann().ask("schedule family dinner tomorrow at 7pm").await;
    world.person(99, "Eve", "en").within(&group);

    for request in [
        "/shopping",
        "/shopping bread",
        "@aide_bot buy bread",
        "@aide_bot купи хлеб",
        "@aide_bot bought milk",
        "@aide_bot cross off milk",
        "@aide_bot remove milk from the shopping list",
        "@aide_bot clear the shopping list",
        "@aide_bot when are we free tomorrow?",
        "@aide_bot what's on tomorrow?",
        "@aide_bot cancel the dinner",
        "/events",
        "/tomorrow",
        "/week",
        "/memory",
        "/search cat",
        "/forget cat",
        "/stats",
    ] {
        let answer = ann.ask(request).await.has(CLOSED);
        for untrue_or_private in ["empty", "Nothing is planned", "free:", "milk", "dinner", "Mabel"]
        {
            let without_example = answer.text.replace("add task buy milk", "");
            assert!(!without_example.contains(untrue_or_private), "{request}: {}", answer.text);
        }
    }
    assert_eq!(world.column("SELECT name FROM shopping_items").await, ["milk"]);
    assert_eq!(world.count("items").await, 0);

    ann.ask("@aide_bot schedule picnic tomorrow at 1pm").await.has("picnic").has(CLOSED);
    ann.ask("/tomorrow").await.has("picnic").has(CLOSED).lacks("dinner");
    ann.ask("/remember the hall costs 40").await.has("this group's memory").has(CLOSED);
    ann.ask("@aide_bot remind us in an hour to leave").await.lacks(CLOSED);
}

#[tokio::test]
async fn buttons_and_corrections_wait_until_the_family_is_alone_again() {
    let world = World::plain().await;
    let (group, ann, _) = home(&world).await;
    let list = ann.ask("@aide_bot buy milk").await;
    let fact = ann.ask("/remember our boiler is a Vaillant").await;
    let event = ann.ask("@aide_bot schedule dinner tomorrow at 7pm").await;
    let eve = world.person(99, "Eve", "en").within(&group);

    for (message, label) in
        [(&list, "▫️ milk"), (&list, "Undo"), (&fact, "Undo"), (&event, "Delete")]
    {
        ann.press(message.message_id, label);
        assert!(!ann.hears().await.has(CLOSED).edited, "{label}");
    }
    for (message, words) in [(&event, "no, at 8pm"), (&list, "undo")] {
        ann.reply(message.message_id, words);
        ann.hears().await.has(CLOSED);
    }
    group.leave(&eve);
    ann.tap(&list, "▫️ milk").await.has("✅ milk");
    ann.ask("/tomorrow").await.has("dinner — tomorrow, 19:00").lacks(CLOSED);
}

#[tokio::test]
async fn the_planner_is_told_and_its_tools_say_so() {
    let world = World::with_model().await;
    let (group, ann, _) = home(&world).await;
    world.person(99, "Eve", "en").within(&group);
    for (tool, arguments) in [
        ("agenda", json!({"only": "lists"})),
        ("list_change", json!({"list": "shopping", "action": "add", "names": ["bread"]})),
        ("list_change", json!({"list": "shopping", "action": "tick", "names": ["bread"]})),
        ("agenda", json!({})),
        ("agenda", json!({"only": "family_free_time", "period": "2027-01-14"})),
        (
            "add",
            json!({"kind": "reminder", "whom": "Борис", "title": "bread", "when": "tomorrow at 9am"}),
        ),
    ] {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        ann.ask("@aide_bot how about bread?").await.has(CLOSED);
    }
    world.last_prompt().has("never say that they are empty");
    assert_eq!(world.count("shopping_items").await + world.count("reminders").await, 0);
}
