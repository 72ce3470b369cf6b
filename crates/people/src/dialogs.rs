//! People's talks with other assistants, and the users whom only `TG_API_TOKEN` knows.

use db::{Result, Tx};
use sanitize::Clean;
use sha2::{Digest, Sha256};

use crate::{
    Audience, SpaceId,
    admission::{self, Access},
    new_space,
};

/// A `user_id` or an `assistant_id` as it is stored. One that looks like a secret is stored as its
/// hash, since a mask would make different users one.
#[derive(Clone, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct OutsideId(String);

impl OutsideId {
    pub fn new(id: &str) -> Self {
        match Clean::new(id) == id {
            true => Self(id.to_owned()),
            false => Self(format!("sha256:{}", hex::encode(Sha256::digest(id)))),
        }
    }
}

/// The private chat of a user of `TG_API_TOKEN`. It is never a Telegram user's.
pub async fn find_user(tx: &mut Tx, user: &OutsideId) -> Result<Option<SpaceId>> {
    sqlx::query_scalar(
        "SELECT chats.space_id FROM persons JOIN chats ON person_id = persons.space_id WHERE api_user_id = $1",
    )
    .bind(user)
    .fetch_optional(&mut **tx)
    .await
}

/// The same, making the user if they are new.
pub async fn admit_user(tx: &mut Tx, user: &OutsideId) -> Result<SpaceId> {
    if let Some(known) = find_user(tx, user).await? {
        return Ok(known);
    }
    // Not admission's own lock, which a first batch would hold against everyone.
    sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended('todo_bot.api_user ' || $1, 0))")
        .bind(user)
        .execute(&mut **tx)
        .await?;
    match find_user(tx, user).await? {
        Some(known) => Ok(known),
        None => admission::create(tx, None, Some(&user.0), Access::Api, false).await,
    }
}

/// The dialog, made if it is new. The `person` must be locked.
pub async fn open(tx: &mut Tx, person: &Audience, assistant: &OutsideId) -> Result<Audience> {
    if let Some(known) = find(tx, person, assistant).await? {
        return Ok(known);
    }
    let space = new_space(tx, "chat").await?;
    sqlx::query(
        "INSERT INTO chats (space_id, kind, home_id, assistant_id) VALUES ($1, 'dialog', $2, $3)",
    )
    .bind(space)
    .bind(person.space())
    .bind(assistant)
    .execute(&mut **tx)
    .await?;
    Audience::of(tx, space).await
}

pub async fn find(
    tx: &mut Tx,
    person: &Audience,
    assistant: &OutsideId,
) -> Result<Option<Audience>> {
    sqlx::query_as(concat!(
        "SELECT ",
        audience_columns!(),
        ", false AS terminal_is_open FROM audiences
         WHERE history = (SELECT space_id FROM chats WHERE home_id = $1 AND assistant_id = $2)"
    ))
    .bind(person.space())
    .bind(assistant)
    .fetch_optional(&mut **tx)
    .await
}

#[derive(sqlx::FromRow)]
pub struct Dialog {
    pub assistant_id: String,
    #[sqlx(flatten)]
    pub audience: Audience,
}

pub async fn list(tx: &mut Tx, person: &Audience) -> Result<Vec<Dialog>> {
    sqlx::query_as(concat!(
        "SELECT ", audience_columns!(), ", false AS terminal_is_open, assistant_id
         FROM (SELECT space_id, assistant_id FROM chats WHERE home_id = $1) dialogs JOIN audiences ON history = space_id ORDER BY assistant_id"
    ))
    .bind(person.space())
    .fetch_all(&mut **tx)
    .await
}

/// A dialog in which nothing has been said, and which has no row: it reads the person's facts and
/// preferences and no history, and nothing can be logged in it.
pub async fn blank(tx: &mut Tx, person: &Audience) -> Result<Audience> {
    sqlx::query_as(
        "SELECT 0::bigint AS history, 'dialog' AS kind, false AS terminal_is_open, space, person, family, couple, guard, epoch,
                chat_id, name, language_code, is_owner, access, blocked
         FROM audiences WHERE history = $1",
    )
    .bind(person.space())
    .fetch_one(&mut **tx)
    .await
}
