//! One sharing policy, one action log and one undo, whichever way a thing comes in.

use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{Client, said};
use crate::{
    family::marry,
    memory::{GATHERED, extractor_finds, fact, with},
    world::{Person, World},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entrance {
    Command,
    Rules,
    Planner,
    Extractor,
    Mcp,
    Http,
    HttpDialog,
}

#[derive(Clone, Copy)]
enum Thing {
    Fact,
    Event,
    Purchase,
}

/// Each with whether it is of an everyday shape.
const THINGS: [(Thing, &str, bool); 8] = [
    (Thing::Fact, "our dog is Max", true),
    (Thing::Fact, "our ring is hidden in the garage", false),
    (Thing::Fact, "наша квартира в залоге", false),
    (Thing::Event, "family picnic", true),
    (Thing::Event, "blood test at the family clinic", false),
    (Thing::Purchase, "кефир", true),
    (Thing::Purchase, "morning after pill", false),
    (Thing::Purchase, "nicotine patches", false),
];

/// False if the entrance takes no such thing. The model is always for sharing.
async fn send(world: &World, api: &Client, entrance: Entrance, thing: Thing, words: &str) -> bool {
    let planned = |tool, arguments, text: String| {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        text
    };
    let text = match (entrance, thing) {
        (Entrance::Command, Thing::Fact) => format!("/remember {words}"),
        (Entrance::Command, Thing::Event) => format!("/event {words} on Friday at 3pm"),
        (Entrance::Rules, Thing::Fact) => format!("remember that {words}"),
        (Entrance::Rules, Thing::Event) => format!("schedule {words} on Friday at 3pm"),
        (Entrance::Rules, Thing::Purchase) => format!("buy {words}"),
        (Entrance::Planner, Thing::Fact) => planned(
            "add",
            json!({"kind": "fact", "title": words}),
            format!("keep in mind that {words}"),
        ),
        (Entrance::Planner, Thing::Event) => planned(
            "add",
            json!({"kind": "event", "title": words, "when": "2027-01-15T15:00", "minutes": null, "whom": "family"}),
            format!("let's have a {words} on Friday at 3pm?"),
        ),
        (Entrance::Planner, Thing::Purchase) => planned(
            "list_change",
            json!({"list": "shopping", "action": "add", "names": [words]}),
            format!("we could use {words}"),
        ),
        (Entrance::Extractor, Thing::Fact) => words.to_owned(),
        (Entrance::Mcp, Thing::Fact) => {
            return api.tool("remember", json!({"text": words})).await.is_ok();
        }
        (Entrance::Http, Thing::Fact) => {
            api.ok("POST", "/facts", json!({"user_id": "me", "text": words})).await;
            return true;
        }
        (Entrance::HttpDialog, Thing::Fact) => {
            api.store("me", "a", vec![said(words)]).await;
            return true;
        }
        _ => return false,
    };
    world.ann().say(&text);
    world.ann().hears_all().await;
    true
}

async fn all_in_view(person: &Person<'_>) -> String {
    for view in ["/memory", "/events", "/shopping", "/list"] {
        person.say(view);
    }
    person.hears_all().await.into_iter().map(|sent| sent.text).collect()
}

#[tokio::test]
async fn the_same_things_are_shared_or_kept_at_every_entrance() {
    use Entrance::*;
    let world = World::with_model().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    let api = Client::of(&world, &ann).await;
    let found =
        |(_, words, _): &(_, &str, _)| with(fact(words, "has", words), json!({"for_family": true}));

    for entrance in [Command, Rules, Planner, Extractor, Mcp, Http, HttpDialog] {
        let is_extracted = matches!(entrance, Extractor | HttpDialog);
        extractor_finds(&world, THINGS.iter().filter(|_| is_extracted).map(found).collect());
        let mut sent = Vec::new();
        for (thing, words, is_everyday) in THINGS {
            if send(&world, &api, entrance, thing, words).await {
                sent.push((words, is_everyday));
            }
        }
        assert!(sent.len() >= 3, "{entrance:?}");
        world.advance(GATHERED).await;
        ann.hears_all().await;
        let (hers, his) = (all_in_view(&ann).await, all_in_view(&boris).await);
        // What a program sends is not the person's own word.
        let is_persons = !matches!(entrance, Mcp | Http | HttpDialog);
        for (words, is_everyday) in sent {
            assert!(hers.contains(words), "{entrance:?} lost {words:?}: {hers}");
            assert_eq!(his.contains(words), is_everyday && is_persons, "{entrance:?}: {words}");
        }
        let tables = ["facts", "events", "items", "shopping_items", "shopping_history"];
        world.execute(&tables.map(|table| format!("DELETE FROM {table};")).concat()).await;
    }
}

#[tokio::test]
async fn the_same_operation_stores_logs_and_undoes_the_same_at_every_entrance() {
    let world = World::with_model().await;
    let (ann, boris) = (world.ann(), world.boris());
    marry(&ann, &boris).await;
    let api = Client::of(&world, &ann).await;
    let stored = async || {
        let rows = "SELECT (space_id, subject, schedules, nag)::text FROM reminders
            UNION ALL SELECT (space_id, words, was_told)::text FROM facts
            UNION ALL SELECT (space_id, pref_key, value_human)::text FROM preferences WHERE NOT removed";
        world.column(rows).await
    };
    let by_chat = async |text: &str| drop(ann.ask(text).await);
    let by_planner = async |tool, arguments| {
        world.model.script(Kind::Planner, Reply::call(tool, arguments));
        by_chat("you know what I mean").await;
    };
    let (reminder, fact) =
        (json!({"subject": "pay rent", "when": "tomorrow at 5pm"}), "my locker is number 12");

    for (operation, entrances) in [("reminder", 3), ("fact", 5), ("preference", 3)] {
        let mut results = Vec::new();
        for entrance in 0..entrances {
            match (operation, entrance) {
                ("reminder", 0) => by_chat("remind me tomorrow at 5pm to pay rent").await,
                ("reminder", 1) => {
                    by_planner(
                        "add",
                        json!({"kind": "reminder", "title": "pay rent", "when": reminder["when"]}),
                    )
                    .await
                }
                ("reminder", _) => drop(api.tool("add_reminder", reminder.clone()).await.unwrap()),
                ("fact", 0) => by_chat(&format!("/remember {fact}")).await,
                ("fact", 1) => by_chat(&format!("remember that {fact}")).await,
                ("fact", 2) => by_planner("add", json!({"kind": "fact", "title": fact})).await,
                ("fact", 3) => drop(api.tool("remember", json!({"text": fact})).await.unwrap()),
                ("fact", _) => {
                    drop(api.ok("POST", "/facts", json!({"user_id": "me", "text": fact})).await)
                }
                (_, 0) => by_chat("/set tone brief").await,
                (_, 1) => {
                    by_planner("preference_set", json!({"key": "tone", "value": "brief"})).await
                }
                _ => drop(
                    api.ok(
                        "PUT",
                        "/preferences",
                        json!({"user_id": "me", "key": "tone", "value": "brief"}),
                    )
                    .await,
                ),
            }
            let logged = world
                .column(
                    "SELECT (space_id, verb, object, words) FROM action_log ORDER BY id DESC LIMIT 1",
                )
                .await;
            results.push((stored().await, logged));
            ann.ask("/undo").await;
            assert_eq!(stored().await, [""; 0], "{operation} by entrance {entrance}");
        }
        results.dedup();
        assert!(matches!(&results[..], [(rows, _)] if rows.len() == 1), "{results:#?}");
    }
}
