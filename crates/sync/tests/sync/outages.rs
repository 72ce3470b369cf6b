//! Notion down, slow to answer, rate-limited, or refusing.
#![expect(clippy::unwrap_used, reason = "test support")]

use agenda::items::Kind;
use sync::{Event, Resumed};
use testkit::notion::{Call, Fault};

use crate::world::{ANN, BOB, World, text, titled};

#[tokio::test]
async fn a_long_outage_kills_no_job_and_the_queue_drains_after_it() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    world.notion.go_down();
    world.set(ANN, "tone", "dry").await;
    world.add(ANN, Kind::Task, titled("Call")).await;
    let (mut tx, audience) = world.chat(ANN).await;
    sync::request_pass(&mut tx, Some(&audience)).await.unwrap();
    tx.commit().await.unwrap();
    for _ in 0..25 {
        world.wait(301).await;
    }
    let status = world.status(ANN).await;
    assert_eq!((status.waiting, status.dead, world.status(BOB).await.waiting), (2, 0, 0));
    assert!(status.errors[0].contains("unavailable"));
    assert!(matches!(world.told().await.as_slice(), [Event::PassFailed { .. }]));

    world.notion.heal();
    world.poll().await;
    world.wait(301).await;
    assert_eq!([world.preferences().rows().len(), world.board("Tasks").rows().len()], [1, 1]);
    assert!(world.status(ANN).await.errors.is_empty());
    world.assert_at_rest().await;
}

#[tokio::test]
async fn a_create_is_made_once_whatever_its_fate() {
    let world = World::new().await;
    world.notion.set_query_lag(chrono::TimeDelta::seconds(8));
    for (index, fault) in Fault::PASSING.into_iter().enumerate() {
        world.notion.fail_next(Call::CreatePage, fault);
        world.set(ANN, &format!("key{index}"), "value").await;
        for seconds in [0, 2, 30, 130] {
            world.wait(seconds).await;
        }
        assert_eq!(world.preferences().all_rows().len(), index + 1, "{fault:?}");
    }
    world.assert_at_rest().await;
}

#[tokio::test]
async fn an_unconfirmed_write_does_not_undo_the_chats_next_change() {
    let world = World::new().await;
    let row = world.synced("tone", "dry").await;
    world.notion.fail_next(Call::UpdatePage, Fault::SaveThenDrop);
    world.synced("tone", "warm").await;
    world.synced("tone", "dry").await;
    assert_eq!(
        (world.stored(ANN).await, text(&row, "ValueHuman")),
        (vec!["tone=dry".into()], "dry".into())
    );
    assert_eq!(world.told().await, []);
}

#[tokio::test]
async fn retry_after_binds_every_worker() {
    let mut world = World::new().await;
    world.notion.fail_next(Call::Query, Fault::RateLimited(120));
    world.set(ANN, "tone", "dry").await;
    world.drain().await;
    world.notion.clear_requests();
    world.configure(&[]);
    world.set(ANN, "diet", "vegan").await;
    world.wait(119).await;
    assert_eq!((world.notion.requests().len(), world.status(ANN).await.waiting), (0, 2));
    world.wait(1).await;
    assert_eq!(world.preferences().rows().len(), 2);
}

#[tokio::test]
async fn a_bad_token_is_reported_once_and_keeps_the_queue() {
    let world = World::new().await;
    world.notion.fail_always(Fault::Unauthorized);
    world.set(ANN, "tone", "dry").await;
    world.poll().await;
    let told = world.told().await;
    assert!(
        matches!(told.as_slice(), [Event::Blocked { cause }] if cause.contains("NOTION_TOKEN")),
        "{told:?}"
    );
    world.pass().await;
    world.notion.heal();
    world.poll().await;
    assert_eq!((world.preferences().rows().len(), world.told().await), (1, vec![]));
}

#[tokio::test]
async fn a_refused_row_blocks_no_other_and_only_its_chat_sees_why() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    let item = world.add(ANN, Kind::Task, titled(&"long ".repeat(50_000))).await;
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    assert_eq!(world.board("Tasks").rows().len(), 1);
    for _ in 0..10 {
        world.wait(150).await;
        world.wait(0).await;
    }
    world.wait(200).await;
    let status = world.status(ANN).await;
    assert!(status.dead == 1 && status.errors[0].contains("200,000"), "{status:?}");
    assert!(world.status(BOB).await.errors.is_empty());
    world.change(ANN, &item, |fields| *fields = titled("Short")).await;
    world.drain().await;
    assert_eq!((world.board("Tasks").rows().len(), world.status(ANN).await.dead), (2, 0));
}

