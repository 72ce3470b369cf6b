//! Preferences and profiles, when everybody behaves.

use people::admission;
use serde_json::json;
use sync::Event;
use testkit::notion::Call;

use crate::world::{ANN, BOB, World, note, notion_won, text};

#[tokio::test]
async fn a_preference_and_its_profile_go_both_ways() {
    let world = World::new().await;
    let row = world.synced("timezone", "Berlin").await;
    let columns = [
        "ExternalId",
        "Scope",
        "Category",
        "Active",
        "ValueHuman",
        "ValueJson",
        "LastSource",
        "SyncNote",
    ];
    assert_eq!(
        columns.map(|column| text(&row, column)),
        [
            "pref:101:global:timezone",
            "global",
            "other",
            "true",
            "Europe/Berlin",
            "Europe/Berlin",
            "postgres",
            ""
        ]
    );
    assert_eq!(row.get("ChatId").as_f64(), Some(101.0));
    assert_eq!(text(&row, "SyncHash"), world.entries(ANN).await[0].value_hash());
    let profile = world.board("Preference Profiles").find("ExternalId", "profile:101").unwrap();
    assert_eq!(profile.get("Summary"), "timezone: Europe/Berlin");

    row.set("ValueHuman", "Tokyo");
    world.poll().await;
    assert_eq!(world.prefs(ANN).await.zone.to_string(), "Asia/Tokyo");
    assert_eq!(
        ["ValueHuman", "ValueJson", "LastSource"].map(|it| text(&row, it)),
        ["Tokyo", "Asia/Tokyo", "notion"]
    );
    assert_eq!(profile.get("Summary"), "timezone: Asia/Tokyo");
    assert_eq!(world.told().await, []);
    assert!(world.notion.violations().is_empty());
    world.assert_at_rest().await;
}

#[tokio::test]
async fn notion_wins_over_a_queued_push_and_the_chat_is_told() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    row.set("ValueHuman", "warm");
    world.set(ANN, "tone", "curt").await;
    world.drain().await;
    assert_eq!(
        (world.stored(ANN).await, text(&row, "ValueJson")),
        (vec!["tone=warm".into()], "warm".into())
    );
    assert_eq!(world.told().await, [notion_won("tone", Some("warm"))]);

    row.set("ValueHuman", "plain");
    world.unset(ANN, "tone").await;
    world.drain().await;
    assert_eq!(world.stored(ANN).await, ["tone=plain"]);
    assert_eq!(world.told().await, [notion_won("tone", Some("plain"))]);

    row.trash();
    world.set(ANN, "tone", "curt").await;
    world.drain().await;
    assert!(world.stored(ANN).await.is_empty() && world.preferences().rows().is_empty());
    assert_eq!(world.told().await, [notion_won("tone", None)]);
}

#[tokio::test]
async fn edits_of_different_fields_both_stand_and_only_changed_cells_are_written() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    row.set("Category", "work");
    world.set(ANN, "tone", "curt").await;
    world.notion.clear_requests();
    world.drain().await;
    assert_eq!(["Category", "ValueHuman"].map(|it| text(&row, it)), ["work", "curt"]);
    let write = world.notion.requests().into_iter().find(|it| it.call == Call::UpdatePage).unwrap();
    assert!(!write.body.to_string().contains("work") && !write.body.to_string().contains("tone"));
    assert_eq!(world.told().await, []);
}

#[tokio::test]
async fn unset_trashes_the_page_and_a_lagging_query_does_not_bring_it_back() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    world.notion.set_query_lag(chrono::TimeDelta::seconds(45));
    world.unset(ANN, "tone").await;
    world.poll().await;
    world.pass().await;
    assert!(row.in_trash() && world.stored(ANN).await.is_empty());
    assert_eq!(text(&world.synced("tone", "warm").await, "ValueHuman"), "warm");
    world.assert_at_rest().await;
}

#[tokio::test]
async fn switching_sync_off_takes_a_chat_out_of_notion_and_on_puts_it_back() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    world.set(BOB, "diet", "vegan").await;
    world.synced("tone", "dry").await;
    let counts =
        || [world.preferences().rows().len(), world.board("Preference Profiles").rows().len()];
    assert_eq!(counts(), [2, 2]);

    world.set(BOB, "notion_sync_enabled", "off").await;
    world.drain().await;
    assert_eq!(counts(), [1, 1]);
    world.assert_at_rest().await;
    assert_eq!(world.stored(BOB).await, ["diet=vegan", "notion_sync_enabled=off"]);

    world.set(BOB, "notion_sync_enabled", "on").await;
    world.drain().await;
    assert_eq!(counts(), [3, 2]);
}

#[tokio::test]
async fn rows_follow_a_chat_whose_id_changes() {
    let world = World::bare().await;
    let mut tx = world.tx().await;
    admission::terminal_user(&mut tx, None).await.unwrap();
    tx.commit().await.unwrap();
    world.engine.setup(world.notion.add_page("Bot").parse().unwrap()).await.unwrap();
    world.set(1, "tone", "dry").await;
    world.add(1, agenda::items::Kind::Task, crate::world::titled("Call")).await;
    world.drain().await;

    world.admit(&[]).await;
    world.pass().await;
    let ids = |title| {
        world.board(title).all_rows().iter().map(|row| text(row, "ExternalId")).collect::<Vec<_>>()
    };
    assert_eq!(
        [ids("Preferences"), ids("Preference Profiles")],
        [["pref:101:global:tone"], ["profile:101"]]
    );
    assert!(matches!(ids("Tasks").as_slice(), [id] if id.starts_with("task:101:")));
    assert_eq!(world.preferences().rows()[0].get("ChatId").as_f64(), Some(101.0));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn sync_is_answered_once_with_its_counts() {
    let world = World::new().await;
    world.type_row("tone", "dry");
    let (mut tx, audience) = world.chat(ANN).await;
    sync::request_pass(&mut tx, Some(&audience)).await.unwrap();
    tx.commit().await.unwrap();
    world.drain().await;
    world.pass().await;
    assert_eq!(world.told().await, [Event::PassFinished { pulled: 1, pushed: 2 }]);
    let status = world.status(ANN).await;
    assert_eq!((status.last_sync, status.waiting, status.databases), (Some(world.db.now()), 0, 6));
}

#[tokio::test]
async fn an_unticked_memory_switch_means_off_and_is_noted_in_the_chats_language() {
    let world = World::new().await;
    world.synced("language", "ru").await;
    let row = world.preferences().add_row([("Key", json!("chat_memory_enabled"))]);
    world.poll().await;
    assert!(!world.prefs(ANN).await.chat_memory);
    assert!(note(&row).starts_with("Неактивно"));
}
