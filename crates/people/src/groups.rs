//! Group chats, their link to a family, and whether anyone else is in them.

use db::{Result, Tx};
use sanitize::Clean;

use crate::{
    Audience, ChatId, Person, SpaceId, admission::take_turns, families::members_of, new_space,
};

/// The group, which is known from the first time that an admitted person brings the bot in or
/// speaks there. Also notes that they are in it.
pub async fn visited(tx: &mut Tx, chat: ChatId, title: &Clean, by: &Audience) -> Result<Audience> {
    if Audience::find(tx, chat).await?.is_none() {
        take_turns(tx).await?;
        sqlx::query(
            "WITH space AS (INSERT INTO spaces (kind) SELECT 'chat' WHERE NOT EXISTS (SELECT FROM chats WHERE chat_id = $1) RETURNING id)
             INSERT INTO chats (space_id, kind, chat_id, title, language_code) SELECT id, 'group', $1, $2, $3 FROM space",
        )
        .bind(chat)
        .bind(title)
        .bind(by.language_code())
        .execute(&mut **tx)
        .await?;
    }
    let group = Audience::find(tx, chat).await?.ok_or(sqlx::Error::RowNotFound)?;
    sqlx::query(
        "INSERT INTO group_members (space_id, person_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
    )
    .bind(group.space())
    .bind(by.own())
    .execute(&mut **tx)
    .await?;
    Ok(group)
}

pub async fn left(tx: &mut Tx, chat: ChatId, user: ChatId) -> Result<()> {
    sqlx::query(
        "DELETE FROM group_members WHERE space_id = (SELECT space_id FROM chats WHERE chat_id = $1)
           AND person_id = (SELECT space_id FROM persons WHERE user_id = $2)",
    )
    .bind(chat)
    .bind(user)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// A group that has become a supergroup keeps its space under the new id. `None` if the old id is
/// unknown, as it is from the second signal on.
pub async fn upgraded(tx: &mut Tx, old: ChatId, new: ChatId) -> Result<Option<Audience>> {
    take_turns(tx).await?;
    if Audience::find(tx, old).await?.is_none_or(|chat| !chat.is_group()) {
        return Ok(None);
    }
    // The supergroup may have been taken for a new group a moment before.
    for statement in [
        sqlx::query(
            "UPDATE chats SET chat_id = NULL, blocked = true WHERE chat_id = $2 AND $1 <> $2 AND kind = 'group'",
        ),
        sqlx::query("UPDATE chats SET chat_id = $2, blocked = false WHERE chat_id = $1"),
    ] {
        statement.bind(old).bind(new).execute(&mut **tx).await?;
    }
    Audience::find(tx, new).await
}

/// Links the group to its speaker's family. False if another family has it, and is still there.
pub async fn link(tx: &mut Tx, group: &Audience) -> Result<bool> {
    let family: Option<SpaceId> = sqlx::query_scalar(
        "UPDATE chats SET family_id = persons.family_id FROM persons
         WHERE chats.space_id = $1 AND persons.space_id = $2 AND (chats.family_id = persons.family_id OR NOT EXISTS (
             SELECT FROM group_members JOIN persons linked ON linked.space_id = group_members.person_id
             WHERE group_members.space_id = $1 AND linked.family_id = chats.family_id))
         RETURNING persons.family_id",
    )
    .bind(group.space())
    .bind(group.speaker_id())
    .fetch_optional(&mut **tx)
    .await?;
    if family.is_some() && circle_of(tx, group).await?.is_none() {
        let circle = new_space(tx, "chat").await?;
        sqlx::query(
            "INSERT INTO chats (space_id, kind, home_id, family_id) VALUES ($1, 'circle', $2, $3)",
        )
        .bind(circle)
        .bind(group.space())
        .bind(family)
        .execute(&mut **tx)
        .await?;
    }
    Ok(family.is_some())
}

/// False unless the speaker is of the linked family. The circle's history waits for a new link.
pub async fn unlink(tx: &mut Tx, group: &Audience) -> Result<bool> {
    let unlinked = sqlx::query(
        "UPDATE chats SET family_id = NULL WHERE space_id = $1 AND family_id = (SELECT family_id FROM persons WHERE space_id = $2)",
    )
    .bind(group.space())
    .bind(group.speaker_id())
    .execute(&mut **tx)
    .await?;
    Ok(unlinked.rows_affected() > 0)
}

async fn circle_of(tx: &mut Tx, group: &Audience) -> Result<Option<(SpaceId, SpaceId)>> {
    sqlx::query_as(
        "SELECT circle.space_id, circle.family_id FROM chats home
         JOIN chats circle ON circle.home_id = home.space_id AND circle.family_id = home.family_id WHERE home.space_id = $1",
    )
    .bind(group.space())
    .fetch_optional(&mut **tx)
    .await
}

/// The family that a group is linked to, to be checked against who is in it.
pub struct Roll {
    circle: SpaceId,
    members: Vec<Person>,
    seen: Vec<SpaceId>,
}

/// What Telegram says of a group.
pub struct Headcount {
    /// The bot is one of them.
    pub total: u32,
    /// For each of [`Roll::users`]; `None` where Telegram wouldn't say.
    pub present: Vec<Option<bool>>,
}

impl Roll {
    /// `None` unless this is a linked group.
    pub async fn of(tx: &mut Tx, group: &Audience) -> Result<Option<Self>> {
        if !group.is_group() {
            return Ok(None);
        }
        let Some((circle, family)) = circle_of(tx, group).await? else { return Ok(None) };
        let seen = sqlx::query_scalar("SELECT person_id FROM group_members WHERE space_id = $1")
            .bind(group.space())
            .fetch_all(&mut **tx)
            .await?;
        Ok(Some(Self { circle, members: members_of(tx, Some(family)).await?, seen }))
    }

    pub fn users(&self) -> Vec<ChatId> {
        self.members.iter().map(|member| member.user_id).collect()
    }

    /// The circle's history, if the family's members and the bot account for every head. A count
    /// alone would pass a group with one stranger in the place of one member.
    pub fn circle_if_alone(&self, count: &Headcount) -> Option<SpaceId> {
        let is_there = |(member, present): &(&Person, &Option<bool>)| {
            present.unwrap_or(self.seen.contains(&member.id))
        };
        let present = self.members.iter().zip(&count.present).filter(is_there).count();
        (present > 0 && usize::try_from(count.total) == Ok(present + 1)).then_some(self.circle)
    }

    /// Where to keep what is overheard with no headcount: the side that fewer may read.
    pub fn circle_unchecked(&self) -> SpaceId {
        self.circle
    }
}
