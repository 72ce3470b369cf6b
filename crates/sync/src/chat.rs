//! Whose a row is, and whether that chat's records belong in Notion.

use config::{Language, NotionDatabase, Settings};
use db::{Result, Tx};
use memory::preferences::ChatSettings;
use people::{Audience, ChatId, SpaceId};

use crate::{
    consent, keeper,
    mapping::{self, Record},
    notes::Obstacle,
};

/// A chat, as one database sees it.
#[derive(Clone)]
pub(crate) struct Chat {
    pub audience: Audience,
    pub prefs: ChatSettings,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Takes,
    /// It has not agreed to its preferences going to Notion. Rows that are there stay and are read,
    /// and nothing is added to them.
    Undecided,
    /// By `notion_sync_enabled`, which takes the chat's rows out of Notion.
    Declines,
    /// The board is other chats', and its rows stay with it.
    HasNone,
}

impl Chat {
    pub(crate) async fn of(
        tx: &mut Tx,
        settings: &Settings,
        database: NotionDatabase,
        space: SpaceId,
    ) -> Result<Self> {
        let audience = Audience::of(tx, space).await?;
        Self::new(tx, settings, database, audience).await
    }

    /// For a transaction that may change the chat's data.
    pub(crate) async fn lock(
        tx: &mut Tx,
        settings: &Settings,
        database: NotionDatabase,
        space: SpaceId,
    ) -> Result<Self> {
        let audience = Audience::lock(tx, space).await?;
        Self::new(tx, settings, database, audience).await
    }

    pub(crate) async fn new(
        tx: &mut Tx,
        settings: &Settings,
        database: NotionDatabase,
        audience: Audience,
    ) -> Result<Self> {
        let prefs = ChatSettings::of(tx, &audience, settings).await?;
        let part = match mapping::is_board(database) {
            true if !board_chats(tx, settings).await?.contains(&audience.chat_id()) => {
                Part::HasNone
            }
            false if !prefs.notion_sync => Part::Declines,
            false
                if keeper::chat(tx, settings).await? != Some(audience.chat_id())
                    && !consent::is_given(tx, &audience).await? =>
            {
                Part::Undecided
            }
            _ => Part::Takes,
        };
        Ok(Self { audience, prefs, part })
    }

    pub(crate) fn space(&self) -> SpaceId {
        self.audience.space()
    }

    /// Whether none of the chat's records may have a row.
    pub(crate) fn is_out(&self) -> bool {
        matches!(self.part, Part::Declines | Part::HasNone)
    }

    /// Whether the record is to be kept out of Notion, though it lives on in Postgres.
    pub(crate) fn withholds(&self, record: &Record) -> bool {
        self.is_out() || record.is_secret()
    }

    pub(crate) fn shares(&self, record: &Record) -> bool {
        !record.removed && !self.withholds(record)
    }
}

/// The chat that a row belongs to, by its ChatId cell, its ExternalId, or the default.
pub(crate) async fn owner(
    tx: &mut Tx,
    settings: &Settings,
    database: NotionDatabase,
    chat_cell: &str,
    external_id: &str,
) -> Result<std::result::Result<SpaceId, Obstacle>> {
    let everyone = Audience::all_chats(tx).await?;
    if everyone.is_empty() {
        return Ok(Err(Obstacle::Early));
    }
    let typed = match chat_cell.replace(char::is_whitespace, "").replace('−', "-").parse() {
        Ok(id) => Some(ChatId(id)),
        Err(_) if chat_cell.is_empty() => None,
        Err(_) => return Ok(Err(Obstacle::UnknownChat)),
    };
    let named = mapping::chat_in(external_id);
    let chat = if mapping::is_board(database) {
        let board = board_chats(tx, settings).await?;
        if typed.is_some_and(|chat| !board.contains(&chat)) {
            return Ok(Err(Obstacle::NotOnBoard));
        }
        typed.or(named.filter(|chat| board.contains(chat))).or(board.first().copied())
    } else {
        let private: Vec<_> = everyone.iter().filter(|chat| !chat.is_group()).collect();
        typed
            .or(named)
            .or(private.first().filter(|_| private.len() == 1).map(|only| only.chat_id()))
    };
    let known = everyone.iter().find(|known| Some(known.chat_id()) == chat);
    Ok(known.map(Audience::space).ok_or(match chat {
        _ if mapping::is_board(database) && typed.is_none() => Obstacle::Early,
        Some(_) => Obstacle::UnknownChat,
        None => Obstacle::NoChat,
    }))
}

/// Why rows that are in order have no chat to go to.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Vacancy {
    #[error(
        "Rows in Notion wait for the bot's first chat: open `todo_bot chat` or the owner's link"
    )]
    NoChatYet,
    #[error(
        "TG_NOTION_CHAT_IDS names the chat {0}, which the bot doesn't know, so its rows wait: admit that \
         person, or correct the setting"
    )]
    Stranger(ChatId),
    #[error(
        "The boards belong to the owner who connected Notion, who no longer uses the bot: admit them \
         again, or hand all the rows to another chat by naming it in TG_NOTION_CHAT_IDS"
    )]
    KeeperLeft,
}

pub(crate) async fn vacancy(tx: &mut Tx, settings: &Settings) -> Result<Option<Vacancy>> {
    let mut known: Vec<_> = Audience::all_chats(tx).await?.iter().map(Audience::chat_id).collect();
    known.extend(
        settings.access.owners.iter().chain(&settings.access.allowed).map(|id| ChatId(*id)),
    );
    if known.is_empty() {
        return Ok(Some(Vacancy::NoChatYet));
    }
    let listed = listed_chats(settings);
    if listed.is_empty() && !Audience::owners(tx).await?.is_empty() {
        let keeper = keeper::chat(tx, settings).await?;
        return Ok(keeper.is_none_or(|chat| !known.contains(&chat)).then_some(Vacancy::KeeperLeft));
    }
    Ok(listed.into_iter().find(|chat| !known.contains(chat)).map(Vacancy::Stranger))
}

/// The language of notes on rows that are nobody's.
pub(crate) async fn house_language(tx: &mut Tx, settings: &Settings) -> Result<Language> {
    match Audience::owners(tx).await?.first() {
        Some(owner) => Ok(ChatSettings::of(tx, owner, settings).await?.language),
        None => Ok(settings.language.unwrap_or_default()),
    }
}

async fn board_chats(tx: &mut Tx, settings: &Settings) -> Result<Vec<ChatId>> {
    let mut chats = listed_chats(settings);
    if chats.is_empty() {
        chats.extend(keeper::chat(tx, settings).await?);
    }
    Ok(chats)
}

/// Those in `TG_NOTION_CHAT_IDS`.
fn listed_chats(settings: &Settings) -> Vec<ChatId> {
    settings.notion.iter().flat_map(|notion| &notion.board_chats).map(|id| ChatId(*id)).collect()
}
