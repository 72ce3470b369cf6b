//! What the chat sees of the sync. The engine's own tests are in its crate.

use chrono::TimeDelta;
use serde_json::json;
use testkit::{
    eventually,
    notion::{Database, Fault},
    openai::{Kind, Reply},
};

use crate::world::{Text, World};

const POLL: TimeDelta = TimeDelta::seconds(30);

async fn set_up() -> World {
    let mut world = World::new().await;
    let page = world.connect_model().connect_notion().notion.add_page("Home");
    engine(&world).setup(page.parse().unwrap()).await.unwrap();
    world.start().await;
    world
}

fn engine(world: &World) -> sync::Engine {
    sync::Engine::new(world.db.clone(), world.settings()).unwrap().unwrap()
}

fn database(world: &World, title: &str) -> Database {
    world.notion.database(title).unwrap()
}

#[tokio::test]
async fn a_change_is_pushed_at_once_and_an_edit_changes_the_next_reply() {
    let world = set_up().await;
    let ann = world.ann();
    ann.ask("/set tone dry").await;
    let row = database(&world, "Preferences").find("ExternalId", "pref:7:global:tone").unwrap();
    row.set("ValueHuman", "like a pirate");
    world.advance(POLL).await;
    ann.ask("hello").await;
    world.last_prompt().has("tone: like a pirate");
    database(&world, "Preference Profiles")
        .find("ExternalId", "profile:7")
        .unwrap()
        .get("Summary")
        .to_string()
        .has("pirate");

    row.set("Active", false);
    ann.say("/sync");
    ann.hears_all().await.pop().unwrap().has("Changed here: 1");
    ann.ask("/context").await.lacks("<preferences>");
    ann.ask("/unset tone").await;
    assert!(row.in_trash());
}

#[tokio::test]
async fn with_notion_down_the_chat_works_and_the_queue_drains_later() {
    let world = set_up().await;
    let ann = world.ann();
    ann.ask("/set tone dry").await;
    world.notion.go_down();
    ann.ask("/set tone warm").await.has("Saved");
    ann.ask("/addtask milk").await.has("added");
    ann.ask("/status").await.has("2 waiting").has("⚠");
    let row = database(&world, "Preferences").find("Key", "tone").unwrap();
    row.set("ValueHuman", "formal");

    world.notion.heal();
    world.advance(TimeDelta::minutes(6)).await;
    ann.hears().await.has("\"tone\" was also changed in Notion, so that value stands: formal");
    assert!(database(&world, "Tasks").find("Name", "milk").is_some());
    // A job that met another at the same row looks again.
    world.advance(TimeDelta::seconds(5)).await;
    ann.ask("/status").await.has("queue: 0 waiting").lacks("⚠");
}

#[tokio::test]
async fn a_zone_edited_in_notion_is_checked_and_offers_to_move_series() {
    let world = set_up().await;
    let ann = world.ann();
    ann.ask("/tz Berlin").await;
    ann.ask("remind me every day at 8am to take pills").await;
    let row = database(&world, "Preferences").find("Key", "timezone").unwrap();
    row.set("ValueHuman", "Mosow");
    world.advance(POLL).await;
    ann.hears().await.has("can't use \"Mosow\"");
    world.advance(POLL).await;
    ann.ask("/status").await.has("Europe/Berlin");

    row.set("ValueHuman", "Moscow");
    world.advance(POLL).await;
    ann.hears().await.has("Europe/Moscow").has("take pills");
}

#[tokio::test]
async fn a_due_date_moved_in_notion_moves_its_notices_and_done_stops_them() {
    let world = set_up().await;
    let (ann, tasks) = (world.ann(), database(&world, "Tasks"));
    ann.ask("/addtask dentist at 1pm").await;
    ann.ask("/addtask plumber at 2pm").await;
    tasks.find("Name", "dentist").unwrap().set("Due Date", "2027-01-13T17:00:00Z");
    tasks.find("Name", "plumber").unwrap().set("Status", "Done");
    for day in 1..=9 {
        tasks.add_row([
            ("Name", json!("old")),
            ("Due Date", json!(format!("2026-12-0{day}T10:00:00Z"))),
        ]);
    }
    for time in ["01-13 10:01", "01-13 12:00", "01-13 13:00", "01-13 14:00", "01-13 15:59"] {
        world.advance_to(time).await;
    }
    ann.hears_nothing().await;
    world.advance_to("01-13 16:00").await;
    ann.hears().await.has("Coming up").has("dentist");
    world.advance_to("01-13 17:00").await;
    ann.tap(&ann.hears().await, "Done").await;
    assert_eq!(tasks.find("Name", "dentist").unwrap().get("Status"), "Done");
}

