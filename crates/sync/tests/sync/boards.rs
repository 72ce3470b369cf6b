//! Tasks, ideas, posts and journal entries.

use agenda::items::{self, Detail, Due, Fields, Kind, Priority, Stage};
use sanitize::Clean;
use serde_json::json;
use testkit::notion::{Call, Database, Fault};

use crate::world::{ANN, BOB, World, note, notion_won, text, titled};

/// Ann with a Tasks board from the earlier deployment, which has no ExternalId and no SyncNote.
pub(crate) async fn old_board() -> (World, Database) {
    let mut world = World::bare().await;
    let tasks = world.notion.add_tasks_database();
    world.configure(&[("NOTION_TASKS_DB_ID", tasks.id())]);
    world.admit(&[]).await;
    (world, tasks)
}

#[tokio::test]
async fn every_kind_goes_to_its_board_and_can_be_restored_from_it() {
    let mut world = World::new().await;
    let details = |pairs: &[(Detail, &str)]| {
        pairs.iter().map(|(detail, text)| (*detail, Clean::new(text))).collect()
    };
    let (tags, day) = (vec![Clean::new("Home")], Some(Due::On("2026-03-05".parse().unwrap())));
    let time = Some(Due::At("2026-03-05T09:30:00Z".parse().unwrap()));
    let idea = details(&[
        (Detail::Category, "Concept, Tool"),
        (Detail::Area, "Garden"),
        (Detail::Source, "a talk"),
    ]);
    let post =
        details(&[(Detail::Platform, "Telegram, YouTube"), (Detail::Url, "https://example.com/a")]);
    let entry = details(&[(Detail::Mood, "4"), (Detail::Type, "Мысль")]);
    let items = [
        (
            Kind::Task,
            Fields {
                priority: Some(Priority::High),
                tags: tags.clone(),
                due: time,
                ..titled("Call")
            },
        ),
        (Kind::Idea, Fields { stage: Stage::Started, details: idea, ..titled("Pond") }),
        (Kind::Post, Fields { stage: Stage::Done, due: day, details: post, ..titled("Launch") }),
        (Kind::Journal, Fields { tags, due: day, details: entry, ..titled("Good day") }),
    ];
    for (kind, fields) in &items {
        world.add(ANN, *kind, fields.clone()).await;
    }
    world.drain().await;
    let post = &world.board("Social posts").rows()[0];
    assert_eq!(
        [post.get("Status"), post.get("Platform")],
        [json!("Published"), json!(["Telegram", "YouTube"])]
    );
    world.assert_at_rest().await;

    let mut tx = world.tx().await;
    sqlx::raw_sql("DELETE FROM items; DELETE FROM items_sync").execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
    world.configure(&[]);
    world.assert_at_rest().await;
    assert_eq!(
        world.items(ANN).await.into_iter().map(|it| (it.kind, it.fields)).collect::<Vec<_>>(),
        items
    );
}

#[tokio::test]
async fn a_moved_date_and_done_come_back_and_wake_the_alarm() {
    let world = World::new().await;
    let item = world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    for lease in world.db.claim::<agenda::Alarm>(9, None).await.unwrap() {
        lease.finish(world.tx().await, None).await.unwrap();
    }
    let row = &world.board("Tasks").rows()[0];
    row.set("Due Date", "2026-03-07T12:00:00+03:00");
    world
        .change(ANN, &item, |fields| fields.due = Some(Due::On("2026-03-09".parse().unwrap())))
        .await;
    world.drain().await;
    assert_eq!(
        world.items(ANN).await[0].fields.due,
        Some(Due::At("2026-03-07T09:00:00Z".parse().unwrap()))
    );
    assert_eq!(world.told().await, [notion_won("Call (Due Date)", Some("2026-03-07 09:00"))]);
    assert_eq!(world.db.claim::<agenda::Alarm>(9, None).await.unwrap().len(), 1);
    row.set("Status", "Done");
    world.poll().await;
    assert_eq!(world.items(ANN).await[0].fields.stage, Stage::Done);
}

#[tokio::test]
async fn an_old_board_works_as_it_is_and_what_we_do_not_know_is_left_alone() {
    let (world, tasks) = old_board().await;
    let range = json!({"start": "2020-01-01", "end": "2030-01-01"});
    let odd = [
        ("Status", json!("Waiting")),
        ("Priority", json!("Someday")),
        ("PMD", json!(3)),
        ("Due Date", range),
    ];
    let row = tasks.add_row([("Name", json!("Odd"))].into_iter().chain(odd));
    world.db.clock().advance(chrono::TimeDelta::minutes(1));
    tasks.add_row([("Name", json!("Deleted")), ("Tags", json!(["Deprecated"]))]);
    world.assert_at_rest().await;
    let items = world.items(ANN).await;
    assert_eq!(
        items.iter().map(|it| it.fields.stage).collect::<Vec<_>>(),
        [Stage::Open, Stage::Cancelled]
    );
    assert_eq!(world.told().await, []);

    let day = Due::On("2026-03-09".parse().unwrap());
    world.change(ANN, &items[0], |it| (it.title, it.due) = (Clean::new("Even"), Some(day))).await;
    world.drain().await;
    assert_eq!(
        ["Name", "Status", "Priority"].map(|it| text(&row, it)),
        ["Even", "Waiting", "Someday"]
    );
    assert!(world.notion.requests().last().unwrap().body.to_string().contains("2020-01-01"));
    world
        .change(ANN, &items[0], |it| {
            (it.stage, it.priority) = (Stage::Cancelled, Some(Priority::Medium))
        })
        .await;
    world.drain().await;
    assert_eq!(["Status", "Priority"].map(|it| text(&row, it)), ["Done", "Med"]);
    world.assert_at_rest().await;
    assert_eq!(world.items(ANN).await[0].fields.stage, Stage::Cancelled);
}

