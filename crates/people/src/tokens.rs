//! The tokens by which a person's other programs reach their memory. Only a hash of each is stored.

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use sanitize::Clean;

use crate::{
    Audience, SpaceId,
    secrets::{self, hash},
};

/// The sanitizer masks what starts with `sk-`, so a token pasted back into a chat is not stored.
const PREFIX: &str = "sk-todo-";
const SECRET_BYTES: usize = 24;
/// A token's last use is noted no more often than this.
const USE_NOTED_EVERY: TimeDelta = TimeDelta::hours(1);

db::id!(TokenId);

#[derive(sqlx::FromRow)]
pub struct Token {
    pub id: TokenId,
    /// May be empty.
    pub name: Clean,
    pub created_at: DateTime<Utc>,
    pub used_at: Option<DateTime<Utc>>,
}

/// It opens nothing until [`mint_secret`] has been called.
pub async fn create(tx: &mut Tx, person: &Audience, name: &Clean) -> Result<TokenId> {
    sqlx::query_scalar(
        "INSERT INTO api_tokens (person_id, name, created_at) VALUES ($1, $2, $3) RETURNING id",
    )
    .bind(person.own())
    .bind(name)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await
}

/// A new secret for the token, to be shown at once and kept nowhere.
pub async fn mint_secret(tx: &mut Tx, token: TokenId) -> Result<String> {
    let secret = format!("{PREFIX}{}", secrets::random(SECRET_BYTES)?);
    sqlx::query("INSERT INTO api_token_secrets (secret_hash, token_id) SELECT $1, id FROM api_tokens WHERE id = $2")
        .bind(hash(&secret))
        .bind(token)
        .execute(&mut **tx)
        .await?;
    Ok(secret)
}

/// Oldest first.
pub async fn list(tx: &mut Tx, person: &Audience) -> Result<Vec<Token>> {
    sqlx::query_as(
        "SELECT id, name, created_at, used_at FROM api_tokens WHERE person_id = $1 ORDER BY id",
    )
    .bind(person.own())
    .fetch_all(&mut **tx)
    .await
}

/// `None` if the person has no such token.
pub async fn revoke(tx: &mut Tx, person: &Audience, token: TokenId) -> Result<Option<Token>> {
    sqlx::query_as("DELETE FROM api_tokens WHERE person_id = $1 AND id = $2 RETURNING id, name, created_at, used_at")
        .bind(person.own())
        .bind(token)
        .fetch_optional(&mut **tx)
        .await
}

/// The token with this secret and its person's private chat, unless they have been shut out.
pub async fn authenticate(tx: &mut Tx, secret: &str) -> Result<Option<(TokenId, Audience)>> {
    let found: Option<(TokenId, SpaceId)> = sqlx::query_as(
        "WITH found AS (
             SELECT id, chats.space_id FROM api_token_secrets JOIN api_tokens ON id = token_id
             JOIN persons ON persons.space_id = person_id JOIN chats USING (person_id)
             WHERE secret_hash = $1 AND access NOT IN ('unlisted', 'removed')),
         noted AS (UPDATE api_tokens SET used_at = $2 WHERE id = (SELECT id FROM found) AND coalesce(used_at <= $3, true))
         TABLE found",
    )
    .bind(hash(secret))
    .bind(tx.now())
    .bind(tx.now() - USE_NOTED_EVERY)
    .fetch_optional(&mut **tx)
    .await?;
    let Some((token, chat)) = found else { return Ok(None) };
    Ok(Some((token, Audience::of(tx, chat).await?)))
}
