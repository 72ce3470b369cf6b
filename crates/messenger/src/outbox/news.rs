//! News of what another member did. Each thing has a row of its own, so that it can be withdrawn
//! until it has gone; the rows of one request go as one message.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{MAX_TEXT_CHARS, Outgoing, Queued};

/// Marks a message that tells of what another member did, for [`withdraw_news`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct News {
    pub of: String,
    /// The person who did it.
    pub by: Option<SpaceId>,
    /// The thing as its reader last heard of it; `None` if they never have.
    pub known: Option<String>,
    /// The same for all news that one request of that person's gave rise to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<i64>,
}

/// Takes back the unsent news of a thing, and returns its mark if there was any.
pub async fn withdraw_news(tx: &mut Tx, audience: &Audience, of: &str) -> Result<Option<News>> {
    let mark: Option<Json<News>> = sqlx::query_scalar(
        "DELETE FROM outbox WHERE space_id = $1 AND part IS NOT NULL AND part #>> '{news,of}' = $2 RETURNING part -> 'news'",
    )
    .bind(audience.space())
    .bind(of)
    .fetch_optional(&mut **tx)
    .await?;
    Ok(mark.map(|Json(mark)| mark))
}

/// Takes back the unsent news of whatever that person did, or with `None` of anyone.
pub async fn withdraw_news_by(tx: &mut Tx, audience: &Audience, by: Option<SpaceId>) -> Result<()> {
    sqlx::query(
        "DELETE FROM outbox WHERE space_id = $1 AND part ? 'news' AND part IS NOT NULL AND ($2::bigint IS NULL OR part #> '{news,by}' = to_jsonb($2))",
    )
    .bind(audience.space())
    .bind(by)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Adds the rest of the same request's news that is due, as far as one message holds it. A message
/// that is edited in place later, as a list is, stays by itself.
pub(super) async fn join(tx: &mut Tx, space: SpaceId, first: &mut Queued) -> Result<()> {
    let (Some(News { by, request: Some(request), .. }), None) =
        (first.part.news.clone(), &first.part.rewrites)
    else {
        return Ok(());
    };
    let rest: Vec<(i64, Json<Outgoing>)> = sqlx::query_as(
        "SELECT id, part FROM outbox
         WHERE space_id = $1 AND part IS NOT NULL AND id <> $2 AND not_before <= $3 AND part -> 'news' @> $4
             AND part ->> 'rewrites' IS NULL
         ORDER BY id",
    )
    .bind(space)
    .bind(first.id)
    .bind(tx.now())
    .bind(serde_json::json!({"by": by, "request": request}))
    .fetch_all(&mut **tx)
    .await?;
    let length = |part: &Outgoing| part.text.text().encode_utf16().count();
    for (id, Json(next)) in rest {
        if length(&first.part) + length(&next) >= MAX_TEXT_CHARS {
            break;
        }
        first.part.text.append(next.text);
        // A button would not say which of the things it is for.
        first.part.buttons.clear();
        first.joined.push(id);
    }
    Ok(())
}

/// Has the unsent news of that request wait until `not_before` at least.
pub async fn hold_news(
    tx: &mut Tx,
    audience: &Audience,
    by: Option<SpaceId>,
    request: i64,
    not_before: DateTime<Utc>,
) -> Result<()> {
    sqlx::query(
        "UPDATE outbox SET not_before = $2
         WHERE space_id = $1 AND part IS NOT NULL AND not_before > $3 AND not_before < $2 AND part -> 'news' @> $4",
    )
    .bind(audience.space())
    .bind(not_before)
    .bind(tx.now())
    .bind(serde_json::json!({"by": by, "request": request}))
    .execute(&mut **tx)
    .await?;
    Ok(())
}