#[tokio::test]
async fn with_no_external_id_an_unconfirmed_create_doubles_nothing() {
    let (world, tasks) = old_board().await;
    tasks.add_row([("Name", json!("Call"))]);
    world.pass().await;
    world.notion.set_query_lag(chrono::TimeDelta::seconds(5));
    for (title, renamed) in [("Call", "Call"), ("Write", "Write to Bob")] {
        world.notion.fail_next(Call::CreatePage, Fault::SaveThenDrop);
        world.add(ANN, Kind::Task, titled(title)).await;
        world.drain().await;
        tasks.rows().last().unwrap().set("Name", renamed);
        for _ in 0..4 {
            world.poll().await;
        }
    }
    let titles: Vec<_> = world.items(ANN).await.into_iter().map(|it| it.fields.title).collect();
    assert_eq!(titles, ["Call", "Call", "Write to Bob"]);
    assert_eq!(tasks.rows().len(), 3);
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_copied_task_is_a_new_task_and_a_cleared_title_is_kept() {
    let world = World::new().await;
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    let row = &world.board("Tasks").rows()[0];
    let copy = row.duplicate();
    row.set("Name", "");
    world.poll().await;
    assert_eq!(
        world.items(ANN).await.into_iter().map(|it| it.fields.title).collect::<Vec<_>>(),
        ["Call", "Call"]
    );
    assert!(copy.get("ExternalId") != row.get("ExternalId") && note(row).contains("empty"));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn secrets_and_other_chats_items_never_go() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    world.add(BOB, Kind::Task, titled("Bob's own")).await;
    world.add(ANN, Kind::Task, Fields { secret: true, ..titled("Surprise") }).await;
    let item = world.add(ANN, Kind::Task, titled("Errand")).await;
    world.pass().await;
    world.change(ANN, &item, |it| (it.secret, it.title) = (true, Clean::new("Gift for Bob"))).await;
    world.drain().await;
    let row = &world.board("Tasks").all_rows()[0];
    assert!(row.in_trash() && world.board("Tasks").all_rows().len() == 1);
    row.restore();
    world.pass().await;
    assert!(note(row).contains("keeps it out"));
    assert_eq!((world.items(ANN).await.len(), world.items(BOB).await.len()), (2, 1));
    let sent = format!("{:?}", world.notion.requests());
    assert!(!sent.contains("Bob") && !sent.contains("Surprise"));
}

#[tokio::test]
async fn on_a_shared_board_a_row_is_the_first_chats_unless_it_names_another() {
    let mut world = World::bare().await;
    world.configure(&[("TG_NOTION_CHAT_IDS", format!("{BOB},{ANN}"))]);
    world.admit(&[BOB, 303]).await;
    world.engine.setup(world.notion.add_page("Bot").parse().unwrap()).await.unwrap();
    let row = world.board("Tasks").add_row([("Name", json!("Dishes"))]);
    let outsiders =
        world.board("Tasks").add_row([("Name", json!("Other")), ("ChatId", json!(303))]);
    world.drain().await;
    let counts = async || {
        [world.items(BOB).await.len(), world.items(ANN).await.len(), world.items(303).await.len()]
    };
    assert_eq!(counts().await, [1, 0, 0]);
    assert!(note(&outsiders).contains("TG_NOTION_CHAT_IDS"));
    row.set("ChatId", ANN);
    world.poll().await;
    assert_eq!(counts().await, [0, 1, 0]);
    world.assert_at_rest().await;
}

pub(crate) async fn titles(world: &World, chat: i64) -> Vec<String> {
    world.items(chat).await.into_iter().map(|it| it.fields.title.into_string()).collect()
}

pub(crate) fn names(board: &Database) -> Vec<String> {
    board.rows().iter().map(|row| text(row, "Name")).collect()
}

#[tokio::test]
async fn pointing_the_bot_at_a_copy_of_a_board_doubles_nothing() {
    let mut world = World::new().await;
    let call = world.add(ANN, Kind::Task, titled("Call")).await;
    world.add(ANN, Kind::Task, titled("Write")).await;
    world.drain().await;
    let copy = world.notion.add_tasks_database();
    copy.add_column("ExternalId", "rich_text");
    for row in world.board("Tasks").rows() {
        copy.add_row(["Name", "ExternalId"].map(|column| (column, row.get(column))));
    }
    copy.find("Name", "Write").unwrap().set("Name", "Write to Bob");
    world.change(ANN, &call, |it| it.title = Clean::new("Call Bob")).await;

    // The queued push goes before the copy has been listed.
    world.configure(&[("NOTION_TASKS_DB_ID", copy.id())]);
    world.drain().await;
    world.pass().await;
    assert_eq!(titles(&world, ANN).await, ["Call Bob", "Write to Bob"]);
    assert_eq!(copy.rows().len(), 2);
    let row = copy.find("Name", "Call Bob").unwrap();
    row.trash();
    world.pass().await;
    row.restore();
    world.assert_at_rest().await;
    assert_eq!(titles(&world, ANN).await, ["Call Bob", "Write to Bob"]);
}

#[tokio::test]
async fn a_board_that_goes_to_another_chat_and_back_doubles_nothing() {
    for other in [BOB, 999] {
        let (mut world, tasks) = old_board().await;
        world.admit(&[BOB]).await;
        let mut items = Vec::new();
        for title in ["Call", "Drop"] {
            items.push(world.add(ANN, Kind::Task, titled(title)).await);
        }
        world.pass().await;
        let board = ("NOTION_TASKS_DB_ID", tasks.id());
        world.configure(&[board.clone(), ("TG_NOTION_CHAT_IDS", other.to_string())]);
        world.pass().await;
        world.change(ANN, &items[0], |it| it.title = Clean::new("Call Bob")).await;
        world.remove(ANN, &items[1]).await;
        world.pass().await;
        assert_eq!(names(&tasks), ["Call", "Drop"]);

        world.configure(&[board]);
        world.pass().await;
        assert_eq!(titles(&world, ANN).await, ["Call Bob"], "{other}");
        assert_eq!(names(&tasks), ["Call Bob"], "{other}");
        world.assert_at_rest().await;
    }
}

#[tokio::test]
async fn each_overruled_field_is_told_in_the_boards_own_words() {
    let (world, tasks) = old_board().await;
    let item = world.add(ANN, Kind::Task, titled("Call")).await;
    world.pass().await;
    tasks.rows()[0].set("Status", "In work");
    tasks.rows()[0].set("Priority", "Med");
    world
        .change(ANN, &item, |it| (it.stage, it.priority) = (Stage::Done, Some(Priority::High)))
        .await;
    world.drain().await;
    let told = world.told().await;
    assert_eq!(told.len(), 2);
    for (what, value) in [("Call (Status)", "In work"), ("Call (Priority)", "Med")] {
        assert!(told.contains(&notion_won(what, Some(value))), "{told:?}");
    }
}

#[tokio::test]
async fn keeping_preferences_out_of_notion_leaves_the_boards_as_they_are() {
    let world = World::new().await;
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.synced("tone", "dry").await;
    world.set(ANN, "notion_sync_enabled", "off").await;
    world.add(ANN, Kind::Task, titled("Write")).await;
    world.drain().await;
    assert!(world.preferences().rows().is_empty());
    assert_eq!(names(&world.board("Tasks")), ["Call", "Write"]);
}

#[tokio::test]
async fn a_deprecated_task_stays_cancelled_whatever_its_status() {
    let (world, tasks) = old_board().await;
    let row = tasks.add_row([("Name", json!("Deleted")), ("Tags", json!(["Deprecated"]))]);
    world.pass().await;
    row.set("Status", "In work");
    world.poll().await;
    world.assert_at_rest().await;
    assert_eq!(world.items(ANN).await[0].fields.stage, Stage::Cancelled);
    assert_eq!(text(&row, "Status"), "In work");

    row.set("Tags", json!([]));
    world.poll().await;
    assert_eq!(world.items(ANN).await[0].fields.stage, Stage::Started);
}

#[tokio::test]
async fn a_restored_item_has_one_page_whether_or_not_its_old_one_was_trashed() {
    let world = World::new().await;
    let (item, tasks) = (world.add(ANN, Kind::Task, titled("Call")).await, world.board("Tasks"));
    world.drain().await;
    for (is_trashed, pages_made) in [(false, 1), (true, 2)] {
        world.remove(ANN, &item).await;
        if is_trashed {
            world.drain().await;
        }
        let (mut tx, ann) = world.chat(ANN).await;
        items::restore(&mut tx, &ann, item.id, &item.fields).await.unwrap();
        tx.commit().await.unwrap();
        world.drain().await;
        world.assert_at_rest().await;
        assert_eq!((tasks.rows().len(), tasks.all_rows().len()), (1, pages_made));
        assert_eq!(text(&tasks.rows()[0], "Name"), "Call");
        assert_eq!(world.items(ANN).await, std::slice::from_ref(&item));
    }
}
