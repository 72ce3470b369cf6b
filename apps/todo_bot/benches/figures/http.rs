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
use testkit::openai::OpenAi;
use tokio::time::sleep;

use crate::{
    machine,
    report::{Figure, percentile},
    rig::Rig,
    talk,
    turns::Search,
};

const TOKEN: &str = "a-token-for-the-benchmark";
const TARGET_SIZE: u32 = 10_000;
const BATCH: u32 = 1000;
const UNTIL_IDLE: Duration = Duration::from_secs(5);

/// One dialog grows to each of the sizes in turn. Its statistics and vacuuming are left to Postgres.
pub(crate) async fn measure(shrink: u32, search: Search) -> Result<Vec<Figure>> {
    let (mut rig, model) = (Rig::start().await?, OpenAi::start().await);
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    rig.set("TG_HTTP_ADDR", address.to_string());
    rig.set("TG_API_TOKEN", TOKEN);
    rig.set("TG_API_REQUESTS_PER_MINUTE", "0");
    let (way, sizes) = match search {
        Search::Words => ("http, words", &[TARGET_SIZE, 100_000][..]),
        Search::Embeddings => {
            rig.set("TG_EMBEDDING_BASE_URL", model.base_url());
            rig.set("TG_EMBEDDING_API_KEY", model.key());
            rig.set("TG_EMBEDDING_MODEL", "text-embedding-3-small");
            ("http, embeddings", &[TARGET_SIZE][..])
        }
    };
    rig.disconnect().await?;
    let bot = rig.run_bot().await?;
    let idle = async |when| {
        sleep(UNTIL_IDLE).await;
        let bytes = machine::resident_bytes(bot.pid)?;
        anyhow::Ok(Figure::megabytes(format!("{way}: idle bot {when}"), bytes).at_most(25.0))
    };
    let mut figures = vec![idle("after its start").await?];

    let http = testkit::http_client();
    let base = format!("http://{address}/api/memory");
    let mut dialog = Dialog { http, base, rng: Rng::with_seed(1), stored: 0 };
    for &full_size in sizes {
        let (size, before, mut spent) = (full_size / shrink, dialog.stored, TimeDelta::zero());
        while dialog.stored < size {
            spent += dialog.store(BATCH.min(size - dialog.stored)).await?;
        }
        let rate = f64::from(size - before) / spent.as_seconds_f64();
        figures.push(Figure::count(format!("{way}: stored a second, up to {size}"), rate as usize));
        while dialog.context().await?.pending > 0 {
            sleep(Duration::from_secs(1)).await;
        }

        let mut times = Vec::new();
        for _ in 0..300 / shrink {
            times.push(dialog.context().await?.time);
        }
        let name = |percent| format!("{way}: context, {size} messages, p{percent}");
        figures.push(Figure::millis(name(50), percentile(&mut times, 50)));
        let p95 = Figure::millis(name(95), percentile(&mut times, 95));
        figures.push(if full_size == TARGET_SIZE { p95.at_most(30.0) } else { p95 });
    }
    figures.push(idle("after all that").await?);
    bot.stop().await?;
    Ok(figures)
}

struct Reading {
    time: TimeDelta,
    pending: u64,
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

    async fn context(&mut self) -> Result<Reading> {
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
        Ok(Reading {
            time,
            pending: answer["pending"].as_u64().context("the answer has no count")?,
        })
    }
}

async fn timed(request: reqwest::RequestBuilder) -> Result<(Value, TimeDelta)> {
    let start = Instant::now();
    let answer = request.bearer_auth(TOKEN).send().await?.error_for_status()?.json().await?;
    Ok((answer, TimeDelta::from_std(start.elapsed())?))
}