#[tokio::test]
async fn a_guest_is_asked_once_before_preferences_go_and_keeps_off_the_boards() {
    let world = set_up().await;
    let (boris, rows) = (world.boris(), || database(&world, "Preferences").rows().len());
    world.ann().ask("/set tone dry").await.lacks("Notion");
    world.ann().ask("/addtask see the bank !secret").await.has("Kept out of Notion");
    boris.ask("/addtask своё").await;
    let question = boris.ask("/set чай улун").await.has("Можно копировать");
    boris.ask("/set кофе нет").await.lacks("Notion");
    world.advance(TimeDelta::minutes(31)).await;
    assert!(!format!("{:?}", world.notion.requests()).contains("улун"));

    let agreed = boris.tap(&question, "Копировать в Notion").await;
    assert_eq!(rows(), 3);
    boris.tap(&agreed, "Не копировать в Notion").await;
    assert_eq!(rows(), 1);
    assert_eq!(database(&world, "Preference Profiles").rows().len(), 1);
    assert!(database(&world, "Tasks").all_rows().is_empty());
    boris.ask("/prefs").await.has("улун");
}

#[tokio::test]
async fn a_guest_is_asked_when_notion_is_connected_later_and_told_of_rows_from_before() {
    let mut world = World::plain().await;
    world.boris().ask("/set чай улун").await.lacks("Notion");
    let page = world.connect_notion().notion.add_page("Home");
    engine(&world).setup(page.parse().unwrap()).await.unwrap();
    world.start().await;
    world.boris().hears().await.has("Можно копировать");
    world.start().await;
    let preferences = database(&world, "Preferences");
    assert!(preferences.all_rows().is_empty());
    world.boris().ask("/set notion_sync_enabled on").await.has("Notion владельца");
    assert_eq!(preferences.rows().len(), 2);

    // As an upgrade finds him.
    world.execute("UPDATE told_of_notion SET asked = false, agreed = false").await;
    world.start().await;
    let news = world.boris().hears().await.has("уже есть в Notion");
    assert_eq!(preferences.rows().len(), 2);
    world.boris().tap(&news, "Убрать мои из Notion").await;
    assert!(preferences.rows().is_empty());
}

#[tokio::test]
async fn a_surprise_stays_out_however_it_is_added() {
    let world = set_up().await;
    let ann = world.ann();
    for text in
        ["/addtask plan the surprise party", "/idea подарить Боре каяк", "/set gift_idea a drone"]
    {
        ann.ask(text).await.has("Kept out of Notion");
    }
    ann.ask("/addtask see the jeweller").await;
    let edited = ann.ask("/edit 3 fetch the present").await.has("Kept out of Notion");
    let task = json!({"kind": "task", "title": "Table at Luigi's"});
    world.model.script(Kind::Planner, Reply::call("add", task));
    world.model.script(Kind::Planner, Reply::text("Noted."));
    ann.ask("we should go to Luigi's, as a surprise for him").await.has("Kept out of Notion");
    world.advance(TimeDelta::minutes(31)).await;
    let sent = format!("{:?}", world.notion.requests());
    for word in ["party", "каяк", "drone", "fetch", "Luigi"] {
        assert!(!sent.contains(word), "{word}");
    }
    assert!(database(&world, "Tasks").rows().is_empty());

    ann.tap(&edited, "Show in Notion").await;
    assert!(database(&world, "Tasks").find("Name", "fetch the present").is_some());
}

#[tokio::test]
async fn a_post_dated_in_notion_is_in_the_digest_and_old_tasks_do_not_flood_it() {
    // The boards are read in no fixed order, which decides the numbers.
    crate::snapshots::skip();
    let world = set_up().await;
    let ann = world.ann();
    ann.ask("/tz UTC").await;
    database(&world, "Social posts")
        .add_row([("Post name", json!("launch")), ("Post date", json!("2027-01-14"))]);
    for _ in 0..30 {
        database(&world, "Tasks")
            .add_row([("Name", json!("old")), ("Due Date", json!("2026-12-01"))]);
    }
    world.advance(POLL).await;
    ann.hears_nothing().await;
    world.advance_to("01-13 20:00").await;
    ann.hears().await.has("launch");
    world.advance_to("01-14 09:00").await;
    ann.hears().await.has("launch");
}

#[tokio::test]
async fn a_reminder_comes_while_notion_hangs() {
    let world = set_up().await;
    let ann = world.ann();
    ann.ask("remind me in 40 minutes to stretch").await;
    world.notion.fail_always(Fault::Hang);
    world.notion.clear_requests();
    world.clock.advance(TimeDelta::minutes(39));
    eventually("the pass and the polls", async || (world.notion.reads() >= 6).then_some(())).await;
    world.clock.advance(TimeDelta::minutes(1));
    eventually("the reminder", async || ann.take_events().pop()).await.has("stretch");
}

#[tokio::test]
async fn the_owner_hears_once_of_a_revoked_token_and_once_of_its_return() {
    // The notice names whichever board fails first.
    crate::snapshots::skip();
    let world = set_up().await;
    world.ann().ask("/list").await;
    world.notion.fail_always(testkit::notion::Fault::Unauthorized);
    world.advance(TimeDelta::minutes(1)).await;
    world.ann().hears().await.has("NOTION_TOKEN");
    world.advance(TimeDelta::minutes(1)).await;
    world.notion.heal();
    world.advance(TimeDelta::minutes(30)).await;
    world.ann().hears().await.has("works again");
}
