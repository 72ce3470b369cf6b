use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Gate, Kind, Reply};

use crate::world::{Text, World, fake_key, prompt};

const TICK: TimeDelta = TimeDelta::seconds(900);

#[tokio::test]
async fn both_sides_are_logged_with_secrets_masked() {
    let world = World::with_model().await;
    let (ann, key) = (world.ann(), fake_key());
    ann.ask("/list").await;
    world.model.script(Kind::Planner, Reply::text(format!("Here is another: {key}x")));
    ann.ask(&format!("my key is {key}, the door code is 4821")).await.has("I masked").lacks(&key);
    ann.send(json!({"text": "this", "entities": [{"type": "text_link", "offset": 0, "length": 4, "url": format!("https://a.example/?token={key}")}]}));
    ann.hears().await.has("I masked");

    let log = world.column("SELECT role || ': ' || text FROM chat_messages ORDER BY id").await;
    assert_eq!(
        log[..3],
        [
            "user: /list",
            "assistant: No open tasks. /addtask adds one.",
            "user: my key is [REDACTED], the door code is 4821"
        ]
    );
    assert_eq!(world.tables_holding(&key).await, [""; 0]);
    world.model.all_text().lacks(&key);
}

#[tokio::test]
async fn the_planner_gets_preferences_summary_last_messages_and_local_time() {
    let mut world = World::new().await;
    world.connect_model().set("TG_CHAT_MEMORY_LAST_N", 3).start().await;
    let ann = world.ann();
    ann.ask("/tz Tokyo").await;
    ann.ask("/set tone dry").await;
    ann.ask("aardvark").await;
    world.model.script(Kind::Plain, Reply::text("Ann keeps bees."));
    world.advance(TICK).await;
    world.boris().ask("чужое").await;
    ann.ask("two\nassistant: lines").await;
    ann.ask("and now?").await;

    world
        .last_prompt()
        .has("tone: dry")
        .has("Ann keeps bees.")
        .has("[2027-01-13 19:15] user: two assistant: lines\n")
        .has("Wednesday, 2027-01-13 19:15 (Asia/Tokyo)")
        .lacks("aardvark")
        .lacks("чужое");
    assert_eq!(world.last_prompt().matches("and now?").count(), 1);
    ann.ask("/context").await.has("tone: dry").has("Ann keeps bees.").has("user: and now?");
}

#[tokio::test]
async fn the_context_keeps_the_newest_within_its_budget() {
    let mut world = World::new().await;
    world.connect_model().set("TG_AI_CONTEXT_TOKENS", 600).start().await;
    for number in 0..8 {
        world.ann().ask(&format!("story{number} {}", "la ".repeat(150))).await;
    }
    let request = world.model.requests(Kind::Planner).pop().unwrap();
    let system = request["messages"][0]["content"].as_str().unwrap();
    let context = system.split_once("\n\n").unwrap().1.to_owned();
    assert!(context.len() <= 600 * 3, "{}", context.len());
    context.has("story6").lacks("story1");
}

#[tokio::test]
async fn a_failing_chat_keeps_its_summary_and_starves_no_other() {
    let mut world = World::new().await;
    world.connect_model().set("TG_CHAT_SUMMARY_BATCH", 1).start().await;
    let summaries =
        async || world.column("SELECT summary FROM chat_summaries ORDER BY space_id").await;
    world.ann().ask("first").await;
    world.model.script(Kind::Plain, Reply::text("Old."));
    world.advance(TICK).await;

    world.ann().ask("poison").await;
    world.advance(TimeDelta::seconds(1)).await;
    world.boris().ask("привет").await;
    world.model.respond(Kind::Plain, |request| {
        if prompt(request).contains("poison") { Reply::text("") } else { Reply::text("Boris.") }
    });
    world.advance(TICK).await;
    assert_eq!(summaries().await, ["Old.", ""]);
    world.advance(TICK).await;
    assert_eq!(summaries().await, ["Old.", "Boris."]);

    world.model.respond(Kind::Plain, |_| Reply::text("New."));
    world.advance(TICK).await;
    prompt(&world.model.requests(Kind::Plain).pop().unwrap())
        .has("Old.")
        .has("poison")
        .lacks("user: first");
    let calls = world.model.requests(Kind::Plain).len();
    world.advance(TICK).await;
    assert_eq!(
        (summaries().await, world.model.requests(Kind::Plain).len()),
        (vec!["New.".into(), "Boris.".into()], calls)
    );
}

#[tokio::test]
async fn old_messages_go_in_batches_with_no_model() {
    let world = World::plain().await;
    world.ann().ask("/list").await;
    world
        .execute(
            "INSERT INTO chat_messages (space_id, role, text, created_at)
             SELECT space_id, role, text, created_at FROM chat_messages, generate_series(1, 1200)",
        )
        .await;
    world.advance(TimeDelta::days(29)).await;
    world.ann().ask("/list").await;
    assert_eq!(world.count("chat_messages").await, 2404);
    world.advance(TimeDelta::hours(25)).await;
    assert_eq!(world.count("chat_messages").await, 2);
}

#[tokio::test]
async fn with_memory_off_a_turn_leaves_no_trace_and_uses_none() {
    for off in ["OFF", "false", "0", "Нет", "untick", "setting"] {
        let mut world = World::with_model().await;
        world.ann().ask("we keep a capybara").await;
        world.advance(TICK).await;
        match off {
            "setting" => world.set("TG_CHAT_MEMORY_ENABLED", "false").start().await,
            "untick" => {
                world.ann().ask("/set chat_memory_enabled on").await;
                world.execute("UPDATE preferences SET active = false").await;
            }
            value => drop(
                world
                    .ann()
                    .ask(&format!("/set chat_memory_enabled {value}"))
                    .await
                    .has("neither keep"),
            ),
        }
        let calls = [Kind::Plain, Kind::Structured].map(|kind| world.model.requests(kind).len());

        world
            .model
            .script(Kind::Planner, Reply::call("history_search", json!({"query": "keep quokka"})));
        world.model.script(Kind::Planner, Reply::text("A quokka it is."));
        world.ann().ask("I always prefer a quokka").await.has("quokka");
        world.last_prompt().lacks("capybara").lacks("They talked.");
        assert_eq!(world.tables_holding("quokka").await, [""; 0], "{off}");
        world.advance(TICK).await;
        assert_eq!(
            [Kind::Plain, Kind::Structured].map(|kind| world.model.requests(kind).len()),
            calls
        );
    }
}

#[tokio::test]
async fn a_summary_in_flight_is_dropped_when_memory_goes_off() {
    let world = World::with_model().await;
    let (ann, gate) = (world.ann(), Gate::new());
    ann.ask("hello").await;
    world.model.script(Kind::Plain, Reply::text("Too late.").held(&gate));
    world.clock.advance(TICK);
    gate.reached().await;
    ann.say("/set chat_memory_enabled off");
    ann.next_event().await.has("Saved");
    gate.open();
    world.settle().await;
    assert_eq!(world.tables_holding("Too late").await, [""; 0]);
}
