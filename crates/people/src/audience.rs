//! The key to a chat's data.

use db::{Result, Tx};
use sanitize::Clean;

use crate::{ChatId, SpaceId, admission::Access};

macro_rules! select {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT chats.space_id AS space, person_id AS person, epoch, chat_id, name, language_code, is_owner, access, blocked,
                    coalesce(terminal_until > $1, false) AS terminal_is_open
             FROM chats JOIN persons ON persons.space_id = person_id JOIN spaces ON spaces.id = chats.space_id ",
            $rest
        ))
    };
}

/// A private chat and the person in it. Every read of users' data takes one, and only this
/// module makes one, so a query can't be aimed at another chat by a bare id.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Audience {
    space: SpaceId,
    person: SpaceId,
    epoch: i64,
    chat_id: ChatId,
    name: Clean,
    language_code: Option<String>,
    is_owner: bool,
    access: Access,
    blocked: bool,
    terminal_is_open: bool,
}

impl Audience {
    pub async fn of(tx: &mut Tx, space: SpaceId) -> Result<Self> {
        select!("WHERE chats.space_id = $2").bind(tx.now()).bind(space).fetch_one(&mut **tx).await
    }

    /// Also makes other writers to this chat wait for `tx`. Whoever changes a chat's data starts
    /// with this, so that they never deadlock or act on what another is changing.
    pub async fn lock(tx: &mut Tx, space: SpaceId) -> Result<Self> {
        select!("WHERE chats.space_id = $2 FOR NO KEY UPDATE OF spaces")
            .bind(tx.now())
            .bind(space)
            .fetch_one(&mut **tx)
            .await
    }

    pub async fn find(tx: &mut Tx, chat: ChatId) -> Result<Option<Self>> {
        select!("WHERE chat_id = $2").bind(tx.now()).bind(chat).fetch_optional(&mut **tx).await
    }

    /// Those who may use the bot, in the order in which they came.
    pub async fn everyone(tx: &mut Tx) -> Result<Vec<Self>> {
        select!("WHERE access NOT IN ('unlisted', 'removed') ORDER BY spaces.id")
            .bind(tx.now())
            .fetch_all(&mut **tx)
            .await
    }

    /// The first owner comes first.
    pub async fn owners(tx: &mut Tx) -> Result<Vec<Self>> {
        select!("WHERE is_owner ORDER BY spaces.id").bind(tx.now()).fetch_all(&mut **tx).await
    }

    /// The chat's own space.
    pub fn space(&self) -> SpaceId {
        self.space
    }

    /// The space of the person in it.
    pub fn person(&self) -> SpaceId {
        self.person
    }

    /// Changes whenever something is forgotten. Work that began under another epoch must be dropped.
    pub fn epoch(&self) -> i64 {
        self.epoch
    }

    pub fn chat_id(&self) -> ChatId {
        self.chat_id
    }

    /// Empty until the person first writes from Telegram.
    pub fn name(&self) -> &Clean {
        &self.name
    }

    pub fn language_code(&self) -> Option<&str> {
        self.language_code.as_deref()
    }

    pub fn is_owner(&self) -> bool {
        self.is_owner
    }

    pub fn may_use_telegram(&self) -> bool {
        matches!(self.access, Access::Settings | Access::Invitation)
    }

    /// Whether a message that answers no request should go to the terminal.
    pub fn is_in_terminal(&self) -> bool {
        self.terminal_is_open || self.access == Access::Terminal
    }

    /// False while the person has blocked the bot, was removed, or has only a closed terminal.
    pub fn is_reachable(&self) -> bool {
        self.terminal_is_open || (self.may_use_telegram() && !self.blocked)
    }

    pub(crate) fn access(&self) -> Access {
        self.access
    }
}

pub async fn raise_epoch(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("UPDATE spaces SET epoch = epoch + 1 WHERE id = $1")
        .bind(audience.space)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
