//! Who is let in, and on what grounds.

use db::{Result, Tx};

use crate::{Audience, ChatId, SpaceId};

/// The terminal's user until Telegram is connected; the first owner then takes their data over.
const LOCAL_USER: ChatId = ChatId(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum Access {
    Settings,
    Invitation,
    /// Known only from the terminal, which admits nobody to Telegram.
    Terminal,
    /// Was in the settings and no longer is.
    Unlisted,
    /// By an owner, which outlasts a listing in `TG_ALLOWED_USER_IDS`.
    Removed,
    /// A `user_id` of whoever holds `TG_API_TOKEN`.
    Api,
}

/// Lets in those whom the settings name.
pub async fn admit_listed(tx: &mut Tx, owners: &[i64], allowed: &[i64]) -> Result<()> {
    take_turns(tx).await?;
    for &owner in owners {
        admit(tx, ChatId(owner), Access::Settings, true).await?;
    }
    for &user in allowed {
        let known = Audience::find(tx, ChatId(user)).await?;
        if known.is_none_or(|person| matches!(person.access(), Access::Terminal | Access::Unlisted))
        {
            admit(tx, ChatId(user), Access::Settings, false).await?;
        }
    }
    Ok(())
}

/// Takes back what the settings once gave and no longer do.
pub async fn dismiss_unlisted(tx: &mut Tx, owners: &[i64], allowed: &[i64]) -> Result<()> {
    sqlx::query(
        "UPDATE persons SET is_owner = false, access = CASE WHEN user_id = ANY ($2) THEN access ELSE 'unlisted' END
         WHERE access = 'settings' AND user_id <> ALL ($1)",
    )
    .bind(owners)
    .bind(allowed)
    .execute(&mut **tx)
    .await?;
    close_requests_of_outsiders(tx).await?;
    Ok(())
}

/// The person at the terminal: `user`, or else the first owner. Whoever has the shell needs no admission.
pub async fn terminal_user(tx: &mut Tx, user: Option<ChatId>) -> Result<Audience> {
    take_turns(tx).await?;
    let first_owner = Audience::owners(tx).await?.into_iter().next();
    let user = user.or(first_owner.as_ref().map(Audience::chat_id)).unwrap_or(LOCAL_USER);
    match Audience::find(tx, user).await? {
        Some(known) => Ok(known),
        None => admit(tx, user, Access::Terminal, first_owner.is_none()).await,
    }
}

/// Shuts a person out and keeps their data. Returns them, unless they are an owner or already out.
pub async fn remove(tx: &mut Tx, by: &Audience, person: ChatId) -> Result<Option<Audience>> {
    let removed = sqlx::query(
        "UPDATE persons SET access = 'removed' WHERE user_id = $1 AND $2 AND NOT is_owner AND access <> 'removed'",
    )
    .bind(person)
    .bind(by.is_owner())
    .execute(&mut **tx)
    .await?;
    if removed.rows_affected() == 0 {
        return Ok(None);
    }
    close_requests_of_outsiders(tx).await?;
    Audience::find(tx, person).await
}

/// Someone who is shut out must not join a family by a consent that they gave before.
async fn close_requests_of_outsiders(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM family_requests USING persons WHERE guest_id = space_id AND access IN ('unlisted', 'removed')")
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn admit(
    tx: &mut Tx,
    user: ChatId,
    access: Access,
    as_owner: bool,
) -> Result<Audience> {
    take_turns(tx).await?;
    if as_owner && Audience::find(tx, user).await?.is_none() {
        sqlx::query(
            "WITH local AS (UPDATE persons SET user_id = $1 WHERE user_id = $2 AND access = 'terminal' RETURNING space_id)
             UPDATE chats SET chat_id = $1 FROM local WHERE person_id = local.space_id",
        )
        .bind(user)
        .bind(LOCAL_USER)
        .execute(&mut **tx)
        .await?;
    }
    // Being first at the terminal makes nobody an owner in Telegram.
    let known = sqlx::query(
        "UPDATE persons SET access = $2, is_owner = (is_owner AND access <> 'terminal') OR $3 WHERE user_id = $1",
    )
            .bind(user)
            .bind(access)
            .bind(as_owner)
            .execute(&mut **tx)
            .await?;
    if known.rows_affected() == 0 {
        create(tx, Some(user), None, access, as_owner).await?;
    }
    Audience::find(tx, user).await?.ok_or(sqlx::Error::RowNotFound)
}

/// Makes a person, their family of one and their private chat, which it returns.
pub(crate) async fn create(
    tx: &mut Tx,
    user: Option<ChatId>,
    api_user: Option<&str>,
    access: Access,
    is_owner: bool,
) -> Result<SpaceId> {
    sqlx::query_scalar(
        "WITH person_space AS (INSERT INTO spaces (kind) VALUES ('person') RETURNING id),
              chat_space AS (INSERT INTO spaces (kind) VALUES ('chat') RETURNING id),
              family AS (INSERT INTO spaces (kind) VALUES ('family') RETURNING id),
              person AS (INSERT INTO persons (space_id, family_id, user_id, api_user_id, access, is_owner, created_at)
                         SELECT person_space.id, family.id, $1, $2, $3, $4, $5 FROM person_space, family RETURNING space_id)
         INSERT INTO chats (space_id, kind, chat_id, person_id) SELECT id, 'private', $1, space_id FROM chat_space, person
         RETURNING space_id",
    )
    .bind(user)
    .bind(api_user)
    .bind(access)
    .bind(is_owner)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await
}

/// Processes that start together must not both create the same person or group.
pub(crate) async fn take_turns(tx: &mut Tx) -> Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended('todo_bot.admission', 0))")
        .execute(&mut **tx)
        .await?;
    Ok(())
}
