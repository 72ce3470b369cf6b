//! The key to a chat's data.

use db::{Result, Tx};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{ChatId, SpaceId, admission::Access};

macro_rules! select {
    ($source:literal) => {
        sqlx::query_as(concat!(
            "SELECT ",
            audience_columns!(),
            ", coalesce(terminal_until > $1, false) AS terminal_is_open FROM ",
            $source
        ))
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
enum Kind {
    Private,
    Group,
    /// A group while nobody but its family is in it.
    Circle,
    /// A person's talk with another assistant.
    Dialog,
}

/// Which of an audience's memories holds a fact, an event or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    /// The person's, or in a group the group's.
    Own,
    Family,
    /// "Just us": the person's and their partner's.
    Couple,
}

/// Someone as the others in their family or group know them.
#[derive(Clone, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Person {
    pub id: SpaceId,
    /// Their private chat.
    pub chat: SpaceId,
    pub user_id: ChatId,
    pub name: Clean,
}

/// Where a turn happens, and so what it may read. Every read of users' data takes one, and only
/// this module makes one, so a query can't be aimed at another chat by a bare id.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Audience {
    space: SpaceId,
    history: SpaceId,
    kind: Kind,
    person: Option<SpaceId>,
    family: Option<SpaceId>,
    couple: Option<SpaceId>,
    guard: SpaceId,
    epoch: i64,
    chat_id: ChatId,
    name: Clean,
    language_code: Option<String>,
    is_owner: bool,
    access: Access,
    blocked: bool,
    terminal_is_open: bool,
    #[sqlx(skip)]
    group_speaker: Option<Person>,
}

impl Audience {
    /// `history` is a chat's own space, or that of a circle or dialog in it.
    pub async fn of(tx: &mut Tx, history: SpaceId) -> Result<Self> {
        select!("audiences WHERE history = $2")
            .bind(tx.now())
            .bind(history)
            .fetch_one(&mut **tx)
            .await
    }

    /// Also makes other writers to this chat and its family wait for `tx`. Whoever changes their
    /// data starts with this, so that they never deadlock or act on what another is changing.
    pub async fn lock(tx: &mut Tx, history: SpaceId) -> Result<Self> {
        let locked = select!("locked_audience($2, false)").bind(tx.now()).bind(history);
        locked.fetch_one(&mut **tx).await
    }

    /// Like [`Self::lock`], with the families on the other side of its requests to join, all in the
    /// order of their ids. It must be the transaction's first lock.
    pub async fn lock_with_requests(tx: &mut Tx, history: SpaceId) -> Result<Self> {
        let locked = select!("locked_audience($2, true)").bind(tx.now()).bind(history);
        locked.fetch_one(&mut **tx).await
    }

    /// A private chat or a group.
    pub async fn find(tx: &mut Tx, chat: ChatId) -> Result<Option<Self>> {
        select!("audiences WHERE history = (SELECT space_id FROM chats WHERE chat_id = $2)")
            .bind(tx.now())
            .bind(chat)
            .fetch_optional(&mut **tx)
            .await
    }

    /// The private chats of those who may use the bot, in the order in which they came.
    pub async fn everyone(tx: &mut Tx) -> Result<Vec<Self>> {
        let mut chats = Self::all_chats(tx).await?;
        chats.retain(|chat| !chat.is_group());
        Ok(chats)
    }

    /// Those and the groups.
    pub async fn all_chats(tx: &mut Tx) -> Result<Vec<Self>> {
        select!("audiences WHERE history = space AND access NOT IN ('unlisted', 'removed', 'api') ORDER BY space")
            .bind(tx.now())
            .fetch_all(&mut **tx)
            .await
    }

    /// The first owner comes first.
    pub async fn owners(tx: &mut Tx) -> Result<Vec<Self>> {
        select!("audiences WHERE is_owner AND kind = 'private' ORDER BY space")
            .bind(tx.now())
            .fetch_all(&mut **tx)
            .await
    }

    /// The owners in the order in which to lock them, should they be in several families.
    pub async fn owners_to_lock(tx: &mut Tx) -> Result<Vec<Self>> {
        let mut owners = Self::owners(tx).await?;
        owners.sort_by_key(|owner| owner.guard.0);
        Ok(owners)
    }

    /// The key of every history in use, for the jobs that tend them all.
    pub async fn all_histories(tx: &mut Tx) -> Result<Vec<SpaceId>> {
        sqlx::query_scalar("SELECT history FROM audiences WHERE access NOT IN ('unlisted', 'removed') ORDER BY history")
            .fetch_all(&mut **tx)
            .await
    }

