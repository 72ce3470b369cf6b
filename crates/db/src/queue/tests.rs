use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::{Job, LeaseLost, Queue, hold::TERM, set_back::ClockWatch};
use crate::{Clock, Db, testing::TestDatabase};

#[derive(Serialize, Deserialize)]
struct Chore(u8);

impl Job for Chore {
    const KIND: &'static str = "chore";
    const MAX_ATTEMPTS: Option<i32> = Some(3);
    const IS_AWAITED: bool = true;

    fn key(&self) -> String {
        self.0.to_string()
    }
}

async fn with_chore() -> (TestDatabase, Db) {
    let database = TestDatabase::create().await;
    let db = Db::new(database.pool().await, Clock::manual(Utc::now()));
    enqueue(&db, 1).await;
    (database, db)
}

async fn enqueue(db: &Db, number: u8) {
    let mut tx = db.begin().await.unwrap();
    tx.enqueue(&Chore(number)).await.unwrap();
    tx.commit().await.unwrap();
}

async fn claim(db: &Db) -> Vec<super::Lease<Chore>> {
    db.claim(10, None).await.unwrap()
}

#[tokio::test]
async fn a_job_asked_for_while_it_runs_runs_once_more() {
    let (_database, db) = with_chore().await;
    let first = claim(&db).await.remove(0);
    enqueue(&db, 1).await;
    enqueue(&db, 1).await;
    assert!(claim(&db).await.is_empty());

    first.finish(db.begin().await.unwrap(), None).await.unwrap();
    let second = claim(&db).await.remove(0);
    second.finish(db.begin().await.unwrap(), None).await.unwrap();
    assert_eq!(db.next_due::<Chore>(None).await.unwrap(), None);
}

#[tokio::test]
async fn a_worker_that_lost_its_lease_commits_nothing() {
    let (_database, db) = with_chore().await;
    let stalled = claim(&db).await.remove(0);
    db.clock().advance(TERM);
    assert_eq!(claim(&db).await[0].attempt(), 2);

    let mut tx = db.begin().await.unwrap();
    tx.enqueue(&Chore(2)).await.unwrap();
    assert!(stalled.commit(tx).await.unwrap_err().is::<LeaseLost>());
    assert!(claim(&db).await.is_empty());
}

#[tokio::test]
async fn a_job_that_keeps_failing_is_kept_as_dead_until_asked_for_again() {
    let (_database, db) = with_chore().await;
    for _ in 0..3 {
        claim(&db).await[0].run(async { panic!("a bug") }).await;
        assert!(claim(&db).await.is_empty(), "it backs off");
        db.clock().advance(TimeDelta::minutes(1));
    }
    assert!(claim(&db).await.is_empty());
    let backlog = db.begin().await.unwrap().backlog(Queue::Jobs).await.unwrap();
    assert_eq!((backlog[0].waiting, backlog[0].dead), (0, 1));
    assert_eq!(backlog[0].last_error.as_deref(), Some("the job panicked"));

    enqueue(&db, 1).await;
    assert_eq!(claim(&db).await[0].attempt(), 1);
}

#[tokio::test]
async fn a_job_is_handed_over_only_by_a_commit_and_outlives_its_process() {
    let (_database, db) = with_chore().await;
    let (door, mut arrivals) = db.doors.add(Chore::KIND, 1);
    door.set_open(true);
    db.begin().await.unwrap().enqueue(&Chore(1)).await.unwrap();
    assert!(arrivals.try_recv().is_err());

    enqueue(&db, 1).await;
    enqueue(&db, 2).await;
    let queued = claim(&db).await.remove(0);
    assert_eq!(queued.job.0, 2, "there was room for one");
    queued.finish(db.begin().await.unwrap(), None).await.unwrap();
    drop(arrivals.try_recv().unwrap());
    db.clock().advance(TERM);
    assert_eq!(claim(&db).await[0].job.0, 1);
}

#[tokio::test]
async fn an_outage_costs_a_job_no_life_and_a_vanished_subject_ends_it() {
    let (_database, db) = with_chore().await;
    let outages = (0..3).map(|_| (sqlx::Error::PoolTimedOut, 1));
    for (error, attempt) in outages.chain((1..=3).map(|n| (sqlx::Error::RowNotFound, n))) {
        let lease = claim(&db).await.remove(0);
        assert_eq!(lease.attempt(), attempt);
        lease.run(async { Err(error.into()) }).await;
        db.clock().advance(TimeDelta::minutes(1));
    }
    assert!(db.begin().await.unwrap().backlog(Queue::Jobs).await.unwrap().is_empty());
}

#[tokio::test]
async fn jobs_follow_a_clock_that_is_set_back() {
    let (_database, db) = with_chore().await;
    let (mut watch, start) = (ClockWatch::default(), db.now());
    db.clock().advance(TimeDelta::days(365));
    watch.look(&db).await.unwrap();
    let lease = claim(&db).await.remove(0);
    lease.finish(db.begin().await.unwrap(), Some(db.now() + TimeDelta::hours(1))).await.unwrap();
    db.clock().advance(-TimeDelta::days(365));
    for _ in 0..2 {
        watch.look(&db).await.unwrap();
        assert_eq!(db.next_due::<Chore>(None).await.unwrap(), Some(start + TimeDelta::minutes(50)));
    }
}
