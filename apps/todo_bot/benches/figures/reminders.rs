//! When reminders arrive: one by one, all at once, and after their worker is killed.

use agenda::reminders::{self, NewReminder};
use anyhow::{Result, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use db::Tx;
use fastrand::Rng;
use sanitize::Clean;
use serde_json::json;
use testkit::{eventually, telegram::Fault};
use when::Schedule;

use crate::{
    report::{Figure, percentile},
    rig::{Bot, Person, Rig},
};

const PENDING_IN_CHAT: u32 = 100;
/// One reminder falls due at a random instant in each such period: under the bot's 20 a second.
const PERIOD: TimeDelta = TimeDelta::milliseconds(60);
/// Time enough to store the reminders that are to be timed.
const LEAD: TimeDelta = TimeDelta::seconds(3);

/// A reminder that is to be timed.
struct Expected<'a> {
    person: &'a Person,
    due_at: DateTime<Utc>,
}

pub(crate) async fn lateness(pending: u32, samples: u32) -> Result<Vec<Figure>> {
    let rig = Rig::start().await?;
    rig.telegram.enforce_flood_limits();
    let mut people = rig.admit(pending / PENDING_IN_CHAT).await?;
    add_pending(&rig, &people, pending).await?;
    rig.age().await?;
    let bot = rig.run_bot().await?;

    let mut rng = Rng::with_seed(1);
    rng.shuffle(&mut people);
    let offsets =
        (0..i32::try_from(samples)?).map(|n| PERIOD * n + PERIOD * rng.i32(0..1000) / 1000);
    let expected = schedule(&rig, people.iter().zip(offsets)).await?;
    let mut delays = await_all(&expected).await?;
    ensure!(duplicates(&rig, bot).await? == 0, "a reminder came twice");
    ensure!(rig.telegram.flood_refusals() == 0, "the flood limits were reached");
    let name = format!("reminder lateness, {pending} pending");
    Ok(vec![
        Figure::millis(format!("{name}, p50"), percentile(&mut delays, 50)),
        Figure::millis(format!("{name}, p99"), percentile(&mut delays, 99)).at_most(100.0),
    ])
}

pub(crate) async fn burst(chats: u32) -> Result<Vec<Figure>> {
    let rig = Rig::start().await?;
    rig.telegram.enforce_flood_limits();
    let people = rig.admit(chats).await?;
    rig.age().await?;
    let bot = rig.run_bot().await?;

    let expected = schedule(&rig, people.iter().map(|person| (person, TimeDelta::zero()))).await?;
    let mut delays = await_all(&expected).await?;
    let repeats = duplicates(&rig, bot).await?;
    ensure!(repeats == 0, "{repeats} reminders came twice");
    let name = format!("{} reminders due at once", delays.len());
    Ok(vec![
        Figure::seconds(format!("{name}, all delivered in"), percentile(&mut delays, 100)),
        Figure::count(format!("{name}, flood refusals"), rig.telegram.flood_refusals())
            .at_most(0.0),
        Figure::count(format!("{name}, duplicates"), repeats).at_most(0.0),
    ])
}

pub(crate) async fn takeover() -> Result<Vec<Figure>> {
    let rig = Rig::start().await?;
    let people = rig.admit(1).await?;
    let doomed = rig.run_bot().await?;
    rig.telegram.fail("sendMessage", Fault::Hang);
    let expected = schedule(&rig, people.iter().map(|person| (person, TimeDelta::zero()))).await?;
    let sends = || rig.telegram.requests("sendMessage").len();
    eventually("the send to hang", async || (sends() == 1).then_some(())).await;

    // Started only now, so that there is no doubt which of the two holds the reminder.
    // Both poll until the kill, which may draw a warning.
    let heir = rig.run_bot().await?;
    ensure!(rig.telegram.unread().is_empty(), "the reminder came before the kill");
    let killed_at = Utc::now();
    doomed.kill().await?;
    let arrived_at = expected[0].due_at + await_all(&expected).await?[0];
    ensure!(duplicates(&rig, heir).await? == 0 && sends() == 2, "the reminder came twice");
    let delay = arrived_at - killed_at;
    Ok(vec![Figure::seconds("from kill -9 to delivery by another worker", delay).at_most(15.0)])
}

pub(crate) async fn add(tx: &mut Tx, to: &Person, subject: &str, at: DateTime<Utc>) -> Result<()> {
    let reminder = NewReminder {
        subject: Clean::new(subject),
        schedules: vec![Schedule::Once(at)],
        nag: false,
        origin: json!({}),
        errand: None,
        asked_at: tx.now(),
    };
    reminders::add(tx, &to.audience, reminder).await?;
    Ok(())
}

/// Each chat's first reminder sets its alarm, and later ones are copied from it in bulk.
async fn add_pending(rig: &Rig, people: &[Person], total: u32) -> Result<()> {
    let mut tx = rig.db.begin().await?;
    let tomorrow = tx.now() + TimeDelta::days(1);
    for (minutes, person) in (0..).zip(people) {
        add(&mut tx, person, "pay for the music school", tomorrow + TimeDelta::minutes(minutes))
            .await?;
    }
    let copied = sqlx::query(
        "INSERT INTO reminders (space_id, subject, schedules, next_at, nag, origin, updated_at)
         SELECT space_id, subject, jsonb_build_array(jsonb_build_object('once', at)), at, nag, origin, updated_at
         FROM generate_series(1, $1 - 1) AS copy, reminders, LATERAL (SELECT next_at + copy * interval '3 days') later (at)",
    )
    .bind(i64::from(PENDING_IN_CHAT))
    .execute(&mut *tx)
    .await?;
    let stored = copied.rows_affected() + u64::try_from(people.len())?;
    ensure!(stored == u64::from(total), "{stored} reminders are pending, not {total}");
    Ok(tx.commit().await?)
}

/// Gives each person a reminder, due so long after a common start.
async fn schedule<'a>(
    rig: &Rig,
    plan: impl Iterator<Item = (&'a Person, TimeDelta)>,
) -> Result<Vec<Expected<'a>>> {
    let mut tx = rig.db.begin().await?;
    let start = tx.now() + LEAD;
    let expected: Vec<_> =
        plan.map(|(person, offset)| Expected { person, due_at: start + offset }).collect();
    for Expected { person, due_at } in &expected {
        add(&mut tx, person, &subject(person), *due_at).await?;
    }
    tx.commit().await?;
    ensure!(Utc::now() < start, "the reminders were due before they were stored");
    Ok(expected)
}

fn subject(person: &Person) -> String {
    format!("water the plants in room {}", person.user.id())
}

/// How late each reminder came.
async fn await_all(expected: &[Expected<'_>]) -> Result<Vec<TimeDelta>> {
    let mut delays = Vec::new();
    for Expected { person, due_at } in expected {
        let sent = person.user.next_event().await;
        let subject = subject(person);
        ensure!(sent.text.contains(&subject), "{:?} came in place of {subject:?}", sent.text);
        ensure!(sent.at >= *due_at, "a reminder came early");
        delays.push(sent.at - *due_at);
    }
    Ok(delays)
}

/// Stops the bot, and counts the messages beyond those expected, sent or still to be sent.
async fn duplicates(rig: &Rig, bot: Bot) -> Result<usize> {
    bot.stop().await?;
    let unsent: i64 = sqlx::query_scalar("SELECT count(*) FROM outbox WHERE part IS NOT NULL")
        .fetch_one(&mut *rig.db.begin().await?)
        .await?;
    Ok(rig.telegram.unread().len() + usize::try_from(unsent)?)
}