    /// The histories that forgetting reaches from here, this one first: all of a person's, or in a
    /// group those that it can read.
    pub async fn kindred(&self, tx: &mut Tx) -> Result<Vec<Self>> {
        let mut all = vec![self.clone()];
        all.extend(self.without_family());
        if self.person.is_some() {
            let others: Vec<Self> = select!(
                "audiences WHERE history <> $3 AND history = ANY (ARRAY(SELECT space_id FROM chats WHERE home_id = $2) || $2)"
            )
            .bind(tx.now())
            .bind(self.space)
            .bind(self.history)
            .fetch_all(&mut **tx)
            .await?;
            all.extend(others);
        }
        Ok(all)
    }

    /// For a circle, its group; for a dialog, its person's private chat.
    pub fn home(&self) -> Option<Self> {
        let private = || Self { history: self.space, kind: Kind::Private, ..self.clone() };
        self.is_dialog().then(private).or_else(|| self.without_family())
    }

    /// For a circle, its group as anyone may see it.
    fn without_family(&self) -> Option<Self> {
        let group =
            || Self { history: self.space, kind: Kind::Group, family: None, ..self.clone() };
        (self.kind == Kind::Circle).then(group)
    }

    /// Names who speaks in a group. For anyone outside the family, a circle is just the group.
    pub async fn spoken_by(self, tx: &mut Tx, speaker: Option<SpaceId>) -> Result<Self> {
        let Some(speaker) = speaker.filter(|_| self.is_group()) else { return Ok(self) };
        let (user_id, chat, name, family): (ChatId, SpaceId, Clean, SpaceId) = sqlx::query_as(
            "SELECT user_id, chats.space_id, name, persons.family_id FROM persons JOIN chats ON person_id = persons.space_id
             WHERE persons.space_id = $1",
        )
        .bind(speaker)
        .fetch_one(&mut **tx)
        .await?;
        let narrowed = self.without_family().filter(|_| self.family != Some(family));
        let group_speaker = Some(Person { id: speaker, chat, user_id, name });
        Ok(Self { group_speaker, ..narrowed.unwrap_or(self) })
    }

    /// The chat's space: its preferences, its agenda and its mail.
    pub fn space(&self) -> SpaceId {
        self.space
    }

    /// The space of its messages and of what is made from them.
    pub fn history(&self) -> SpaceId {
        self.history
    }

    /// The space of the facts and events that are not the family's.
    pub fn own(&self) -> SpaceId {
        self.person.unwrap_or(self.history)
    }

    /// `None` in a group that is not the family's alone.
    pub fn family(&self) -> Option<SpaceId> {
        self.family
    }

    /// `None` in any group.
    pub fn couple(&self) -> Option<SpaceId> {
        self.couple
    }

    /// With no family or couple within reach, everything is the audience's own.
    pub fn space_of(&self, whose: Whose) -> SpaceId {
        let shared = match whose {
            Whose::Own => None,
            Whose::Family => self.family,
            Whose::Couple => self.couple,
        };
        shared.unwrap_or(self.own())
    }

    pub fn whose(&self, space: SpaceId) -> Whose {
        match Some(space) {
            space if space == self.family => Whose::Family,
            space if space == self.couple => Whose::Couple,
            _ => Whose::Own,
        }
    }

    /// Every space whose facts and events may be read here.
    pub fn readable(&self) -> Vec<SpaceId> {
        let group = (self.kind == Kind::Circle).then_some(self.space);
        [Some(self.own()), group, self.family, self.couple].into_iter().flatten().collect()
    }

    /// `None` for a group in which nobody has just spoken.
    pub fn speaker(&self) -> Option<Person> {
        let own =
            |id| Person { id, chat: self.space, user_id: self.chat_id, name: self.name.clone() };
        self.person.map(own).or_else(|| self.group_speaker.clone())
    }

    /// Whom the model's tokens are counted against.
    pub fn account(&self) -> SpaceId {
        self.speaker_id().unwrap_or(self.space)
    }

    pub fn speaker_id(&self) -> Option<SpaceId> {
        self.person.or(self.group_speaker.as_ref().map(|speaker| speaker.id))
    }

    /// Changes whenever something is forgotten or the family changes. Work that began under another
    /// epoch must be dropped.
    pub fn epoch(&self) -> i64 {
        self.epoch
    }

    /// 0 for a user of the API, who has no chat.
    pub fn chat_id(&self) -> ChatId {
        self.chat_id
    }

    /// A group's title, or a person's name, which is empty until they first write from Telegram.
    pub fn name(&self) -> &Clean {
        &self.name
    }

    pub fn language_code(&self) -> Option<&str> {
        self.language_code.as_deref()
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group | Kind::Circle)
    }

    pub fn is_dialog(&self) -> bool {
        self.kind == Kind::Dialog
    }

    /// Known by `TG_API_TOKEN` alone, and so out of reach of Telegram and Notion.
    pub fn is_api_user(&self) -> bool {
        self.access == Access::Api
    }

    /// Never true of a group, whoever speaks in it.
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

/// Makes every job in flight for this chat or its family drop what it has read.
pub async fn raise_epoch(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("UPDATE spaces SET epoch = DEFAULT WHERE id = $1")
        .bind(audience.guard)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
