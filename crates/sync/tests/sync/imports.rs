//! Items that have lost their links, as an export and an import leave them, meet their old pages.

use agenda::items::{Due, Fields, Kind, Stage};
use serde_json::json;

use crate::{
    boards::{names, old_board, titles},
    world::{ANN, World, text, titled},
};

/// Leaves what an import into an empty database would have.
async fn forget_notion(world: &World) {
    world
        .execute(
            "DELETE FROM items_sync; UPDATE items SET changed_here_at = NULL;
             UPDATE notion_databases SET synced_at = NULL, polled_at = NULL",
        )
        .await;
}

#[tokio::test]
async fn items_of_an_export_without_pages_are_matched_by_title_and_date() {
    for has_external_id in [true, false] {
        let (world, tasks) = old_board().await;
        if has_external_id {
            tasks.add_column("ExternalId", "rich_text");
        }
        let on = |day: &str| Fields { due: Some(Due::On(day.parse().unwrap())), ..titled("Call") };
        let mut items = Vec::new();
        world.pass().await;
        for fields in [on("2026-03-05"), on("2026-03-09"), titled("Write"), titled("Pay")] {
            items.push(world.add(ANN, Kind::Task, fields).await);
            world.drain().await;
        }
        forget_notion(&world).await;
        world.execute("UPDATE items SET notion_page = NULL").await;
        tasks.find("Name", "Write").unwrap().set("Status", "Done");
        tasks.add_row([("Name", json!("Read"))]);
        // Its push goes before the board has been listed.
        world.change(ANN, &items[3], |it| it.due = on("2026-03-12").due).await;
        if !has_external_id {
            world.change(ANN, &items[3], |it| it.due = None).await;
        }
        world.drain().await;
        world.pass().await;

        assert_eq!(titles(&world, ANN).await, ["Call", "Call", "Write", "Pay", "Read"]);
        assert_eq!(tasks.rows().len(), 5);
        let now = world.items(ANN).await;
        assert_eq!((&now[..2], now[2].fields.stage), (&items[..2], Stage::Done));
        world.assert_at_rest().await;
    }
}

#[tokio::test]
async fn an_item_that_names_its_page_is_matched_whatever_has_changed_on_either_side() {
    let world = World::new().await;
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    let write = world.add(ANN, Kind::Task, titled("Write")).await;
    world.drain().await;
    forget_notion(&world).await;
    let tasks = world.board("Tasks");
    for row in tasks.rows() {
        row.set("Name", format!("{} Bob", text(&row, "Name")));
    }
    world.change(ANN, &write, |it| it.due = Some(Due::On("2026-03-12".parse().unwrap()))).await;
    world.drain().await;
    world.pass().await;
    assert_eq!(titles(&world, ANN).await, ["Call Bob", "Write Bob"]);
    assert_eq!(names(&tasks), ["Call Bob", "Write Bob"]);
    world.assert_at_rest().await;
}
