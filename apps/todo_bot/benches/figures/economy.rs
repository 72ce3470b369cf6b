//! What the bot spends when little is asked of it: model calls, idle queries, and the time to start.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use serde_json::Value;
use testkit::{
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
};
use tokio::time::sleep;

use crate::{
    report::{Figure, percentile},
    rig::Rig,
    talk,
    turns::{self, take_turn},
};

const BY_RULES: [&str; 10] = [
    "remind me tomorrow at 9am to call the bank",
    "no, at 10am",
    "напомни в пятницу в 18:00 забрать заказ",
    "add task renew the passport",
    "/today",
    "buy milk and bread",
    "remember that Masha is allergic to nuts",
    "schedule dentist on Monday at 10am",
    "/search nuts",
    "что ты обо мне помнишь",
];
const UNTIL_IDLE: Duration = Duration::from_secs(10);

pub(crate) async fn model_calls() -> Result<Vec<Figure>> {
    let (mut rig, model) = (Rig::start().await?, OpenAi::start().await);
    turns::connect_model(&mut rig, &model);
    // These two never delay a reply, but could fall between a message and its reply.
    rig.set("TG_CHAT_SUMMARY_ENABLED", "off");
    rig.set("TG_PREF_EXTRACTOR_ENABLED", "off");
    model.respond(Kind::Planner, |_| Reply::text("I see."));
    rig.set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
    let person = rig.admit(1).await?.pop().context("nobody was admitted")?;
    let bot = rig.run_bot().await?;
    let calls = || -> usize {
        [Kind::Planner, Kind::Plain, Kind::Structured]
            .map(|kind| model.requests(kind).len())
            .iter()
            .sum()
    };
    // The index asks for several texts at a time, in the background; a turn, for the one it searches by.
    let embedded = |text: &str| {
        let is_query = |request: &&Value| {
            request["input"].as_array().is_some_and(|all| all.len() == 1 && all[0] == text)
        };
        model.requests(Kind::Embedding).iter().filter(is_query).count()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut most, mut most_embedded) = ([0; 2], 0);
    let kinds =
        [(BY_RULES.map(str::to_owned), ""), (BY_RULES.map(|_| talk::question(&mut rng)), "I see.")];
    for (most, (texts, expected)) in most.iter_mut().zip(kinds) {
        for text in texts {
            let before = (calls(), embedded(&text));
            take_turn(&person.user, &text, expected).await?;
            *most = (calls() - before.0).max(*most);
            most_embedded = (embedded(&text) - before.1).max(most_embedded);
        }
    }
    bot.stop().await?;
    Ok(vec![
        Figure::count("chat model's calls before the reply, rules (most of 10)", most[0])
            .at_most(0.0),
        Figure::count("  plain talk (most of 10)", most[1]).at_most(1.0),
        Figure::count("  and calls to an embedding model, if one is set", most_embedded),
    ])
}

/// From the start of the process, with Postgres stopped and a message waiting.
pub(crate) async fn warm_start(history: u32) -> Result<Vec<Figure>> {
    const STARTS: usize = 9;
    let (mut rig, model) = (Rig::start().await?, OpenAi::start().await);
    let notion = Notion::start(testkit::system_time()).await;
    turns::connect(&mut rig, &model, &notion);
    let person = rig.admit(1).await?.pop().context("nobody was admitted")?;
    turns::fill_chat(&rig, &person, history, &mut fastrand::Rng::with_seed(1)).await?;
    rig.leave_postgres().await;
    let mut times = Vec::new();
    for _ in 0..STARTS {
        ensure!(!rig.postgres_file("data/postmaster.pid").exists(), "Postgres is still running");
        person.user.say("/reminders");
        let start = Utc::now();
        let bot = rig.run_bot().await?;
        let reply = person.user.next_event().await;
        ensure!(reply.text.contains(turns::SUBJECT), "the reply was {:?}", reply.text);
        times.push(reply.at - start);
        bot.stop().await?;
    }
    let name = format!("warm start to first reply, slowest of {STARTS}");
    Ok(vec![Figure::millis(name, percentile(&mut times, 100)).at_most(1000.0)])
}

/// Counted in Postgres's own log.
pub(crate) async fn idle_queries(period: Duration) -> Result<Vec<Figure>> {
    let (plain, connected) = tokio::try_join!(statements(period, false), statements(period, true))?;
    Ok(vec![
        Figure::rate("idle queries a second", plain).at_most(1.0),
        Figure::rate("  with a model, and six Notion databases polled", connected).at_most(1.0),
    ])
}

async fn statements(period: Duration, is_connected: bool) -> Result<f64> {
    let (mut rig, model) = (Rig::start().await?, OpenAi::start().await);
    let notion = Notion::start(testkit::system_time()).await;
    if is_connected {
        turns::connect(&mut rig, &model, &notion);
    }
    rig.admit(2).await?;
    for statement in ["ALTER SYSTEM SET log_statement = 'all'", "SELECT pg_reload_conf()"] {
        sqlx::raw_sql(statement).execute(&mut *rig.db.autocommit().await?).await?;
    }
    rig.disconnect().await?;
    let bot = rig.run_bot().await?;
    let logged = || {
        let log = std::fs::read_to_string(rig.postgres_file("server.log"))?;
        anyhow::Ok(log.matches("LOG:  statement: ").count() + log.matches("LOG:  execute ").count())
    };
    sleep(UNTIL_IDLE).await;
    let before = logged()?;
    sleep(period).await;
    let count = logged()?.checked_sub(before).filter(|_| before > 0).context("the log was cut")?;
    bot.stop().await?;
    Ok(count as f64 / period.as_secs_f64())
}