#[tokio::test]
async fn a_listing_that_fails_midway_erases_nothing_and_goes_on_from_there() {
    let world = World::new().await;
    for key in ["a", "b", "c"] {
        world.synced(key, "value").await;
    }
    world.notion.set_page_size(1);
    world.notion.fail_next(Call::QueryNextPage, Fault::GatewayTimeout);
    world.pass().await;
    assert_eq!(world.stored(ANN).await.len(), 3);
    world.notion.clear_requests();
    world.wait(2).await;
    let source = Some(world.preferences().data_source_id());
    let calls: Vec<_> =
        world.notion.requests().iter().filter(|it| it.id == source).map(|it| it.call).collect();
    assert_eq!(calls, [Call::RetrieveDataSource, Call::QueryNextPage, Call::QueryNextPage]);
}

#[tokio::test]
async fn a_connection_that_may_only_read_is_reported_once_and_still_read() {
    let world = World::new().await;
    world.notion.on_request(|request| request.call.is_write().then_some(Fault::Forbidden));
    world.type_row("tone", "dry");
    let mut told = Vec::new();
    for _ in 0..3 {
        world.poll().await;
        world.poll().await;
        world.pass().await;
        told.extend(world.told().await);
    }
    assert!(matches!(told.as_slice(), [Event::Blocked { .. }]), "{told:?}");
    assert_eq!(world.stored(ANN).await, ["tone=dry"]);
}

#[tokio::test]
async fn a_forbidden_push_is_reported_at_once_and_waits() {
    let world = World::new().await;
    world.notion.on_request(|request| request.call.is_write().then_some(Fault::Forbidden));
    world.add(ANN, Kind::Task, titled("Call")).await;
    world.drain().await;
    let told = world.told().await;
    assert!(
        matches!(told.as_slice(), [Event::Blocked { cause }] if cause.contains("insert content")),
        "{told:?}"
    );
    world.wait(2).await;
    world.notion.clear_requests();
    for _ in 0..4 {
        world.poll().await;
    }
    assert!(world.notion.requests().iter().all(|request| !request.call.is_write()));
    assert!(world.status(ANN).await.errors[0].contains("forbids"));

    world.notion.on_request(|_| None);
    world.wait(180).await;
    assert_eq!((world.board("Tasks").rows().len(), world.told().await), (1, vec![]));
}

async fn trash_pages_of(world: &World, chat: i64) {
    let (mut tx, audience) = world.chat(chat).await;
    sync::trash_pages_of(&mut tx, &audience).await.unwrap();
    for statement in [
        "DELETE FROM notion_sync_queue WHERE (payload ->> 'space')::bigint = $1",
        "DELETE FROM spaces WHERE id = $1",
    ] {
        sqlx::query(statement).bind(audience.space()).execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn erasure_heeds_retry_after() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    world.set(BOB, "tone", "dry").await;
    world.drain().await;
    trash_pages_of(&world, BOB).await;
    world.notion.clear_requests();
    world.notion.fail_next(Call::RetrievePage, Fault::RateLimited(120));
    world.drain().await;
    world.wait(119).await;
    assert_eq!(world.notion.requests().len(), 1);
    world.wait(1).await;
    assert!(world.preferences().rows().is_empty());
}

#[tokio::test]
async fn erasure_trashes_the_page_of_an_unconfirmed_create() {
    let world = World::new().await;
    world.admit(&[BOB]).await;
    let kept = world.synced("tone", "warm").await;
    world.notion.set_query_lag(chrono::TimeDelta::seconds(8));
    world.notion.fail_next(Call::CreatePage, Fault::SaveThenDrop);
    world.set(BOB, "tone", "dry").await;
    world.drain().await;
    assert_eq!(world.preferences().rows().len(), 2);
    trash_pages_of(&world, BOB).await;
    for seconds in [0, 15, 60] {
        world.wait(seconds).await;
    }
    assert_eq!((world.preferences().rows().len(), kept.in_trash()), (1, false));
    world.assert_at_rest().await;
}

#[tokio::test]
async fn the_owners_hear_once_that_the_last_block_has_ended() {
    let world = World::new().await;
    let resumed_by_a_pass = async || {
        world.pass().await;
        let leases = world.db.claim::<Resumed>(9, None).await.unwrap();
        for lease in &leases {
            lease.finish(world.tx().await, None).await.unwrap();
        }
        leases.len()
    };
    world.notion.fail_always(Fault::Unauthorized);
    assert_eq!(resumed_by_a_pass().await, 0);
    world.notion.heal();
    world.board("Tasks").unshare();
    assert_eq!(resumed_by_a_pass().await, 0);
    world.board("Tasks").share();
    assert_eq!([resumed_by_a_pass().await, resumed_by_a_pass().await], [1, 0]);
    assert!(matches!(world.told().await.as_slice(), [Event::Blocked { .. }]));
}
