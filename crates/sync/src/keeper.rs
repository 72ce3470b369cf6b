//! The owner who connected Notion: `notion_keeper`. The boards are theirs unless a setting names
//! other chats, and they stay so whatever becomes of the list of owners.

use config::Settings;
use db::{Result, Tx};
use people::{Audience, ChatId, SpaceId};

use crate::cell::Print;

/// Until one is noted, it is the first owner. None if there is no owner, or the keeper had themselves erased.
pub async fn chat(tx: &mut Tx, settings: &Settings) -> Result<Option<ChatId>> {
    let noted: Option<(Option<SpaceId>, Option<Print>)> =
        sqlx::query_as("SELECT space_id, chat_hash FROM notion_keeper")
            .fetch_optional(&mut **tx)
            .await?;
    Ok(match (noted, settings.access.owners.first()) {
        (Some((Some(space), _)), _) => Some(Audience::of(tx, space).await?.chat_id()),
        // Someone who was erased may start afresh.
        (Some((None, hash)), _) => {
            let everyone = Audience::everyone(tx).await?;
            everyone.iter().map(Audience::chat_id).find(|chat| Some(hash_of(*chat)) == hash)
        }
        (None, Some(&owner)) => Some(ChatId(owner)),
        (None, None) => Audience::owners(tx).await?.first().map(Audience::chat_id),
    })
}

/// Makes the present keeper the lasting one. Call once Notion is in use.
pub(crate) async fn note(tx: &mut Tx, settings: &Settings) -> Result<()> {
    let Some(chat) = chat(tx, settings).await? else { return Ok(()) };
    let Some(keeper) = Audience::find(tx, chat).await? else { return Ok(()) };
    sqlx::query(
        "INSERT INTO notion_keeper AS old (space_id, chat_hash) VALUES ($1, $2)
         ON CONFLICT (present) DO UPDATE SET space_id = $1, chat_hash = $2 WHERE coalesce(old.space_id, $1) = $1",
    )
    .bind(keeper.space())
    .bind(hash_of(chat))
    .execute(&mut **tx)
    .await?;
    Ok(())
}

fn hash_of(chat: ChatId) -> Print {
    Print::of_text(&chat.to_string())
}
