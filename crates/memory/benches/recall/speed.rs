//! Time and storage in long chats, made by repeating LoCoMo's turns. Filling them is slow, so a
//! folder that is already full is used as it is.

use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::{DateTime, TimeDelta};

use crate::{
    corpus::{Conversation, Turn},
    quality::PLANNER_LIMIT,
    store::{Chat, Store},
};

const SIZES: [i64; 2] = [10_000, 100_000];
const SITTING: i64 = 20;
const QUESTIONS: usize = 250;

pub(crate) async fn report(store: &Store, conversations: &[Conversation]) -> Result<()> {
    let turns: Vec<&Turn> = conversations.iter().flat_map(|one| &one.turns).collect();
    let questions: Vec<_> = conversations.iter().flat_map(|one| &one.questions).collect();
    let mut chats = Vec::new();
    for size in SIZES {
        let chat = store.chat(size).await?;
        fill(store, &chat, &turns, size).await?;
        chats.push((size, chat));
    }
    store.embed_backlog().await?;
    storage(store).await?;

    for (size, chat) in &chats {
        for &mode in store.modes() {
            let mut times = Vec::new();
            for question in questions.iter().step_by((questions.len() / QUESTIONS).max(1)) {
                let query = store.query(mode, &question.text).await?;
                let start = Instant::now();
                store.search(chat, &query, PLANNER_LIMIT).await?;
                times.push(start.elapsed());
            }
            print(&format!("{size} messages, search, {mode:?}"), times);
        }
        // A turn pays for its one commit anyway, so these are rolled back.
        let mut times = Vec::new();
        for turn in turns.iter().take(QUESTIONS) {
            let mut tx = store.db.begin().await?;
            let start = Instant::now();
            chat.log(&mut tx, turn, store.db.now()).await?;
            times.push(start.elapsed());
        }
        print(&format!("{size} messages, log"), times);
    }
    Ok(())
}

/// Spreads the sittings over the two years that LoCoMo's questions ask about.
async fn fill(store: &Store, chat: &Chat, turns: &[&Turn], size: i64) -> Result<()> {
    let present: i64 = sqlx::query_scalar("SELECT count(*) FROM chat_messages WHERE space_id = $1")
        .bind(chat.audience.space())
        .fetch_one(&mut *store.db.begin().await?)
        .await?;
    let start: DateTime<_> = "2022-01-01T00:00:00Z".parse()?;
    let between_sittings = TimeDelta::days(730).num_seconds() * SITTING / size;
    for sitting in present / SITTING..size / SITTING {
        let mut tx = store.db.begin().await?;
        for n in 0..SITTING {
            let turn = turns[usize::try_from(sitting * SITTING + n)? % turns.len()];
            chat.log(
                &mut tx,
                turn,
                start + TimeDelta::seconds(sitting * between_sittings + 30 * n),
            )
            .await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

async fn storage(store: &Store) -> Result<()> {
    let sizes: Vec<(String, i64)> = sqlx::query_as(
        "SELECT name, pg_total_relation_size(name) / $1
         FROM unnest(ARRAY['chat_messages', 'recall_entries', 'recall_postings', 'recall_vectors', 'recall_codes']) AS name",
    )
    .bind(SIZES.iter().sum::<i64>())
    .fetch_all(&mut *store.db.begin().await?)
    .await?;
    for (table, bytes) in sizes {
        println!("{table:40} {bytes:5} bytes a message, indexes included");
    }
    Ok(())
}

fn print(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times.get(times.len() * percent / 100).copied().unwrap_or_default();
    println!("{name:40} p50 {:8.1?}  p95 {:8.1?}  of {}", at(50), at(95), times.len());
}
