//! The secret in the address at which a person's phone reads their calendar.

use db::{Result, Tx};
use people::{Audience, SpaceId};

const TOKEN_BYTES: usize = 20;

pub async fn token(tx: &mut Tx, audience: &Audience) -> Result<Option<String>> {
    sqlx::query_scalar("SELECT token FROM calendar_feeds WHERE chat_id = $1")
        .bind(audience.space())
        .fetch_optional(&mut **tx)
        .await
}

/// The chat's token, made now if it has none.
pub async fn publish(tx: &mut Tx, audience: &Audience) -> Result<String> {
    sqlx::query_scalar(
        "INSERT INTO calendar_feeds (chat_id, token) VALUES ($1, $2)
         ON CONFLICT (chat_id) DO UPDATE SET token = calendar_feeds.token RETURNING token",
    )
    .bind(audience.space())
    .bind(people::secrets::random(TOKEN_BYTES)?)
    .fetch_one(&mut **tx)
    .await
}

pub async fn revoke(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("DELETE FROM calendar_feeds WHERE chat_id = $1")
        .bind(audience.space())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// The chat whose calendar the token opens, unless its person has been shut out.
pub async fn chat_of(tx: &mut Tx, token: &str) -> Result<Option<SpaceId>> {
    sqlx::query_scalar("SELECT calendar_feeds.chat_id FROM calendar_feeds JOIN chats ON chats.space_id = calendar_feeds.chat_id JOIN persons ON persons.space_id = person_id
         WHERE token = $1 AND access NOT IN ('unlisted', 'removed')")
        .bind(token)
        .fetch_optional(&mut **tx)
        .await
}
