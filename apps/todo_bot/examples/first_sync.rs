//! Times a first sync of 12,000 tasks in real time: the whole bot with default settings, against the
//! stand-ins with Notion's rate limit and result cap. The owner adds tasks and sets reminders all the
//! while, and for two minutes more, during which the rows get their ExternalId.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use assistant::Assistant;
use chrono::{DateTime, TimeDelta, Utc};
use config::Settings;
use db::{Clock, Db, testing::TestDatabase};
use people::{Audience, admission};
use serde_json::json;
use testkit::{
    eventually,
    notion::{Call, Notion},
    telegram::{Telegram, User},
};
use todo_bot::Bot;
use tokio_util::sync::CancellationToken;

const ROWS: usize = 12_000;
const OWNER: i64 = 101;
const AFTERWARDS: Duration = Duration::from_secs(120);
const BETWEEN_TASKS: Duration = Duration::from_secs(5);
/// The reminders that were due by then, sent or not.
const DUE: &str = "SELECT subject, coalesce(due_at, next_at) FROM reminders
                   LEFT JOIN occurrences ON reminder_id = reminders.id WHERE coalesce(due_at, next_at) < $1";

#[tokio::main]
async fn main() -> Result<()> {
    let database = TestDatabase::create().await;
    let db = Db::new(database.pool().await, Clock::system());
    let (notion, board) = old_board(&db).await;
    let telegram = Telegram::start(testkit::system_time()).await;
    let settings = Settings::from_pairs([
        ("TELEGRAM_BOT_TOKEN", telegram.token().as_str()),
        ("TELEGRAM_API_URL", telegram.url()),
        ("TG_ADMIN_CHAT_IDS", &OWNER.to_string()),
        ("NOTION_TOKEN", notion.token()),
        ("NOTION_BASE_URL", notion.url()),
        ("NOTION_TASKS_DB_ID", &board),
    ])?;
    let mut tx = db.begin().await?;
    admission::admit_listed(&mut tx, &[OWNER], &[]).await?;
    let owner = Audience::owners(&mut tx).await?.pop().context("no owner")?;
    tx.commit().await?;

    let bot = Bot::new(Assistant::new(db.clone(), Arc::new(settings))?, true).await?;
    let stop = CancellationToken::new();
    let running = tokio::spawn({
        let stop = stop.clone();
        async move { bot.run(&stop).await }
    });
    let outcome = measure(&db, &notion, &telegram.user(OWNER, "Ann", "en"), &owner).await;
    stop.cancel();
    running.await??;
    outcome
}

/// The rows were made a minute apart, and the stand-in's clock is the real one once they are.
async fn old_board(db: &Db) -> (Notion, String) {
    let past = Clock::manual(db.now() - TimeDelta::minutes(ROWS as i64 + 10));
    let (seeding, real, seeded) = (past.clone(), db.clock().clone(), CancellationToken::new());
    let is_seeded = seeded.clone();
    let now = move || if is_seeded.is_cancelled() { real.now() } else { seeding.now() };
    let notion = Notion::start(Arc::new(now)).await;
    let tasks = notion.add_tasks_database();
    tasks.add_column("ExternalId", "rich_text");
    for index in 0..ROWS {
        let name = json!(format!("Old task {index}"));
        tasks.add_row([("Name", name), ("Due Date", json!("2020-01-01"))]);
        past.advance(TimeDelta::minutes(1));
    }
    seeded.cancel();
    notion.set_rate_limit(180);
    (notion, tasks.id())
}

async fn measure(db: &Db, notion: &Notion, user: &User, owner: &Audience) -> Result<()> {
    let (start, mut took, mut progress) = (Instant::now(), None, Vec::new());
    let mut pushes = Vec::new();
    let creates = || notion.requests().iter().filter(|it| it.call == Call::CreatePage).count();
    while took.is_none_or(|took| start.elapsed() < took + AFTERWARDS) {
        let status = sync::status(&mut db.begin().await?, owner).await?;
        took = took.or(status.last_sync.map(|_| start.elapsed()));
        progress.extend(status.progress);

        let asked = Instant::now();
        user.say(&format!("/addtask new task n{}", pushes.len()));
        eventually("the push", async || (creates() > pushes.len()).then_some(())).await;
        pushes.push(asked.elapsed());
        user.say(&format!("remind me in 1 minute to stretch n{}x", pushes.len()));
        tokio::time::sleep(BETWEEN_TASKS).await;
    }

    let mut tx = db.begin().await?;
    let stored: i64 = sqlx::query_scalar("SELECT count(*) FROM items").fetch_one(&mut *tx).await?;
    ensure!(usize::try_from(stored)? == ROWS + pushes.len(), "{stored} items are stored");
    let due: Vec<(String, DateTime<Utc>)> =
        sqlx::query_as(DUE).bind(tx.now() - TimeDelta::seconds(5)).fetch_all(&mut *tx).await?;
    let heard = user.take_events();
    let lateness = |(subject, due): &(String, DateTime<Utc>)| {
        let times = heard.iter().filter(|sent| sent.at >= *due && sent.text.contains(subject));
        let came =
            times.map(|sent| sent.at).min().with_context(|| format!("{subject} never came"))?;
        Ok((came - *due).to_std()?)
    };
    let late = due.iter().map(lateness).collect::<Result<Vec<_>>>()?;

    let requests = notion.requests();
    let minute_from = |from| {
        requests.iter().filter(|it| (from..from + TimeDelta::minutes(1)).contains(&it.at)).count()
    };
    let busiest = requests.iter().map(|request| minute_from(request.at)).max().unwrap_or_default();
    println!("{ROWS} rows in {:.0?}; progress shown: {progress:?}", took.unwrap_or_default());
    let (all, refused) = (requests.len(), notion.violations().len());
    println!("{all} requests, {busiest} in the busiest minute, {refused} refused");
    for (what, mut times) in [("tasks in Notion after", pushes), ("reminders late by", late)] {
        times.sort();
        let most = times.last().context("nothing was timed")?;
        let (count, median) = (times.len(), times[times.len() / 2]);
        println!("{count} {what} {median:.0?} at the median, {most:.0?} at most");
    }
    Ok(())
}
