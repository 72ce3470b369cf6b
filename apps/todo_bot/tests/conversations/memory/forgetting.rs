use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Gate, Kind, Reply};

use super::{GATHERED, extractor_finds, fact, with};
use crate::world::{Person, Text, World, prompt};

async fn forget(person: &Person<'_>, words: &str) {
    person.say(&format!("/forget {words}"));
    let preview = person.next_event().await.has("Forget all this?");
    person.press(preview.message_id, "Forget");
    person.next_event().await.has("Forgotten");
}

/// Summaries and day notes that repeat the word if they are given it.
fn echo(world: &World, word: &'static str) {
    world.model.respond(Kind::Plain, move |request| match prompt(request).contains(word) {
        true => Reply::text(format!("They talked of {word}.")),
        false => Reply::text("They talked."),
    });
}

#[tokio::test]
async fn what_is_forgotten_is_in_no_table_and_not_in_notion() {
    let mut world = World::new().await;
    world.connect_model().set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
    let page = world.connect_notion().notion.add_page("Home");
    let engine = sync::Engine::new(world.db.clone(), world.settings()).unwrap().unwrap();
    engine.setup(page.parse().unwrap()).await.unwrap();
    world.start().await;
    let (ann, boris) = (world.ann(), world.boris());
    echo(&world, "Zanzibar");
    extractor_finds(
        &world,
        vec![with(fact("I love Zanzibar", "loves", "Zanzibar"), json!({"value_is_entity": true}))],
    );
    ann.ask("/remember the boiler is serviced in May").await;
    ann.ask("/set dream_island Zanzibar").await;
    ann.ask("good morning").await;
    let note = json!({"kind": "unfinished", "text": "Find flights to Zanzibar"});
    world.model.script(Kind::Planner, Reply::call("note_add", note));
    world.model.script(Kind::Planner, Reply::text("That spice island is lovely."));
    ann.ask("I love Zanzibar").await;
    world.advance(GATHERED).await;
    ann.hears().await.has("Zanzibar");
    ann.ask("/search zanzibar").await.has("I love Zanzibar");
    world.advance(TimeDelta::days(1)).await;
    let before = world.tables_holding("zanzibar").await;
    for table in "action_log assistant_notes chat_messages chat_summaries day_notes entities facts preferences recall_entries".split(' ') {
        assert!(before.iter().any(|holding| holding == table), "{table} is not in {before:?}");
    }

    for kind in [Kind::Planner, Kind::Plain, Kind::Structured] {
        world.model.respond(kind, |_| Reply::Quota);
    }
    let (logged, vectors) =
        (world.count("chat_messages").await, world.count("recall_vectors").await);
    let preview = ann.ask("forget about ZANZIBAR").await.has("I love Zanzibar").has("dream_island");
    assert_eq!(world.count("chat_messages").await, logged);
    boris.ask("/forget Zanzibar").await.has("ничего не помню");
    ann.tap(&preview, "Forget").await.has("Facts: 1").has("preferences: 1");

    assert_eq!(world.tables_holding("zanzibar").await, [""; 0]);
    assert_eq!(world.tables_holding("spice island").await, [""; 0]);
    assert!(world.count("recall_vectors").await < vectors);
    let preferences = world.notion.database("Preferences").unwrap();
    assert!(preferences.find("Key", "dream_island").is_none_or(|row| row.in_trash()));
    let profile =
        world.notion.database("Preference Profiles").unwrap().find("ExternalId", "profile:7");
    profile.unwrap().get("Summary").to_string().lacks("Zanzibar");
    ann.ask("/memory").await.has("boiler");

    echo(&world, "Zanzibar");
    extractor_finds(&world, Vec::new());
    world.advance(TimeDelta::days(1)).await;
    assert_eq!(world.tables_holding("zanzibar").await, [""; 0]);
    assert_eq!(world.tables_holding("They talked.").await[..2], ["chat_summaries", "day_notes"]);
}

#[tokio::test]
async fn a_declined_or_too_vague_request_removes_and_leaves_nothing() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/remember I owe Bob ten pounds").await;
    ann.ask("/forget the").await.has("distinctive");
    let preview = ann.ask("/forget pounds").await;
    ann.tap(&preview, "Cancel").await;
    ann.ask("/forget quokka").await.has("nothing");
    assert_eq!(world.count("facts").await, 1);
    assert_eq!(world.tables_holding("quokka").await, [""; 0]);
}

