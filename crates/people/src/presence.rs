//! Where a person was last heard from, and whether the bot can reach them there.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use sanitize::Clean;

use crate::Audience;

/// A message from Telegram also shows that the bot isn't blocked, and that the person has left the terminal.
pub async fn heard_from_telegram(
    tx: &mut Tx,
    who: &Audience,
    name: &Clean,
    language_code: Option<&str>,
) -> Result<()> {
    describe(tx, who, name, language_code.or(who.language_code())).await?;
    if who.is_in_terminal() || !who.is_reachable() {
        set_blocked(tx, who, false).await?;
        set_terminal_open(tx, who, None).await?;
    }
    Ok(())
}

/// The terminal has no language setting, so the language that the person writes in stands in for one.
pub async fn writes_in(tx: &mut Tx, who: &Audience, language_code: &str) -> Result<()> {
    describe(tx, who, who.name(), Some(language_code)).await
}

pub async fn set_blocked(tx: &mut Tx, who: &Audience, blocked: bool) -> Result<()> {
    sqlx::query("UPDATE chats SET blocked = $2 WHERE space_id = $1")
        .bind(who.space())
        .bind(blocked)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn set_terminal_open(
    tx: &mut Tx,
    who: &Audience,
    until: Option<DateTime<Utc>>,
) -> Result<()> {
    sqlx::query("UPDATE chats SET terminal_until = $2 WHERE space_id = $1")
        .bind(who.space())
        .bind(until)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Keeps the terminal open, unless the person has since written from Telegram.
pub async fn keep_terminal_open(tx: &mut Tx, who: &Audience, until: DateTime<Utc>) -> Result<()> {
    sqlx::query(
        "UPDATE chats SET terminal_until = $2 WHERE space_id = $1 AND terminal_until IS NOT NULL",
    )
    .bind(who.space())
    .bind(until)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn describe(
    tx: &mut Tx,
    who: &Audience,
    name: &Clean,
    language_code: Option<&str>,
) -> Result<()> {
    if (who.name(), who.language_code()) != (name, language_code) {
        sqlx::query("UPDATE persons SET name = $2, language_code = $3 WHERE user_id = $1")
            .bind(who.chat_id())
            .bind(name)
            .bind(language_code)
            .execute(&mut **tx)
            .await?;
    }
    Ok(())
}
