//! Asking a chat before its preferences go to someone else's Notion: `told_of_notion`.

use config::{NotionDatabase, Settings};
use db::{Result, Tx};
use people::Audience;

use crate::{
    Event, Notice,
    chat::{Chat, Part},
    databases,
    links::Links,
    mapping,
};

/// The databases that show preferences.
pub(crate) const DATABASES: [NotionDatabase; 2] =
    [NotionDatabase::Preferences, NotionDatabase::Profiles];

/// What a chat is to be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Whether its preferences may go to Notion.
    MayGo,
    /// Some are there already: whether they may stay, and the rest follow.
    MayStay,
}

/// The question, if one is due. It then counts as asked, so the caller must send it in `tx`.
pub async fn take_question(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
) -> Result<Option<Question>> {
    let question = due_question(tx, audience, settings).await?;
    if question.is_some() {
        sqlx::query(
            "INSERT INTO told_of_notion (space_id, asked) VALUES ($1, true)
             ON CONFLICT (space_id) DO UPDATE SET asked = true",
        )
        .bind(audience.space())
        .execute(&mut **tx)
        .await?;
    }
    Ok(question)
}

/// Notes the chat's yes, and sends what has waited for it. Only the chat itself may cause this.
pub async fn agree(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let noted = sqlx::query(
        "INSERT INTO told_of_notion AS old (space_id, asked, agreed) VALUES ($1, true, true)
         ON CONFLICT (space_id) DO UPDATE SET asked = true, agreed = true WHERE NOT old.agreed",
    )
    .bind(audience.space())
    .execute(&mut **tx)
    .await?;
    for database in DATABASES.into_iter().filter(|_| noted.rows_affected() > 0) {
        for id in mapping::ids(tx, database, audience).await? {
            mapping::push(tx, database, audience.space(), id).await?;
        }
    }
    Ok(())
}

pub(crate) async fn is_given(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT FROM told_of_notion WHERE space_id = $1 AND agreed)")
        .bind(audience.space())
        .fetch_one(&mut **tx)
        .await
}

/// Has the chat asked, if that is due. The one question must not be spent on someone out of reach.
pub(crate) async fn ask(tx: &mut Tx, audience: &Audience, settings: &Settings) -> Result<()> {
    // Someone with no name has never written from Telegram, so the bot can't write to them there.
    let can_hear =
        audience.is_reachable() && (audience.is_in_terminal() || !audience.name().is_empty());
    if can_hear && due_question(tx, audience, settings).await?.is_some() {
        tx.enqueue(&Notice { space: audience.space(), event: Event::AskConsent }).await?;
    }
    Ok(())
}

/// A chat is asked once, when it has something that would go and there is somewhere for it to go.
async fn due_question(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
) -> Result<Option<Question>> {
    let Some(notion) = &settings.notion else { return Ok(None) };
    let chat = Chat::new(tx, settings, NotionDatabase::Preferences, audience.clone()).await?;
    if chat.part != Part::Undecided
        || was_asked(tx, audience).await?
        || mapping::ids(tx, NotionDatabase::Preferences, audience).await?.is_empty()
    {
        return Ok(None);
    }
    let mut question = None;
    for database in DATABASES {
        let stored = databases::get(tx, database).await?;
        if stored.remembered.is_none() && !notion.databases.contains_key(&database) {
            continue;
        }
        if let Some(source) = stored.source
            && !Links::new(database, source).records(tx, audience.space()).await?.is_empty()
        {
            return Ok(Some(Question::MayStay));
        }
        question = Some(Question::MayGo);
    }
    Ok(question)
}

async fn was_asked(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT FROM told_of_notion WHERE space_id = $1 AND asked)")
        .bind(audience.space())
        .fetch_one(&mut **tx)
        .await
}
