//! A command's turn beside the least that any bot with a durable inbox and outbox must do.

use std::{path::Path, process::Stdio};

use anyhow::{Context, Result};
use chrono::TimeDelta;
use db::Server;
use serde_json::{Value, json};
use testkit::telegram::{Telegram, User};
use tokio::process::{Child, Command};

use crate::{
    report::{Figure, percentile},
    rig::Rig,
    turns::{self, SUBJECT, take_turn},
};

/// The bare loop in a process of its own, and someone who writes to it.
pub(crate) struct Floor {
    user: User,
    _process: Child,
    _telegram: Telegram,
}

impl Floor {
    pub(crate) async fn start(rig: &Rig) -> Result<Self> {
        let telegram = Telegram::start(testkit::system_time()).await;
        let process = Command::new(std::env::current_exe()?)
            .arg("--floor")
            .arg(rig.data_dir())
            .arg(format!("{}/bot{}", telegram.url(), telegram.token()))
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let user = telegram.user(1, "Anna", "en");
        take_turn(&user, "/start", "/start").await?;
        Ok(Self { user, _process: process, _telegram: telegram })
    }

    pub(crate) async fn take_turn(&self) -> Result<TimeDelta> {
        take_turn(&self.user, "/reminders", "/reminders").await
    }
}

/// The two are asked in turns, on one Postgres, each in a process of its own.
pub(crate) async fn measure(history: u32, count: u32) -> Result<Vec<Figure>> {
    let mut rig = Rig::start().await?;
    rig.set("TG_FLOOD_LIMITS", "off");
    let person = rig.admit(1).await?.pop().context("nobody was admitted")?;
    turns::fill_chat(&rig, &person, history, &mut fastrand::Rng::with_seed(1)).await?;
    rig.age().await?;
    let bot = rig.run_bot().await?;

    let floor = Floor::start(&rig).await?;

    let mut times = [const { Vec::new() }; 3];
    for number in 0..count {
        times[0].push(floor.take_turn().await?);
        times[1].push(take_turn(&person.user, "/reminders", SUBJECT).await?);
        times[2].push(take_turn(&person.user, &format!("/idea plot {number}"), "plot").await?);
    }
    bot.stop().await?;
    let [floor, reading, writing] = times.map(|mut times| percentile(&mut times, 50));
    let times_floor = |turn: TimeDelta| turn.as_seconds_f64() / floor.as_seconds_f64();
    Ok(vec![
        Figure::millis("floor: poll, commit, commit, send, p50", floor),
        Figure::millis("command turn that reads (/reminders), p50", reading),
        Figure::ratio("  against the floor", times_floor(reading)).at_most(3.0),
        Figure::millis("command turn that writes (/idea), p50", writing),
        Figure::ratio("  against the floor", times_floor(writing)).at_most(3.0),
    ])
}

/// The floor: echoes each message, with one statement for each of its two commits.
pub(crate) async fn run_bare_loop(data_dir: &Path, bot_url: &str) -> Result<()> {
    let server = Server::open(None, data_dir).await?;
    let mut connection = server.pool(1).await?.acquire().await?;
    sqlx::query(
        "CREATE TABLE public.floor (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, text text)",
    )
    .execute(&mut *connection)
    .await?;
    let http = testkit::http_client();
    let call = async |method: &str, request: Value| {
        http.post(format!("{bot_url}/{method}")).json(&request).send().await?.json::<Value>().await
    };
    let mut offset = 0;
    loop {
        let batch = call("getUpdates", json!({"offset": offset, "timeout": 50})).await?;
        for update in batch["result"].as_array().context("the poll failed")? {
            let Value::String(text) = &update["message"]["text"] else { continue };
            for _ in ["inbox", "outbox"] {
                let insert = sqlx::query("INSERT INTO public.floor (text) VALUES ($1)");
                insert.bind(text).execute(&mut *connection).await?;
            }
            call("sendMessage", json!({"chat_id": update["message"]["chat"]["id"], "text": text}))
                .await?;
            offset = update["update_id"].as_i64().context("an update has no id")? + 1;
        }
    }
}
