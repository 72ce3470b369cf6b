//! How long a turn takes in a long chat, and how much memory the idle bot holds.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::{TimeDelta, Utc};
use db::queue::Workers;
use fastrand::Rng;
use memory::{
    messages::{self, NewMessage, Role},
    preferences::ChatSettings,
    recall::Recall,
};
use sanitize::Clean;
use testkit::{
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
    telegram::User,
};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{
    machine, reminders,
    report::{Figure, percentile},
    rig::{Person, Rig},
    talk,
};

/// Lets the bot finish with one turn, as it would while a person reads the reply.
const BETWEEN_TURNS: Duration = Duration::from_millis(15);
pub(crate) const UNTIL_IDLE: Duration = Duration::from_secs(5);
pub(crate) const SUBJECT: &str = "renew the passport";
pub(crate) const SUMMARY: &str =
    "Context: a kitchen to mend.\nDecisions: the train.\nUnfinished: the boiler.\nFacts: none.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    Words,
    Embeddings,
}

pub(crate) async fn measure(history: u32, turns: u32, search: Search) -> Result<Vec<Figure>> {
    let mut rig = Rig::start().await?;
    let (model, notion) = (OpenAi::start().await, Notion::start(testkit::system_time()).await);
    connect(&mut rig, &model, &notion);
    if search == Search::Embeddings {
        rig.set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
    }
    model.respond(Kind::Plain, |_| Reply::text(SUMMARY));
    model.respond(Kind::Structured, |_| nothing_noticed());
    let person = rig.admit(1).await?.pop().context("nobody was admitted")?;
    let mut rng = Rng::with_seed(1);
    fill_chat(&rig, &person, history, &mut rng).await?;
    embed_history(&rig).await?;
    rig.age().await?;
    let postgres = rig.disconnect().await?;

    let bot = rig.run_bot().await?;
    sleep(UNTIL_IDLE).await;
    ensure!(notion.reads() > 0, "the bot never read Notion");
    let fresh = machine::resident_bytes(bot.pid)?;

    let embedded_before = model.requests(Kind::Embedding).len();
    let mut planned = Vec::new();
    let worked =
        || anyhow::Ok([machine::processor_time(bot.pid)?, machine::processor_time(postgres)?]);
    let before = worked()?;
    for turn in 0..turns {
        let answer = format!("{} #{turn}", talk::answer(&mut rng));
        model.script(Kind::Planner, Reply::text(&answer));
        planned.push(take_turn(&person.user, &talk::question(&mut rng), &answer).await?);
    }
    let (after, count) = (worked()?, i32::try_from(turns)?);
    let [in_bot, in_postgres] = [0, 1].map(|n| (after[n] - before[n]) / count);
    for _ in 0..turns {
        take_turn(&person.user, "/reminders", SUBJECT).await?;
    }
    sleep(UNTIL_IDLE).await;
    let (used, server) = (machine::resident_bytes(bot.pid)?, machine::family_bytes(postgres)?);
    let anonymous = machine::anonymous_bytes(bot.pid)?;
    bot.stop().await?;

    check_prompts(&model, planned.len(), rig.settings()?.memory.last_n)?;
    ensure!(rig.telegram.unread().is_empty(), "the bot sent more than its replies");
    let embedded = model.requests(Kind::Embedding).len() - embedded_before;
    ensure!(search == Search::Words || embedded >= planned.len(), "some turns went by words alone");
    let way = if search == Search::Words { "words" } else { "embeddings" };
    let planner = format!("{way}: planner turn, {history} messages");
    Ok(vec![
        Figure::millis(format!("{planner}, p50"), percentile(&mut planned, 50)),
        Figure::millis(format!("{planner}, p99"), percentile(&mut planned, 99)).at_most(80.0),
        Figure::millis(format!("{way}: its processor time in the bot"), in_bot),
        Figure::millis(format!("{way}: its processor time in Postgres"), in_postgres),
        Figure::megabytes(format!("{way}: idle bot after its start"), fresh).at_most(25.0),
        Figure::megabytes(format!("{way}: idle bot after the turns"), used).at_most(25.0),
        Figure::megabytes(format!("{way}: of which heap, stacks and data"), anonymous),
        Figure::megabytes(format!("{way}: Postgres after the turns"), server),
    ])
}

