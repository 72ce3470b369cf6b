//! One-time links. Only a hash of each code is stored.

use chrono::TimeDelta;
use db::{Result, Tx};

use crate::{
    Audience, ChatId, SpaceId,
    admission::{Access, admit},
    families,
    secrets::{self, hash},
};

pub const VALID_FOR: TimeDelta = TimeDelta::days(7);
const CODE_PREFIX: &str = "join";
const CODE_BYTES: usize = 16;

db::id!(InvitationId);

pub struct Redeemed {
    pub person: Audience,
    /// False for someone who was in already, and has opened a family's link.
    pub is_new: bool,
    /// `None` when the owner's link was used.
    pub invited_by: Option<SpaceId>,
}

pub async fn create(tx: &mut Tx, by: &Audience) -> Result<InvitationId> {
    insert(tx, Some(by.space()), None).await
}

/// Its bearer may ask to join the family. Only an owner's also lets a stranger use the bot.
pub async fn to_family(tx: &mut Tx, by: &Audience) -> Result<InvitationId> {
    insert(tx, Some(by.space()), by.family()).await
}

/// A code that makes its bearer the owner, unless an owner can already use Telegram.
pub async fn owner_code(tx: &mut Tx) -> Result<Option<String>> {
    if Audience::owners(tx).await?.iter().any(Audience::may_use_telegram) {
        sqlx::query("DELETE FROM invitations WHERE invited_by IS NULL").execute(&mut **tx).await?;
        return Ok(None);
    }
    let invitation = insert(tx, None, None).await?;
    mint_code(tx, invitation).await.map(Some)
}

/// A new code for the invitation, to be shown at once and kept nowhere.
pub async fn mint_code(tx: &mut Tx, invitation: InvitationId) -> Result<String> {
    let code = format!("{CODE_PREFIX}{}", secrets::random(CODE_BYTES)?);
    sqlx::query("INSERT INTO invitation_codes (code_hash, invitation_id) SELECT $1, id FROM invitations WHERE id = $2")
        .bind(hash(&code))
        .bind(invitation)
        .execute(&mut **tx)
        .await?;
    Ok(code)
}

/// Where `text` holds something shaped like a code, such as a link pasted back into the chat.
pub fn find_code(text: &str) -> Option<&str> {
    text.match_indices(CODE_PREFIX).find_map(|(start, _)| {
        let code = text.get(start..start + CODE_PREFIX.len() + 2 * CODE_BYTES)?;
        code.bytes().skip(CODE_PREFIX.len()).all(|byte| byte.is_ascii_hexdigit()).then_some(code)
    })
}

/// Spends the code on `user`. `None` means that it is wrong, used or out of date.
pub async fn redeem(tx: &mut Tx, code: &str, user: ChatId) -> Result<Option<Redeemed>> {
    let known = Audience::find(tx, user).await?.filter(Audience::may_use_telegram);
    spend(tx, code, user, known).await
}

/// At the terminal, where a family's link is the only kind that means anything.
pub async fn redeem_as(tx: &mut Tx, code: &str, person: &Audience) -> Result<bool> {
    let person = Audience::of(tx, person.space()).await?;
    let is_to_family: bool = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM invitations JOIN invitation_codes ON id = invitation_id WHERE code_hash = $1 AND family_id IS NOT NULL)",
    )
    .bind(hash(code))
    .fetch_one(&mut **tx)
    .await?;
    Ok(is_to_family && spend(tx, code, person.chat_id(), Some(person)).await?.is_some())
}

async fn spend(
    tx: &mut Tx,
    code: &str,
    user: ChatId,
    known: Option<Audience>,
) -> Result<Option<Redeemed>> {
    // Someone who taps the link that they are about to pass on must not use it up.
    let spent: Option<(Option<SpaceId>, Option<SpaceId>)> = sqlx::query_as(
        "DELETE FROM invitations USING invitation_codes
         WHERE code_hash = $1 AND id = invitation_id AND expires_at > $2 AND CASE
             WHEN invited_by IS NULL THEN true
             WHEN $3::bigint IS NOT NULL THEN family_id <> $3
             ELSE (SELECT is_owner FROM audiences WHERE history = invited_by) END
         RETURNING invited_by, family_id",
    )
    .bind(hash(code))
    .bind(tx.now())
    .bind(known.as_ref().and_then(Audience::family))
    .fetch_optional(&mut **tx)
    .await?;
    let Some((invited_by, family)) = spent else { return Ok(None) };
    if invited_by.is_none() {
        // Each start printed a link of its own, and there is only one owner to be made.
        sqlx::query("DELETE FROM invitations WHERE invited_by IS NULL").execute(&mut **tx).await?;
    }
    let (person, is_new) = match known.filter(|_| invited_by.is_some()) {
        Some(person) => (person, false),
        None => (admit(tx, user, Access::Invitation, invited_by.is_none()).await?, true),
    };
    if let Some(family) = family {
        families::ask_to_join(tx, &person, family).await?;
    }
    Ok(Some(Redeemed { person, is_new, invited_by }))
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("WITH requests AS (DELETE FROM family_requests WHERE expires_at <= $1) DELETE FROM invitations WHERE expires_at <= $1")
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

async fn insert(
    tx: &mut Tx,
    invited_by: Option<SpaceId>,
    family: Option<SpaceId>,
) -> Result<InvitationId> {
    sqlx::query_scalar(
        "INSERT INTO invitations (invited_by, expires_at, family_id) VALUES ($1, $2, $3) RETURNING id",
    )
    .bind(invited_by)
    .bind(tx.now() + VALID_FOR)
.bind(family)
    .fetch_one(&mut **tx)
    .await
}
