//! Times a first sync of 12,000 tasks in real time, with default settings, against the stand-in
//! with Notion's rate limit and result cap. A task is added in the chat every three seconds meanwhile.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use agenda::items::{self, Fields, Kind};
use anyhow::{Context, Result, ensure};
use chrono::TimeDelta;
use config::Settings;
use db::{Clock, Db, queue::Workers, testing::TestDatabase};
use people::{Audience, admission};
use sanitize::Clean;
use serde_json::json;
use sync::Engine;
use testkit::{
    eventually,
    notion::{Call, Notion},
};
use tokio_util::sync::CancellationToken;

const ROWS: usize = 12_000;
const OWNER: i64 = 101;

#[tokio::main]
async fn main() -> Result<()> {
    let database = TestDatabase::create().await;
    let db = Db::new(database.pool().await, Clock::system());
    // The rows were made a minute apart, and the stand-in's clock is the real one once they are.
    let past = Clock::manual(db.now() - TimeDelta::minutes(ROWS as i64 + 10));
    let (seeding, real, seeded) = (past.clone(), db.clock().clone(), CancellationToken::new());
    let is_seeded = seeded.clone();
    let notion =
        Notion::start(Arc::new(
            move || if is_seeded.is_cancelled() { real.now() } else { seeding.now() },
        ))
        .await;
    let tasks = notion.add_tasks_database();
    for index in 0..ROWS {
        tasks.add_row([
            ("Name", json!(format!("Old task {index}"))),
            ("Due Date", json!("2020-01-01")),
        ]);
        past.advance(TimeDelta::minutes(1));
    }
    seeded.cancel();
    notion.set_rate_limit(180);

    let pairs = [
        ("NOTION_TOKEN", notion.token()),
        ("NOTION_BASE_URL", notion.url()),
        ("NOTION_TASKS_DB_ID", &tasks.id()),
    ];
    let engine =
        Engine::new(db.clone(), Arc::new(Settings::from_pairs(pairs)?))?.context("no token")?;
    let mut tx = db.begin().await?;
    admission::admit_listed(&mut tx, &[OWNER], &[]).await?;
    let owner = Audience::owners(&mut tx).await?.pop().context("no owner")?;
    engine.schedule(&mut tx).await?;
    tx.commit().await?;

    let (mut workers, stop) = (Workers::new(db.clone()), CancellationToken::new());
    engine.serve(&mut workers);
    let measured = async {
        let outcome = measure(&db, &notion, &owner).await;
        stop.cancel();
        outcome
    };
    tokio::join!(workers.run(&stop), measured).1
}

async fn measure(db: &Db, notion: &Notion, owner: &Audience) -> Result<()> {
    let (start, mut commits, mut pushes, mut progress) =
        (Instant::now(), Vec::new(), Vec::new(), Vec::new());
    let creates =
        || notion.requests().iter().filter(|request| request.call == Call::CreatePage).count();
    loop {
        let status = sync::status(&mut db.begin().await?, owner).await?;
        if status.last_sync.is_some() {
            break;
        }
        progress.extend(status.progress);
        let (asked, mut tx) = (Instant::now(), db.begin().await?);
        let owner = Audience::lock(&mut tx, owner.space()).await?;
        let fields =
            Fields { title: Clean::new(format!("New task {}", pushes.len())), ..Fields::default() };
        items::add(&mut tx, &owner, Kind::Task, &fields).await?;
        tx.commit().await?;
        commits.push(asked.elapsed());
        eventually("the push", async || (creates() > pushes.len()).then_some(())).await;
        pushes.push(asked.elapsed());
        tokio::time::sleep(Duration::from_secs(3)).await;
    }
    let took = start.elapsed();

    let mut tx = db.begin().await?;
    let stored: i64 = sqlx::query_scalar("SELECT count(*) FROM items").fetch_one(&mut *tx).await?;
    ensure!(usize::try_from(stored)? == ROWS + pushes.len(), "{stored} items are stored");
    let requests = notion.requests();
    let minute_from = |from| {
        requests.iter().filter(|it| (from..from + TimeDelta::minutes(1)).contains(&it.at)).count()
    };
    let busiest = requests.iter().map(|request| minute_from(request.at)).max().unwrap_or_default();
    println!("{ROWS} rows in {took:.0?}; progress shown: {progress:?}");
    println!(
        "{} requests, {busiest} in the busiest minute, {} refused",
        requests.len(),
        notion.violations().len()
    );
    for (what, mut times) in [("committed", commits), ("in Notion", pushes)] {
        times.sort();
        let (median, most) = (times[times.len() / 2], times[times.len() - 1]);
        println!(
            "{} chat changes {what} after {median:.0?} at the median, {most:.0?} at most",
            times.len()
        );
    }
    Ok(())
}
