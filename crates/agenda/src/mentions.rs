//! Finds what on the agenda has certain words.

use db::{Result, Tx};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    errands::ErrandId, events::EventId, goods::GoodId, items::ItemId, lists::ListId,
    reminders::ReminderId,
};

/// Stored while a deletion waits for confirmation, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Reminder(ReminderId),
    Errand(ErrandId),
    Item(ItemId),
    Event(EventId),
    Good(GoodId),
    List(ListId),
}

pub struct Mention {
    pub entry: Entry,
    pub words: Clean,
    pub whose: Whose,
}

/// Reminders, items, events, lists and their entries, past and finished ones too, less what subscriptions bring. `stems` are as SQL's `mentions` takes them.
pub async fn find(tx: &mut Tx, audience: &Audience, stems: &[String]) -> Result<Vec<Mention>> {
    let rows = sqlx::query_as(
        "SELECT 'reminder', id, subject, space_id FROM reminders WHERE space_id = $1 AND mentions(subject, $4)
         UNION ALL SELECT 'item', id, title, space_id FROM items
                   WHERE space_id = $1 AND NOT removed AND mentions(title || ' ' || array_to_string(tags, ' '), $4)
         UNION ALL SELECT 'event', id, title, space_id FROM events
                   WHERE space_id = ANY ($2) AND calendar_id IS NULL
                       AND mentions(concat_ws(' ', title, details ->> 'place', details ->> 'note', details ->> 'who', details ->> 'escort'), $4)
         UNION ALL SELECT 'good', id, name, space_id FROM shopping_items WHERE space_id = ANY ($2) AND (named_list IS NOT NULL OR space_id = $3) AND mentions(name, $4)
         UNION ALL SELECT 'list', id, name, space_id FROM lists WHERE space_id = ANY ($2) AND mentions(name, $4)
         ORDER BY 2",
    )
    .bind(audience.space())
    .bind(audience.readable())
    .bind(audience.space_of(Whose::Family))
    .bind(stems)
    .fetch_all(&mut **tx)
    .await?;
    Ok(mentions(rows, audience))
}

/// The reminders, items and events whose words have `part` in them, latest first. It is in lower case, without ё.
/// Of a subscription's events with one title, only the next and the last are found.
pub async fn containing(
    tx: &mut Tx,
    audience: &Audience,
    part: &str,
    with_finished: bool,
) -> Result<Vec<Mention>> {
    let rows = sqlx::query_as(
        "SELECT sort, id, words, space_id FROM (
             SELECT 'reminder' AS sort, id, subject AS words, space_id, updated_at FROM reminders
             WHERE space_id = $1 AND ($4 OR next_at IS NOT NULL OR EXISTS (
                 SELECT FROM occurrences WHERE space_id = $1 AND reminder_id = reminders.id AND again_at IS NOT NULL))
             UNION ALL SELECT 'item', id, title, space_id, updated_at FROM items
                       WHERE space_id = $1 AND NOT removed AND kind <> 'journal' AND ($4 OR stage IN ('open', 'started'))
             UNION ALL (SELECT DISTINCT ON (coalesce(-calendar_id, id), title, over_at <= $5) 'event', id, title, space_id, updated_at
                        FROM events WHERE space_id = ANY ($2) AND ($4 OR coalesce(over_at, 'infinity') > $5)
                        ORDER BY coalesce(-calendar_id, id), title, over_at <= $5, greatest(starts_at - $5, $5 - starts_at))
         ) named WHERE strpos(translate(lower(words), 'ё''’', 'е'), $3) > 0 ORDER BY updated_at DESC, id DESC",
    )
    .bind(audience.space())
    .bind(audience.readable())
    .bind(part)
    .bind(with_finished)
    .bind(tx.now())
    .fetch_all(&mut **tx)
    .await?;
    Ok(mentions(rows, audience))
}

fn mentions(rows: Vec<(String, i64, Clean, SpaceId)>, audience: &Audience) -> Vec<Mention> {
    let mention = |(table, id, words, space): (String, i64, Clean, SpaceId)| {
        let entry = match table.as_str() {
            "reminder" => Entry::Reminder(ReminderId(id)),
            "item" => Entry::Item(ItemId(id)),
            "event" => Entry::Event(EventId(id)),
            "list" => Entry::List(ListId(id)),
            _ => Entry::Good(GoodId(id)),
        };
        Mention { entry, words, whose: audience.whose(space) }
    };
    rows.into_iter().map(mention).collect()
}

/// The errands that `asker` set in the audience's chat, by the words that they were asked in.
pub async fn errands(
    tx: &mut Tx,
    audience: &Audience,
    asker: SpaceId,
    stems: &[String],
) -> Result<Vec<(ErrandId, Clean)>> {
    sqlx::query_as(
        "SELECT errand_id, words FROM reminders JOIN family_errands ON family_errands.id = errand_id
         WHERE space_id = $1 AND asker_id = $2 AND mentions(words, $3) ORDER BY reminders.id",
    )
    .bind(audience.space())
    .bind(asker)
    .bind(stems)
    .fetch_all(&mut **tx)
    .await
}
