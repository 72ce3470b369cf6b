//! What the sync has to tell a chat. The assistant words it.

use chrono::TimeDelta;
use db::{Result, Tx, queue::Job};
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Problem;

/// A chat hears of this many rows in one `WINDOW`, and then once that there are more.
const MAX_ROWS: i32 = 5;
const WINDOW: TimeDelta = TimeDelta::minutes(10);
const MAX_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub space: SpaceId,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// An edit in Notion overrode a change made in the chat. No `value` means that it was removed there.
    NotionWon { what: Clean, value: Option<Clean> },
    /// A value typed in Notion can't be used, and the last good one, if any, stays in force.
    Unusable { what: Clean, value: Clean, problem: Problem },
    /// More rows have the news above than the chat is told of one by one.
    MoreRows,
    /// The answer to `/sync`: how many records changed here, and how many pages there.
    PassFinished { pulled: usize, pushed: usize },
    /// The other answer to `/sync`.
    PassFailed { cause: Clean },
    /// For owners: sync waits until they mend the token, the sharing or a setting.
    Blocked { cause: Clean },
    /// The chat may be due the question of [`crate::take_question`].
    AskConsent,
}

impl Job for Notice {
    const KIND: &'static str = "notion_notice";

    /// The same news is queued once, and other news never replaces it.
    fn key(&self) -> String {
        format!("{}:{}", self.space, hex::encode(&Sha256::digest(format!("{:?}", self.event))[..8]))
    }
}

/// For an owner: nothing is [`Event::Blocked`] any more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resumed {
    pub space: SpaceId,
}

impl Job for Resumed {
    const KIND: &'static str = "notion_resumed";

    fn key(&self) -> String {
        self.space.to_string()
    }
}

pub(crate) async fn notion_won(
    tx: &mut Tx,
    space: SpaceId,
    what: &Clean,
    value: Option<&Clean>,
) -> Result<()> {
    let value = value.map(|value| value.truncated(MAX_CHARS));
    tell_of_row(tx, space, Event::NotionWon { what: what.truncated(MAX_CHARS), value }).await
}

pub(crate) async fn unusable(
    tx: &mut Tx,
    space: SpaceId,
    what: &Clean,
    value: &str,
    problem: Problem,
) -> Result<()> {
    let (what, value) = (what.truncated(MAX_CHARS), Clean::new(value).truncated(MAX_CHARS));
    tell_of_row(tx, space, Event::Unusable { what, value, problem }).await
}

async fn tell_of_row(tx: &mut Tx, space: SpaceId, event: Event) -> Result<()> {
    let count: i32 = sqlx::query_scalar(
        "INSERT INTO notion_notices AS old (space_id, since, sent) VALUES ($1, $2, 1) ON CONFLICT (space_id) DO UPDATE SET
             since = CASE WHEN old.since > $3 THEN old.since ELSE $2 END,
             sent = CASE WHEN old.since > $3 THEN old.sent + 1 ELSE 1 END
         RETURNING sent",
    )
    .bind(space)
    .bind(tx.now())
    .bind(tx.now() - WINDOW)
    .fetch_one(&mut **tx)
    .await?;
    match count - MAX_ROWS {
        ..=0 => tx.enqueue(&Notice { space, event }).await,
        1 => tx.enqueue(&Notice { space, event: Event::MoreRows }).await,
        _ => Ok(()),
    }
}
