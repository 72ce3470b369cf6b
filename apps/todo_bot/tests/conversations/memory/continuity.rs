use chrono::TimeDelta;
use serde_json::json;
use testkit::openai::{Kind, Reply};

use super::{GATHERED, extractor_finds, fact, section};
use crate::world::{Text, World, prompt};

#[tokio::test]
async fn yesterdays_work_is_told_from_the_log_with_no_model() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    ann.ask("remind me in an hour to feed the cat").await;
    ann.ask("/addtask renew the passport").await;
    world.advance(TimeDelta::hours(1)).await;
    ann.hears().await;
    world.advance_to("01-14 08:00").await;
    ann.ask("What did you do yesterday?")
        .await
        .has("10:00 added a reminder: feed the cat")
        .has("11:00 sent a reminder: feed the cat")
        .has("renew the passport");
    boris.ask("что ты делал вчера?").await.has("ничего нет");
}

#[tokio::test]
async fn in_a_burst_every_message_is_in_the_window_or_the_summary() {
    let mut world = World::new().await;
    world.connect_model().set("TG_CHAT_MEMORY_LAST_N", 12).start().await;
    world.model.respond(Kind::Plain, |request| {
        let text = prompt(request).has("\"Context:\", \"Decisions:\", \"Unfinished:\", \"Facts:\"");
        let topics: Vec<_> =
            text.split_whitespace().filter(|word| word.starts_with("topic")).collect();
        Reply::text(format!("Context: {}", topics.join(" ")))
    });
    for number in 10..30 {
        world.ann().ask(&format!("topic{number}")).await;
        let known = section(&world, "chat_summary") + &section(&world, "recent_messages");
        assert!((10..number).all(|earlier| known.contains(&format!("topic{earlier}"))), "{known}");
    }
}

#[tokio::test]
async fn the_night_catches_up_after_downtime_and_repeats_nothing() {
    let mut world = World::new().await;
    world.connect_model().set("TG_CHAT_SUMMARY_ENABLED", false).start().await;
    extractor_finds(&world, vec![fact("Rex turns five in June", "age", "five")]);
    world.ann().ask("Rex turns five in June").await;
    world.advance(GATHERED).await;
    assert_eq!(world.count("facts").await, 0);

    world.stop().await;
    world.clock.advance(TimeDelta::hours(20));
    world.start().await;
    world.ann().hears().await.has("Rex turns five");
    assert_eq!(world.column("SELECT day FROM day_notes").await, ["2027-01-13"]);

    let calls = || [Kind::Plain, Kind::Structured].map(|kind| world.model.requests(kind).len());
    let before = calls();
    world.advance(TimeDelta::days(2)).await;
    assert_eq!((calls(), world.count("facts").await), (before, 1));
}

#[tokio::test]
async fn the_first_turn_after_a_pause_gets_the_day_note_and_what_is_unfinished() {
    let world = World::with_model().await;
    let ann = world.ann();
    world.model.respond(Kind::Plain, |_| Reply::text("Ann compared two flats."));
    let note = json!({"kind": "unfinished", "text": "Ask which flat she chose"});
    world.model.script(Kind::Planner, Reply::call("note_add", note));
    ann.ask("help me choose a flat").await;
    world.advance(TimeDelta::days(3)).await;

    ann.ask("back again").await;
    section(&world, "last_day_note").has("2027-01-13: Ann compared two flats.");
    section(&world, "unfinished_matters").has("which flat");
    ann.ask("and so").await;
    assert_eq!(section(&world, "last_day_note"), "");
    let notes = ann.ask("/memory notes").await.has("Unfinished: Ask which flat");
    ann.tap(&notes, "🗑 Ask which flat she chose").await.lacks("which flat");
}

#[tokio::test]
async fn a_kept_message_outlives_the_ttl_which_never_waits_for_the_model() {
    let world = World::with_model().await;
    let boris = world.boris();
    let recipe = boris.say("Рецепт: три яйца, стакан муки, антоновка");
    boris.hears().await;
    boris.ask("зонтик остался в поезде").await;
    boris.reply(recipe, "запомни");
    boris.hears().await.has("насовсем");
    world.model.respond(Kind::Plain, |_| Reply::Quota);
    world.model.respond(Kind::Structured, |_| Reply::Quota);
    world.advance(TimeDelta::days(31)).await;
    assert_eq!(world.count("chat_messages WHERE text NOT LIKE '%out of credit%'").await, 1);
    boris
        .ask("/search рецепт с антоновкой")
        .await
        .has("стакан муки")
        .has("Сообщения хранятся с 13 февраля");
}

#[tokio::test]
async fn old_talk_is_recalled_across_languages_with_no_extra_chat_call() {
    let mut world = World::new().await;
    world
        .connect_model()
        .set("TG_CHAT_MEMORY_LAST_N", 2)
        .set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
    world.model.synonyms(&["umbrella", "зонт"]);
    world.start().await;
    let ann = world.ann();
    for text in [
        "umbrella stayed upstairs",
        "tomatoes ripen late",
        "violins need rosin",
        "buses run hourly",
    ] {
        ann.ask(text).await;
    }
    world.advance(GATHERED).await;
    let calls = world.model.requests(Kind::Planner).len();
    ann.ask("зонт?").await;
    section(&world, "recalled").has("umbrella stayed upstairs");
    assert_eq!(world.model.requests(Kind::Planner).len(), calls + 1);

    world.model.respond(Kind::Embedding, |_| Reply::Quota);
    ann.ask("/search violin").await.has("rosin");
}
