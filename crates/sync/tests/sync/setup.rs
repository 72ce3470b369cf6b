//! Set-up, the doctor, and a workspace that exists already.

use agenda::items::Kind;
use serde_json::json;

use crate::world::{ANN, World, text, titled};

async fn faults(world: &World) -> Vec<String> {
    world.engine.check().await.into_iter().filter(|it| !it.ok).map(|it| it.text).collect()
}

#[tokio::test]
async fn setup_makes_six_databases_once_and_catches_up_with_postgres() {
    let world = World::bare().await;
    world.admit(&[]).await;
    world.set(ANN, "tone", "dry").await;
    world.add(ANN, Kind::Idea, titled("Pond")).await;
    world.pass().await;
    let status = world.status(ANN).await;
    assert_eq!((status.databases, status.waiting, world.notion.requests().len()), (0, 0, 0));
    assert!(faults(&world).await[0].contains("notion setup"));

    let page = world.notion.link(&world.notion.add_page("Bot")).parse().unwrap();
    assert_eq!(world.engine.setup(page).await.unwrap().to_string().matches("created").count(), 6);
    world.drain().await;
    let rows: Vec<_> = world.notion.databases().iter().map(|it| it.rows().len()).collect();
    assert_eq!(rows, [1, 1, 0, 1, 0, 0]);
    assert!(faults(&world).await.is_empty());

    world.notion.clear_requests();
    assert_eq!(world.engine.setup(page).await.unwrap().to_string().matches("found").count(), 6);
    assert_eq!(world.notion.writes(), 0);
}

#[tokio::test]
async fn setup_adopts_and_completes_what_exists() {
    let mut world = World::bare().await;
    let page = world.notion.add_page("Bot");
    let (tasks, preferences) =
        (world.notion.add_tasks_database(), world.notion.add_preferences_database());
    tasks.move_into(&page, &["tab", "paragraph"]);
    world.notion.add_ideas_database().move_into(&page, &["synced_block", "heading_4"]);
    world.notion.add_journal_database().move_into(&page, &["column_list", "column", "quote"]);
    world.configure(&[("NOTION_PREFERENCES_DB_ID", world.notion.link(&preferences.id()))]);
    let before = tasks.columns();
    let report = world.engine.setup(page.parse().unwrap()).await.unwrap().to_string();
    assert!(report.contains("Tasks: found; added SyncNote, ExternalId\n"), "{report}");
    assert!(report.contains("Preferences: found; added SyncNote\n"), "{report}");
    assert_eq!(world.notion.databases().len(), 6);
    assert!(before.iter().all(|column| tasks.columns().contains(column)));
}

#[tokio::test]
async fn setup_on_an_unshared_page_says_how_to_share_it() {
    let world = World::bare().await;
    let page = world.notion.add_page("Bot");
    world.notion.row(&page).unwrap().unshare();
    assert!(
        world
            .engine
            .setup(page.parse().unwrap())
            .await
            .unwrap_err()
            .to_string()
            .contains("Connections")
    );
}

#[tokio::test]
async fn the_doctor_names_each_fault_with_its_remedy() {
    let mut world = World::bare().await;
    let notion = &world.notion;
    let (preferences, tasks, ideas) = (
        notion.add_preferences_database(),
        notion.add_tasks_database(),
        notion.add_ideas_database(),
    );
    preferences.delete_column("ValueJson");
    preferences.retype_column("Active", "rich_text");
    tasks.unshare();
    let second = ideas.add_data_source("Archive");
    let mut settings = vec![
        ("NOTION_PREFERENCES_DB_ID", preferences.id()),
        ("NOTION_TASKS_DB_ID", tasks.id()),
        ("NOTION_IDEAS_DB_ID", ideas.id()),
    ];
    world.configure(&settings);
    let expected = [
        ["Preferences: the column Active", "back to checkbox"],
        ["Preferences: the column ValueJson is missing", "notion setup"],
        ["Tasks: ", "Connections"],
        ["NOTION_IDEAS_DB_ID", &second.data_source_id()],
    ];
    let found = faults(&world).await;
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (fault, parts) in found.iter().zip(expected) {
        assert!(parts.iter().all(|part| fault.contains(part)), "{fault}");
    }
    settings[2].1 = second.data_source_id();
    world.configure(&settings);
    assert_eq!((faults(&world).await.len(), world.notion.writes()), (3, 0));
    world.configure(&[("NOTION_TOKEN", "another-token".into())]);
    assert!(faults(&world).await[0].contains("NOTION_TOKEN"));
}