pub(crate) fn nothing_noticed() -> Reply {
    Reply::json(serde_json::json!({"preferences": [], "facts": []}))
}

pub(crate) fn connect_model(rig: &mut Rig, model: &OpenAi) {
    rig.set("TG_FLOOD_LIMITS", "off");
    rig.set_zone_far_from_notices();
    rig.set("OPENAI_BASE_URL", model.base_url());
    rig.set("OPENAI_API_KEY", model.key());
}

pub(crate) fn connect(rig: &mut Rig, model: &OpenAi, notion: &Notion) {
    connect_model(rig, model);
    rig.set("NOTION_BASE_URL", notion.url());
    rig.set("NOTION_TOKEN", notion.token());
    for (setting, database) in [
        ("NOTION_PREFERENCES_DB_ID", notion.add_preferences_database()),
        ("NOTION_PREFERENCE_PROFILES_DB_ID", notion.add_profiles_database()),
        ("NOTION_TASKS_DB_ID", notion.add_tasks_database()),
        ("NOTION_IDEAS_DB_ID", notion.add_ideas_database()),
        ("NOTION_SOCIAL_DB_ID", notion.add_social_database()),
        ("NOTION_JOURNAL_DB_ID", notion.add_journal_database()),
    ] {
        rig.set(setting, database.id());
    }
}

/// A message a minute up to now, all in the summary, and one reminder for `/reminders` to list.
pub(crate) async fn fill_chat(
    rig: &Rig,
    person: &Person,
    history: u32,
    rng: &mut Rng,
) -> Result<()> {
    let mut tx = rig.db.begin().await?;
    let (now, audience) = (tx.now(), &person.audience);
    let prefs = ChatSettings::of(&mut tx, audience, &rig.settings()?).await?;
    for age in (0..history).rev() {
        let (role, text) = match age % 2 {
            0 => (Role::Assistant, talk::answer(rng)),
            _ => (Role::User, talk::question(rng)),
        };
        let message = NewMessage {
            role,
            text: &Clean::new(text),
            forwarded: false,
            tg_message_id: None,
            sent_at: now - TimeDelta::minutes(age.into()),
            searchable: true,
            speaker: None,
        };
        let logged = messages::log(&mut tx, audience, &prefs, message).await?;
        ensure!(logged.is_some(), "the chat's memory is off");
    }
    sqlx::query(
        "UPDATE chat_summaries SET summary = $1, waiting_since = NULL, last_message_id = (SELECT max(id) FROM chat_messages)",
    )
    .bind(SUMMARY)
    .execute(&mut *tx)
    .await?;
    reminders::add(&mut tx, person, SUBJECT, now + TimeDelta::days(30)).await?;
    Ok(tx.commit().await?)
}

/// Does nothing without an embedding model.
async fn embed_history(rig: &Rig) -> Result<()> {
    let recall = Recall::new(rig.db.clone(), rig.settings()?.into())?;
    let mut tx = rig.db.begin().await?;
    recall.schedule(&mut tx).await?;
    tx.commit().await?;
    let mut workers = Workers::new(rig.db.clone());
    recall.serve(&mut workers);
    Ok(workers.drain(&CancellationToken::new()).await?)
}

pub(crate) async fn take_turn(user: &User, text: &str, expected: &str) -> Result<TimeDelta> {
    sleep(BETWEEN_TURNS).await;
    let sent_at = Utc::now();
    user.say(text);
    let reply = user.next_event().await;
    ensure!(reply.text.contains(expected), "{text:?} was answered with {:?}", reply.text);
    Ok(reply.at - sent_at)
}

fn check_prompts(model: &OpenAi, turns: usize, recent: usize) -> Result<()> {
    let prompts = model.requests(Kind::Planner);
    ensure!(prompts.len() == turns, "{} model calls for {turns} turns", prompts.len());
    ensure!(model.unscripted() == 0, "the bot asked the model for something else");
    for prompt in prompts {
        let text = prompt["messages"].to_string();
        let (text, _) = text.rsplit_once("<recalled>").context("a prompt recalled nothing")?;
        let lines = text.matches("] user: ").count() + text.matches("] assistant: ").count();
        // The token budget may leave out the oldest of them.
        ensure!(2 * lines >= recent, "a prompt held {lines} of the last {recent} messages");
    }
    Ok(())
}
