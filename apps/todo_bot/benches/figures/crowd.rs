//! Many chats at once: command turns a second, and whether memory stays flat.

use std::time::Instant;

use anyhow::{Result, ensure};
use testkit::{
    eventually,
    openai::{Kind, OpenAi, Reply},
    telegram::User,
};
use tokio::{task::JoinSet, time::sleep};

use crate::{
    calendar, machine,
    report::Figure,
    rig::{Bot, Rig},
    turns::{self, UNTIL_IDLE},
};

/// Each chat sends these in a circle, and the next only when it has its answer.
const COMMANDS: [(&str, &str); 4] = [
    ("/addtask water the plants", "added"),
    ("/list", "water the plants"),
    ("/reminders", "No reminders"),
    ("/done water the plants", "water the plants"),
];
pub(crate) const CIRCLE: usize = COMMANDS.len();
const TIMED_TURNS_IN_CHAT: usize = 3 * CIRCLE;

/// For each chat and each of `$1`: ten messages, five past turns and a finished task.
const HISTORY: &str = "
    WITH past AS (SELECT space_id, n, now() - n * interval '1 minute' AS at FROM generate_series(1, $1 * 10) n, chats),
    messages AS (INSERT INTO chat_messages (space_id, role, text, tg_message_id, created_at, searchable)
                 SELECT space_id, 'user', '/addtask ' || md5(n::text), -n, at, false FROM past),
    asked AS (INSERT INTO inbox (space_id, transport, bot_id, update_id, received_at)
              SELECT space_id, 'telegram', space_id, n, at FROM past WHERE n % 2 = 0),
    answered AS (INSERT INTO outbox (space_id, transport, urgent, not_before, about, buttons, message_id, queued_at)
                 SELECT space_id, 'telegram', false, at, '{talk}', '{}', -n, at FROM past WHERE n % 2 = 0),
    traced AS (INSERT INTO turn_traces (space_id, at, outcome, ms, steps) SELECT space_id, at, 'done', 1, '[]' FROM past WHERE n % 2 = 0)
    INSERT INTO items (space_id, number, kind, title, stage, tags, details, secret, noticed_until, updated_at)
    SELECT space_id, -n, 'task', md5(n::text), 'done', '{}', '{}', false, at, at FROM past WHERE n % 10 = 0";

pub(crate) async fn throughput(chats: u32) -> Result<Vec<Figure>> {
    let (mut rates, mut rows) = (Vec::new(), Vec::new());
    for scale in [10, 100] {
        let mut rig = Rig::start().await?;
        let (people, bot) = start(&mut rig, chats, scale).await?;
        talk(&people, CIRCLE).await?;
        sleep(2 * UNTIL_IDLE).await;
        let (read_before, start) = (rig.rows_read().await?, Instant::now());
        talk(&people, TIMED_TURNS_IN_CHAT).await?;
        let turns = people.len() * TIMED_TURNS_IN_CHAT;
        rates.push(turns as f64 / start.elapsed().as_secs_f64());
        finish(&rig, bot).await?;
        rows.push(usize::try_from(rig.rows_read().await? - read_before)? / turns);
    }
    Ok(vec![
        Figure::count(
            format!("command turns a second, {chats} chats of 100 messages"),
            rates[0] as usize,
        ),
        Figure::count("  rows that Postgres reads for each", rows[0]),
        Figure::count("  with 1000 messages each, and all else tenfold", rates[1] as usize),
        Figure::count("  rows that Postgres reads for each", rows[1]),
        Figure::ratio("  slower by", rates[0] / rates[1]).at_most(1.5),
    ])
}

/// Commands from twenty chats at a time, and with each round one turn of the planner. In every
/// fifth round a chat gets the month's picture, and in every twenty-fifth it subscribes to a feed.
pub(crate) async fn endurance(chats: u32, turns: usize) -> Result<Vec<Figure>> {
    let (mut rig, model) = (Rig::start().await?, OpenAi::start().await);
    turns::connect_model(&mut rig, &model);
    model.respond(Kind::Planner, |_| Reply::text("I see."));
    model.respond(Kind::Plain, |_| Reply::text("They talked."));
    model.respond(Kind::Structured, |_| turns::nothing_noticed());
    rig.set("TG_PRIVATE_CALENDARS", "on");
    let feeds = calendar::serve_feeds().await?;
    let (people, bot) = start(&mut rig, chats, 0).await?;
    let (mut sizes, mut done, mut rng) = (Vec::new(), 0, fastrand::Rng::with_seed(1));
    let mut groups = people.chunks(20).cycle().zip(0..);
    for mark in [turns / 10, turns / 2, turns] {
        while let Some((group, round)) = groups.next().filter(|_| done < mark) {
            talk(group, CIRCLE).await?;
            turns::take_turn(&group[0], &crate::talk::question(&mut rng), "I see.").await?;
            done += group.len() * CIRCLE + 1;
            let someone = &group[rng.usize(..group.len())];
            if round % 25 == 0 {
                calendar::subscribe(someone, &feeds, round).await?;
            }
            if round % 5 == 0 {
                turns::take_turn(someone, "/month", "20").await?;
            }
        }
        sleep(UNTIL_IDLE).await;
        sizes.push((done, machine::resident_bytes(bot.pid)?));
    }
    finish(&rig, bot).await?;
    let size = |&(done, bytes)| {
        Figure::megabytes(format!("idle bot after {done} turns"), bytes).at_most(25.0)
    };
    let growth =
        Figure::ratio("  the last against the first", sizes[2].1 as f64 / sizes[0].1 as f64);
    Ok(sizes.iter().map(size).chain([growth.at_most(1.05)]).collect())
}

/// Turns off all that would send or work by the clock.
pub(crate) fn hush(rig: &mut Rig) {
    rig.set("TG_FLOOD_LIMITS", "off");
    rig.set("TG_DAILY_BACKUP", "off");
    // Or a digest could fall into the run.
    rig.set_zone_far_from_notices();
}

async fn start(rig: &mut Rig, chats: u32, scale: i32) -> Result<(Vec<User>, Bot)> {
    hush(rig);
    let people = rig.admit(chats).await?.into_iter().map(|person| person.user).collect();
    sqlx::query(HISTORY).bind(scale).execute(&mut *rig.db.autocommit().await?).await?;
    rig.age().await?;
    let bot = rig.run_bot().await?;
    eventually("the first jobs to end", async || rig.is_idle().await.ok().filter(|idle| *idle))
        .await;
    Ok((people, bot))
}

pub(crate) async fn talk(people: &[User], turns: usize) -> Result<()> {
    let mut chats = JoinSet::new();
    for user in people {
        let user = user.clone();
        chats.spawn(async move {
            for (command, expected) in COMMANDS.into_iter().cycle().take(turns) {
                user.say(command);
                let reply = user.next_event().await.text;
                ensure!(reply.contains(expected), "{command:?} was answered with {reply:?}");
            }
            Ok(())
        });
    }
    chats.join_all().await.into_iter().collect()
}

async fn finish(rig: &Rig, bot: Bot) -> Result<()> {
    bot.stop().await?;
    ensure!(rig.telegram.unread().is_empty(), "the bot sent more than its replies");
    Ok(())
}