#[tokio::test]
async fn a_job_in_flight_brings_nothing_back() {
    let late_fact = with(fact("I love Zanzibar", "loves", "Zanzibar"), json!({"message_id": 1}));
    let jobs = [
        (Kind::Structured, Reply::json(json!({"facts": [late_fact]})), GATHERED),
        (Kind::Plain, Reply::text("A summary of Zanzibar."), TimeDelta::minutes(15)),
        (Kind::Plain, Reply::text("A day of Zanzibar."), TimeDelta::days(1)),
    ];
    for (kind, answer, due_in) in jobs {
        let mut world = World::new().await;
        let is_night = due_in == TimeDelta::days(1);
        world.connect_model().set("TG_CHAT_SUMMARY_ENABLED", !is_night).start().await;
        let (ann, gate) = (world.ann(), Gate::new());
        ann.ask("I love Zanzibar").await;
        world.model.script(kind, answer.held(&gate));
        world.execute("DELETE FROM telegram_polls").await;
        world.clock.advance(due_in);
        gate.reached().await;
        forget(&ann, "zanzibar").await;
        gate.open();
        ann.hears_nothing().await;
        assert_eq!(world.tables_holding("zanzibar").await, [""; 0], "{kind:?} in {due_in}");
    }
}

#[tokio::test]
async fn a_day_note_that_outlived_its_messages_loses_the_sentence() {
    let world = World::with_model().await;
    let ann = world.ann();
    world
        .model
        .respond(Kind::Plain, |_| Reply::text("Ann bought a kettle. She dreams of Zanzibar."));
    ann.ask("hello there").await;
    world.advance(TimeDelta::days(1)).await;
    world.model.respond(Kind::Plain, |_| Reply::text("They talked."));
    world.advance(TimeDelta::days(40)).await;
    forget(&ann, "Zanzibar").await;
    ann.ask("/search kettle").await.has("Ann bought a kettle.");
    assert_eq!(world.tables_holding("zanzibar").await, [""; 0]);
}

#[tokio::test]
async fn a_name_is_forgotten_in_every_case_and_however_it_is_asked() {
    let world = World::plain().await;
    let boris = world.boris();
    for (said, asked) in [
        ("у Максима развод", "забудь Максим"),
        ("Артем переехал", "забудь про Артема, пожалуйста"),
        ("Павел должен сто", "/forget Павла"),
        ("Льву нужен врач", "/forget Лев"),
        ("Will owes me", "/forget Will"),
    ] {
        boris.ask(&format!("запомни, {said}")).await;
        let preview = boris.ask(asked).await.has(said);
        boris.tap(&preview, "Забыть").await.has("Фактов: 1");
        assert_eq!(world.tables_holding(said).await, [""; 0]);
    }
}

#[tokio::test]
async fn a_facts_button_forgets_that_fact_alone_with_its_old_wordings() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/remember I don't like coffee with milk").await;
    ann.ask("/remember I owe Quentin money").await;
    ann.tap(&ann.ask("/memory").await, "Correct 1").await;
    let card = ann.ask("I like coffee").await.has("Was: I owe Quentin money");
    let preview = ann.tap(&card, "Forget").await.lacks("milk");
    ann.tap(&preview, "Forget").await.has("Facts: 1");
    assert_eq!(world.tables_holding("Quentin").await, [""; 0]);
    ann.ask("/memory").await.has("milk");
}

#[tokio::test]
async fn what_came_after_the_preview_is_shown_before_it_goes() {
    let world = World::with_model().await;
    let ann = world.ann();
    ann.ask("/remember Zelda has my ladder").await;
    world.model.script(Kind::Planner, Reply::call("memory_forget", json!({"words": "Zelda"})));
    let preview = ann.ask("wipe whatever you hold on Zelda").await.has("ladder").lacks("wipe");
    ann.ask("/remember Zelda has my drill").await;
    let preview = ann.tap(&preview, "Forget").await.has("drill").has("Forget all this?");
    ann.tap(&preview, "Cancel").await;
    assert_eq!(world.tables_holding("wipe whatever").await, [""; 0]);
}

#[tokio::test]
async fn a_slow_read_of_memory_holds_up_no_partner() {
    let world = World::plain().await;
    let (ann, boris) = crate::family::couple(&world).await;
    for command in ["/stats", "/forget zebra"] {
        // Both read the action log, and so wait in the middle of their work.
        let mut holder = world.db.begin().await.unwrap();
        sqlx::query("LOCK action_log").execute(&mut *holder).await.unwrap();
        ann.say(command);
        let waiting = "pg_locks WHERE NOT granted AND relation = 'action_log'::regclass
                       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        testkit::eventually("the read", async || (world.count(waiting).await > 0).then_some(()))
            .await;
        boris.say("привет");
        testkit::eventually("the partner's answer", async || boris.take_events().pop()).await;
        holder.commit().await.unwrap();
        ann.hears().await;
    }
}
