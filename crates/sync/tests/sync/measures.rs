//! How soon things happen on the injected clock, and at what cost in requests.

use std::sync::Mutex;

use agenda::items::Kind;
use serde_json::json;
use testkit::{
    eventually,
    notion::{Call, Fault},
};
use tokio_util::sync::CancellationToken;

use crate::world::{ANN, World, titled};

fn calls(world: &World) -> Vec<Call> {
    let calls = world.notion.requests().iter().map(|request| request.call).collect();
    world.notion.clear_requests();
    calls
}

#[tokio::test]
async fn an_idle_poll_is_one_request_for_each_database_that_is_read() {
    let world = World::new().await;
    world.synced("tone", "dry").await;
    world.notion.clear_requests();
    for _ in 0..10 {
        world.poll().await;
        assert_eq!(calls(&world), [Call::Query; 5]);
    }
}

#[tokio::test]
async fn a_change_in_the_chat_goes_at_once_in_a_few_requests() {
    use Call::{CreatePage, Query, RetrievePage, UpdatePage};
    let world = World::new().await;
    world.synced("diet", "vegan").await;
    world.notion.clear_requests();
    world.synced("tone", "dry").await;
    assert_eq!(calls(&world), [Query, Query, CreatePage, RetrievePage, UpdatePage]);
    world.synced("tone", "warm").await;
    assert_eq!(calls(&world), [RetrievePage, UpdatePage, RetrievePage, UpdatePage]);
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    assert_eq!(calls(&world), [CreatePage]);
}

#[tokio::test]
async fn an_edit_takes_effect_by_the_next_poll_or_two_and_the_trash_by_the_next_pass() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    let seconds_until = async |stored: &[&str], step| {
        let mut seconds = 0;
        while world.stored(ANN).await != stored {
            world.wait(step).await;
            seconds += step;
            assert!(seconds <= 1800);
        }
        seconds
    };
    row.set("ValueHuman", "warm");
    assert_eq!(seconds_until(&["tone=warm"], 5).await, 30);
    // The worst case: made just before a poll, and hidden from it by the lag.
    world.notion.set_query_lag(chrono::TimeDelta::seconds(8));
    world.wait(25).await;
    row.set("ValueHuman", "curt");
    assert_eq!(seconds_until(&["tone=curt"], 5).await, 35);
    row.trash();
    assert_eq!(seconds_until(&[], 90).await, 1710);
}

#[tokio::test]
async fn a_first_sync_past_the_result_cap_is_complete_and_shows_progress() {
    let world = World::new().await;
    world.notion.set_result_cap(100);
    world.notion.set_page_size(25);
    for index in 0..120 {
        world
            .board("Tasks")
            .add_row([("Name", json!(format!("Task {index}"))), ("Due Date", json!("2020-01-01"))]);
        world.db.clock().advance(chrono::TimeDelta::seconds(5));
    }
    let lines = Mutex::new(Vec::new());
    let report = world
        .engine
        .sync_now(|progress| lines.lock().unwrap().push(progress.to_string()))
        .await
        .unwrap();
    assert_eq!((report.pulled, report.pushed, world.items(ANN).await.len()), (120, 120, 120));
    assert!(lines.lock().unwrap().contains(&"Tasks: 50 rows read".to_owned()));
    assert_eq!(world.told().await, []);
}

#[tokio::test]
async fn a_stuck_listing_holds_up_no_push() {
    let world = World::new().await;
    world.notion.set_page_size(2);
    for name in ["a", "b", "c"] {
        world.board("Tasks").add_row([("Name", json!(name))]);
    }
    world.notion.fail_next(Call::QueryNextPage, Fault::Hang);
    let mut tx = world.tx().await;
    world.engine.schedule(&mut tx).await.unwrap();
    tx.commit().await.unwrap();
    let (workers, stop) = (world.workers(), CancellationToken::new());
    let story = async {
        eventually("progress", async || world.status(ANN).await.progress.filter(|rows| *rows == 2))
            .await;
        world.add(ANN, Kind::Task, titled("Urgent")).await;
        eventually("the push", async || world.board("Tasks").find("Name", "Urgent")).await;
        assert_eq!(world.status(ANN).await.progress, Some(2));
        world.notion.heal();
        stop.cancel();
    };
    tokio::join!(workers.run(&stop), story);
}