#[tokio::test]
async fn an_earlier_deployments_workspace_is_restored_into_an_empty_postgres() {
    let mut world = World::bare().await;
    let (preferences, profiles) =
        (world.notion.add_preferences_database(), world.notion.add_profiles_database());
    let rows = [
        ("chat_memory_enabled", "Не запоминать переписку", r#"{"enabled": false}"#, "other"),
        ("note_1", "Likes tea", r#"{"drink": "tea"}"#, "memory_note"),
    ];
    for (key, human, json, category) in rows {
        preferences.add_row([
            ("Key", json!(key)),
            ("ExternalId", json!(format!("pref:{ANN}:global:{key}"))),
            ("ChatId", json!(ANN)),
            ("Category", json!(category)),
            ("Active", json!(true)),
            ("ValueHuman", json!(human)),
            ("ValueJson", json!(json)),
        ]);
    }
    let profile = profiles.add_row([("Chat", json!("old")), ("ExternalId", json!("profile:101"))]);
    world.configure(&[
        ("NOTION_BASE_URL", format!("{}/v1/", world.notion.url())),
        ("NOTION_PREFERENCES_DB_ID", preferences.id().replace('-', "")),
        ("NOTION_PREFERENCE_PROFILES_DB_ID", profiles.id()),
    ]);
    world.admit(&[]).await;
    let report = world.engine.sync_now(|_| {}).await.unwrap();
    assert_eq!((report.pulled, report.waiting), (2, 0));
    assert_eq!(world.stored(ANN).await, ["chat_memory_enabled=off", "note_1=Likes tea"]);
    assert_eq!(world.entries(ANN).await[1].value_json, json!({"drink": "tea"}));
    assert_eq!([preferences.rows().len(), profiles.rows().len()], [2, 1]);
    assert_eq!(text(&preferences.rows()[1], "Category"), "memory_note");
    assert!(text(&profile, "Summary").contains("Likes tea"));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_database_that_is_shared_late_is_listed_without_waiting_for_the_next_pass() {
    let mut world = World::bare().await;
    let tasks = world.notion.add_tasks_database();
    tasks.add_row([("Name", json!("Call"))]);
    tasks.unshare();
    world.configure(&[("NOTION_TASKS_DB_ID", tasks.id())]);
    world.admit(&[]).await;
    world.db.clock().advance(chrono::TimeDelta::hours(1));
    world.pass().await;
    tasks.share();
    world.poll().await;
    assert_eq!(world.items(ANN).await.len(), 1);
}

#[tokio::test]
async fn a_sync_before_the_first_chat_writes_nothing_and_says_why() {
    let world = World::bare().await;
    world.engine.setup(world.notion.add_page("Bot").parse().unwrap()).await.unwrap();
    world.board("Tasks").add_row([("Name", json!("Call"))]);
    world.type_row("tone", "dry");
    let report = world.engine.sync_now(|_| {}).await.unwrap();
    assert_eq!((report.pulled, report.pushed), (0, 0));
    assert!(report.to_string().contains("wait for the bot's first chat"), "{report}");
    assert!(faults(&world).await.is_empty());

    world.admit(&[]).await;
    world.pass().await;
    assert_eq!((world.items(ANN).await.len(), world.stored(ANN).await.len()), (1, 1));
}

#[tokio::test]
async fn a_mistyped_board_chat_is_named_and_costs_no_note_on_each_row() {
    let mut world = World::new().await;
    world.configure(&[("TG_NOTION_CHAT_IDS", "1001".into())]);
    world.board("Tasks").add_row([("Name", json!("Call"))]);
    world.assert_at_rest().await;
    assert!(faults(&world).await[0].contains("TG_NOTION_CHAT_IDS names the chat 1001"));
    assert!(world.status(ANN).await.errors[0].contains("the chat 1001"));
}

#[tokio::test]
async fn setup_on_a_second_page_says_that_the_databases_stay_where_they_are() {
    let world = World::new().await;
    let report = world.engine.setup(world.notion.add_page("Other").parse().unwrap()).await.unwrap();
    assert_eq!(report.to_string().matches("found outside this page").count(), 6);
    assert_eq!(world.notion.databases().len(), 6);
}
