//! Storing batches and reading contexts over the HTTP API.

use std::{
    net::TcpListener,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use chrono::{TimeDelta, Utc};
use fastrand::Rng;
use reqwest::{Client, Url};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    machine,
    report::{Figure, percentile},
    rig::Rig,
    talk,
};

const TOKEN: &str = "a-token-for-the-benchmark";
const BATCH: u32 = 1000;
const UNTIL_IDLE: Duration = Duration::from_secs(5);

/// One dialog grows to each of the sizes in turn. Its statistics and vacuuming are left to Postgres.
pub(crate) async fn measure(shrink: u32) -> Result<Vec<Figure>> {
    let mut rig = Rig::start().await?;
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    rig.set("TG_HTTP_ADDR", address.to_string());
    rig.set("TG_API_TOKEN", TOKEN);
    rig.set("TG_API_REQUESTS_PER_MINUTE", "0");
    rig.disconnect().await?;
    let bot = rig.run_bot().await?;
    sleep(UNTIL_IDLE).await;
    let mut figures = vec![
        Figure::megabytes("http: idle bot after its start", machine::resident_bytes(bot.pid)?)
            .at_most(25.0),
    ];

    let http = Client::builder().no_proxy().tls_certs_only([]).build()?;
    let mut dialog = Dialog {
        http,
        base: format!("http://{address}/api/memory"),
        rng: Rng::with_seed(1),
        stored: 0,
    };
    for (size, target) in [(10_000 / shrink, Some(30.0)), (100_000 / shrink, None)] {
        let (before, mut spent) = (dialog.stored, TimeDelta::zero());
        while dialog.stored < size {
            spent += dialog.store(BATCH.min(size - dialog.stored)).await?;
        }
        let rate = f64::from(size - before) / spent.as_seconds_f64();
        figures.push(Figure::count(
            format!("http: messages stored a second, up to {size}"),
            rate as usize,
        ));

        let mut times = Vec::new();
        for _ in 0..300 / shrink {
            times.push(dialog.context().await?);
        }
        let name = |percent| format!("http: context, {size} messages, p{percent}");
        let p95 = Figure::millis(name(95), percentile(&mut times, 95));
        figures.push(Figure::millis(name(50), percentile(&mut times, 50)));
        figures.push(target.into_iter().fold(p95, Figure::at_most));
    }
    sleep(UNTIL_IDLE).await;
    figures.push(
        Figure::megabytes("http: idle bot after all that", machine::resident_bytes(bot.pid)?)
            .at_most(25.0),
    );
    bot.stop().await?;
    Ok(figures)
}

struct Dialog {
    http: Client,
    base: String,
    rng: Rng,
    stored: u32,
}

impl Dialog {
    async fn store(&mut self, count: u32) -> Result<TimeDelta> {
        let start = Utc::now() - TimeDelta::days(25);
        let message = |number: u32| {
            let (role, content) = match number % 2 {
                0 => ("user", talk::question(&mut self.rng)),
                _ => ("assistant", talk::answer(&mut self.rng)),
            };
            let created_at = start + TimeDelta::seconds(20 * i64::from(number));
            json!({"role": role, "content": content, "id": format!("m{number}"), "created_at": created_at})
        };
        let messages: Vec<_> = (self.stored..self.stored + count).map(message).collect();
        let batch = json!({"user_id": "u", "assistant_id": "a", "messages": messages});
        let (answer, time) =
            timed(self.http.post(format!("{}/messages", self.base)).json(&batch)).await?;
        ensure!(answer == json!({"status": "success"}), "a batch was not stored: {answer}");
        self.stored += count;
        Ok(time)
    }

    async fn context(&mut self) -> Result<TimeDelta> {
        let query = talk::question(&mut self.rng);
        let parameters = [("user_id", "u"), ("assistant_id", "a"), ("query", &query)];
        let url = Url::parse_with_params(&format!("{}/context", self.base), parameters)?;
        let (answer, time) = timed(self.http.get(url)).await?;
        let messages = answer["messages"].as_array().context("the answer has no messages")?;
        ensure!(
            messages.iter().any(|one| one["score"].is_number()),
            "nothing was recalled for {query}"
        );
        let newest = format!("m{}", self.stored - 1);
        ensure!(
            messages.last().is_some_and(|last| last["id"] == newest),
            "the newest message is missing"
        );
        Ok(time)
    }
}

async fn timed(request: reqwest::RequestBuilder) -> Result<(Value, TimeDelta)> {
    let start = Instant::now();
    let answer = request.bearer_auth(TOKEN).send().await?.error_for_status()?.json().await?;
    Ok((answer, TimeDelta::from_std(start.elapsed())?))
}
