//! Columns as people's own boards have them: status groups, date ranges and relations.

use agenda::items::{Due, Stage};
use serde_json::json;

use crate::{
    boards::old_board,
    world::{ANN, World, text},
};

async fn stages(world: &World) -> Vec<(String, Stage)> {
    let items = world.items(ANN).await.into_iter();
    let mut stages: Vec<_> =
        items.map(|it| (it.fields.title.to_string(), it.fields.stage)).collect();
    stages.sort_by(|a, b| a.0.cmp(&b.0));
    stages
}

#[tokio::test]
async fn a_status_with_an_unknown_name_goes_by_its_group_both_ways() {
    let (world, tasks) = old_board().await;
    // While the groups say nothing, it is read as it was before they counted.
    tasks.set_status_groups("Status", [&["Icebox", "Cooking", "Shipped"], &[], &[]]);
    let add = |name: &str| tasks.add_row([("Name", json!(name)), ("Status", json!(name))]);
    add("Shipped");
    world.pass().await;
    assert_eq!(world.items(ANN).await[0].fields.stage, Stage::Open);

    tasks.set_status_groups("Status", [&["Icebox"], &["Cooking"], &["Won't fix", "Shipped"]]);
    let [_, row, _] = ["Cooking", "Icebox", "Won't fix"].map(add);
    world.pass().await;
    let expected = [
        ("Cooking", Stage::Started),
        ("Icebox", Stage::Open),
        ("Shipped", Stage::Done),
        ("Won't fix", Stage::Cancelled),
    ];
    assert_eq!(stages(&world).await, expected.map(|(name, stage)| (name.to_owned(), stage)));

    let item = world.items(ANN).await.into_iter().find(|it| it.fields.title == "Icebox").unwrap();
    for (name, stage) in expected {
        world.change(ANN, &item, |it| it.stage = stage).await;
        world.drain().await;
        assert_eq!(text(&row, "Status"), name);
    }

    // An option that is newer than our copy of the schema.
    tasks.set_status_groups(
        "Status",
        [&["Icebox"], &["Cooking"], &["Won't fix", "Shipped", "Live"]],
    );
    row.set("Status", "Live");
    world.poll().await;
    assert_eq!(stages(&world).await[1].1, Stage::Done);
    world.assert_at_rest().await;
    assert_eq!(world.told().await, []);
}

#[tokio::test]
async fn a_task_with_a_date_range_is_due_at_its_end() {
    let (world, tasks) = old_board().await;
    let range = |end| json!({"start": "2026-03-05", "end": end});
    let day = |day: &str| Some(Due::On(day.parse().unwrap()));
    let row = tasks.add_row([("Name", json!("Report")), ("Due Date", range("2026-03-09"))]);
    world.pass().await;
    let item = world.items(ANN).await.remove(0);
    assert_eq!(item.fields.due, day("2026-03-09"));

    row.set("Due Date", range("2026-03-11"));
    world.poll().await;
    assert_eq!(world.items(ANN).await[0].fields.due, day("2026-03-11"));

    world.change(ANN, &item, |it| it.due = day("2026-03-20")).await;
    world.drain().await;
    let written = world.notion.requests().pop().unwrap().body.to_string();
    assert!(written.contains(&range("2026-03-20").to_string()), "{written}");
    world.assert_at_rest().await;
    assert_eq!(world.items(ANN).await[0].fields.due, day("2026-03-20"));
}

#[tokio::test]
async fn a_relation_that_the_schema_lacks_costs_no_request() {
    let (world, tasks) = old_board().await;
    tasks.add_unlisted_relation("Project");
    let row = tasks.add_row([("Name", json!("Call"))]);
    world.pass().await;
    world.db.clock().advance(chrono::TimeDelta::minutes(1));
    row.set("Name", "Write");
    world.notion.clear_requests();
    world.poll().await;
    assert_eq!(world.items(ANN).await[0].fields.title, "Write");
    assert_eq!(world.notion.requests().len(), 1);
}
