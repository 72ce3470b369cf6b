use serde_json::json;
use testkit::openai::{Kind, Reply};

use crate::world::{Text, World, labels};

pub(crate) fn finds(key: &str, value: &str, confidence: f32) -> Reply {
    let found = json!({"key": key, "value": value, "scope": "global", "category": "lifestyle", "confidence": confidence});
    Reply::json(json!({"preferences": [found]}))
}

#[tokio::test]
async fn preferences_are_set_listed_and_removed_with_no_model() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/set Tone <b>dry</b> & short").await.has("Saved: tone — <b>dry</b> & short");
    ann.ask("/set project:stack = Rust").await.has("stack — Rust (project)");
    ann.ask("/set timezone Mosow").await.has("Did you mean /tz Moscow");
    ann.ask("/set quiet_hours sometimes").await.has("Not saved").has("22:00-08:00");
    ann.ask("/set tone").await.has("Give a name and a value");
    ann.ask("/set language Русский").await.has("Сохранено: language — ru");
    ann.ask("/unset LANGUAGE").await.has("Removed");
    ann.ask("/unset language").await.has("no preference named language");

    let list = ann.ask("/prefs").await.has("stack").has("tone");
    ann.tap(&list, "Remove").await.has("Removed: stack");
    ann.ask("/prefs").await.lacks("stack");
    world.boris().ask("/prefs").await.has("пока нет");
}

#[tokio::test]
async fn a_suggestion_is_saved_once_by_a_button_that_survives_a_restart() {
    let mut world = World::with_model().await;
    world.boris().ask("как дела").await;
    assert!(world.model.requests(Kind::Structured).is_empty());

    world.model.script(Kind::Structured, finds("reply_length", "коротко", 0.9));
    world.boris().say("Отвечай всегда коротко");
    let offer = world.boris().hears_all().await.pop().unwrap().has("reply_length — коротко");
    assert_eq!(labels(&offer), ["Сохранить", "Не сохранять"]);
    assert_eq!(world.count("preferences").await, 0);

    world.start().await;
    let boris = world.boris();
    boris.tap(&offer, "Сохранить").await.has("Сохранено");
    assert_eq!(world.column("SELECT kind FROM notion_sync_queue").await, ["pref_page_upsert"]);
    boris.ask("/set reply_length подробно").await;
    for button in &offer.buttons {
        boris.press_data(offer.message_id, &button.data);
    }
    boris.hears_nothing().await;
    assert_eq!(
        world.column("SELECT category || ' ' || value_human FROM preferences").await,
        ["lifestyle подробно"]
    );
}

#[tokio::test]
async fn what_was_declined_saved_or_doubtful_is_not_offered() {
    let world = World::with_model().await;
    let ann = world.ann();
    world.model.script(Kind::Structured, finds("diet", "vegan", 0.9));
    ann.say("I prefer vegan food");
    let offer = ann.hears_all().await.pop().unwrap();
    ann.tap(&offer, "Don't save").await.has("Not saved");
    ann.ask("/set tea green").await;

    for found in [
        finds("Diet", "Vegan.", 0.9),
        finds("tea", "GREEN", 0.9),
        finds("music", "jazz", 0.4),
        finds("timezone", "Narnia", 1.0),
    ] {
        world.model.script(Kind::Structured, found);
        ann.ask("as I said, I prefer that").await.has("OK");
    }
    assert_eq!(world.column("SELECT status FROM memory_suggestions").await, ["rejected"]);
}

#[tokio::test]
async fn help_tells_only_owners_what_is_missing_and_the_menu_has_both_languages() {
    let world = World::plain().await;
    let (ann, boris) = (world.ann(), world.boris());
    let help = ann.ask("/help").await.has("/reminders").lacks("OPENAI");
    let settings = ann.tap(&help, "Settings").await.has("OPENAI_API_KEY").has("NOTION_TOKEN");
    let help = ann.tap(&settings, "Back").await;
    ann.tap(&help, "Calendar").await.has("/month");
    boris.tap(&boris.ask("/help").await, "Настройки").await.has("/tz").lacks("OPENAI");
    boris.ask("/sync").await.lacks("NOTION_TOKEN");
    world.ann().ask("/status").await.has("Model: not connected").has("0 waiting");
    world.ann().ask("/lsit").await.has("Did you mean /list");
    let menus = world.telegram.requests("setMyCommands");
    assert_eq!(
        menus.iter().map(|menu| menu["commands"].as_array().unwrap().len()).collect::<Vec<_>>(),
        [10, 10]
    );
    assert_eq!(menus[1]["language_code"], "ru");
}

#[tokio::test]
async fn an_edited_command_is_obeyed_unless_nothing_changed() {
    let world = World::plain().await;
    let ann = world.ann();
    for (typed, mended, answer) in [
        ("/tz Mosow", "/tz Moscow", "Europe/Moscow"),
        ("/set tone dyr", "/set tone dry", "tone — dry"),
    ] {
        let id = ann.say(typed);
        ann.hears().await;
        ann.edit(id, mended);
        ann.hears().await.has(answer);
        ann.edit(id, mended);
        ann.hears_nothing().await;
    }
}

#[tokio::test]
async fn the_switch_in_prefs_means_what_it_says() {
    let world = World::plain().await;
    let ann = world.ann();
    for key in ["reminders_enabled", "notion_sync_enabled", "chat_memory_enabled"] {
        ann.ask(&format!("/set {key} on")).await;
        let card = ann.tap(&ann.ask("/prefs").await, key).await;
        let card =
            ann.tap(&card, "Switch off").await.has(&format!("{key} — off")).lacks("inactive");
        assert_eq!(labels(&card)[0], "Switch on");
    }
    ann.ask("/status").await.has("Chat memory: off");
    let card = ann.tap(&ann.ask("/prefs").await, "chat_memory_enabled").await;
    ann.tap(&card, "Switch on").await.has("— on");
    ann.ask("/status").await.has("Chat memory: on");
}

#[tokio::test]
async fn keys_are_understood_as_people_type_them() {
    let world = World::plain().await;
    let ann = world.ann();
    ann.ask("/set memory off").await.has("chat_memory_enabled — off").has("neither keep");
    ann.ask("/unset memory").await.has("Removed: chat_memory_enabled");
    ann.ask("/set timezon Moscow").await.has("Did you mean /set timezone Moscow");
    ann.ask("/set reply style: short").await.has("reply_style — short");
    ann.ask("/set emoji :)").await.has("emoji — :)");
    ann.ask("/set язык на русский").await.has("Сохранено: language — ru");
    ann.ask("/set language to English").await.has("Saved: language — en");
    ann.ask("/prefs").await.lacks("timezon");
}
