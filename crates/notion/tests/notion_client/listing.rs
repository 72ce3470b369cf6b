use std::collections::HashSet;

use chrono::TimeDelta;
use notion::{ColumnId, Direction, Filter, Gap, Listing, PageId, Sort};
use sanitize::Clean;
use serde_json::json;
use testkit::notion::{Call, Fault, Notion};

use crate::{World, id, text, time};

/// A workspace with this many rows created in each of some consecutive minutes.
async fn with_rows(per_minute: &[usize]) -> World {
    let world = World::new(|notion| notion.add_database("Rows", &[("Name", "title", &[])])).await;
    for &rows in per_minute {
        for number in 0..rows {
            world.database.add_row([("Name", json!(format!("row {number}")))]);
        }
        world.advance(60);
    }
    world
}

async fn drain(listing: &mut Listing) -> Vec<PageId> {
    let mut ids = Vec::new();
    while let Some(pages) = listing.next_batch().await.unwrap() {
        ids.extend(pages.iter().map(|page| page.id));
    }
    ids
}

fn assert_each_row_once(world: &World, ids: &[PageId]) {
    let rows: HashSet<_> = world.database.rows().iter().map(id).collect();
    assert_eq!(ids.len(), rows.len());
    assert!(rows == ids.iter().copied().collect());
}

#[tokio::test]
async fn walks_past_the_real_cap() {
    let world = with_rows(&[500; 24]).await;
    let mut listing = world.client.list(world.schema.id, &[]);
    assert_each_row_once(&world, &drain(&mut listing).await);
    assert_eq!(listing.completeness(), Ok(()));
    assert_eq!(world.notion.reads(), 125);
}

#[tokio::test]
async fn gives_each_row_once_wherever_the_cap_falls() {
    let crowded = |minute: &str| Err(Gap::CrowdedMinute(time(minute)));
    for (per_minute, completeness) in [
        (&[][..], Ok(())),
        (&[10], Ok(())),
        (&[10, 1], Ok(())),
        (&[1, 10, 10, 0, 9, 2], Ok(())),
        (&[4; 9], Ok(())),
        (&[12], crowded("2026-07-04T09:09:00Z")),
        (&[3, 20, 5], crowded("2026-07-04T09:10:00Z")),
    ] {
        let world = with_rows(per_minute).await;
        world.notion.set_result_cap(10);
        world.notion.set_page_size(3);
        let mut listing = world.client.list(world.schema.id, &[]);
        assert_each_row_once(&world, &drain(&mut listing).await);
        assert_eq!(listing.completeness(), completeness, "{per_minute:?}");
    }
}

#[tokio::test]
async fn a_minute_beyond_reach_is_reported_and_hides_no_later_rows() {
    let world = with_rows(&[25, 2]).await;
    world.notion.set_result_cap(10);
    let mut listing = world.client.list(world.schema.id, &[]);
    drain(&mut listing).await;
    assert!(matches!(listing.completeness(), Err(Gap::CrowdedMinute(_))));
    assert!(world.database.rows()[25..].iter().all(|row| listing.seen().contains(&id(row))));
}

#[tokio::test]
async fn goes_on_after_a_failure_on_the_second_page() {
    let world = with_rows(&[5]).await;
    world.notion.set_page_size(2);
    world.notion.fail_next(Call::QueryNextPage, Fault::HtmlBadGateway);
    let mut listing = world.client.list(world.schema.id, &[]);
    assert_eq!(listing.next_batch().await.unwrap().unwrap().len(), 2);
    assert!(listing.next_batch().await.is_err());
    assert_eq!(listing.completeness(), Err(Gap::Unfinished));
    assert_eq!(drain(&mut listing).await.len(), 3);
    assert_eq!(listing.completeness(), Ok(()));
}

#[tokio::test]
async fn a_poll_costs_one_request_and_finds_edits_from_earlier_in_its_minute() {
    let world = with_rows(&[3]).await;
    let edited = &world.database.rows()[1];
    edited.set("Name", "edited at 09:10:44");
    let since = [Filter::EditedSince(time("2026-07-04T09:10:50Z"))];
    assert_eq!(drain(&mut world.client.list(world.schema.id, &since)).await, [id(edited)]);
    assert_eq!(world.notion.reads(), 1);
}

#[tokio::test]
async fn a_query_filters_and_sorts() {
    let world = with_rows(&[2, 2]).await;
    let rows = world.database.rows();
    let filters = [Filter::TextEquals(ColumnId::title(), Clean::new("row 1"))];
    for (sort, expected) in [
        (Sort::Created(Direction::Ascending), [1, 3]),
        (Sort::Edited(Direction::Descending), [3, 1]),
    ] {
        let batch = world.client.query(world.schema.id, &filters, &[sort], None).await.unwrap();
        let ids: Vec<_> = batch.pages.iter().map(|page| page.id).collect();
        assert_eq!(ids, expected.map(|index| id(&rows[index])));
    }
}

#[tokio::test]
async fn a_query_lags_while_a_retrieve_is_fresh() {
    let world = World::new(Notion::add_tasks_database).await;
    let row = world.database.add_row([("Name", json!("old"))]);
    world.notion.set_query_lag(TimeDelta::seconds(5));
    row.set("Name", "new");
    world.create(&[("Name", text("created"))]).await;
    let queried = async || {
        let batch = world.client.query(world.schema.id, &[], &[], None).await.unwrap();
        batch.pages.iter().map(|page| world.value(page, "Name").clone()).collect::<Vec<_>>()
    };

    assert_eq!(queried().await, [text("old")]);
    assert_eq!(*world.value(&world.read(&row).await, "Name"), text("new"));
    world.advance(5);
    assert_eq!(queried().await, [text("created"), text("new")]);
}
