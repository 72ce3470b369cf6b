//! Erasing a person from every table.

use db::{Result, Tx};
use people::{Audience, SpaceId, families};

use crate::places::Places;

/// Removes the audience's person with all that they said, were told and added to their family, and
/// queues the trashing of their preferences in Notion.
pub async fn erase(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let person = Audience::lock(tx, audience.space()).await?;
    if person.is_group() {
        return Ok(());
    }
    people::raise_epoch(tx, &person).await?;
    sync::trash_pages_of(tx, &person).await?;
    let others = families::others(tx, &person).await?;
    let mut spaces = Places::of(tx, &person).await?.histories();
    spaces.push(person.own());

    erase_from_groups(tx, &person).await?;
    sqlx::query("DELETE FROM lists WHERE author_id = $1 AND NOT EXISTS (SELECT FROM shopping_items WHERE named_list = lists.id AND author_id <> $1)")
        .bind(person.own())
        .execute(&mut **tx)
        .await?;
    sqlx::query("UPDATE chores SET members = array_remove(members, $1), turns = array_remove(turns, $1), coming = array_remove(coming, $1) WHERE space_id = $2")
        .bind(person.own())
        .bind(person.family())
        .execute(&mut **tx)
        .await?;
    // What another member had said too stays, as theirs.
    sqlx::query(
        "WITH heirs AS (SELECT DISTINCT ON (id) id, persons.space_id AS heir, name FROM facts JOIN persons ON persons.space_id = ANY (co_authors)
                        WHERE author_id = $1 AND persons.space_id <> $1 AND facts.space_id IN (family_id, couple_id) ORDER BY id, 2)
         UPDATE facts SET author_id = heir, author_name = name, co_authors = array_remove(co_authors, heir) FROM heirs WHERE facts.id = heirs.id",
    )
    .bind(person.own())
    .execute(&mut **tx)
    .await?;
    sqlx::query(
        "WITH own AS (SELECT to_jsonb(space) AS space FROM unnest($1::bigint[]) space),
              jobs AS (DELETE FROM jobs USING own WHERE space IN (payload, payload -> 'space', payload -> 'person', payload -> 'invited_by')),
              pushes AS (DELETE FROM notion_sync_queue USING own WHERE space IN (payload -> 'space', payload #> '{target,Record,space}')),
              pace AS (DELETE FROM send_pace WHERE key = ANY ($1))
         DELETE FROM spaces WHERE id = ANY ($1)",
    )
    .bind(spaces)
    .execute(&mut **tx)
    .await?;
    families::dissolve_if_empty(tx, &person).await?;
    if let Some(other) = others.first() {
        let family = Audience::of(tx, other.chat).await?;
        memory::facts::delete_unused_entities(tx, &family).await?;
    }
    Ok(())
}

async fn erase_from_groups(tx: &mut Tx, person: &Audience) -> Result<()> {
    let Some(speaker) = person.speaker() else { return Ok(()) };
    // The new epochs leave the rewriting to jobs that start after this.
    let histories: Vec<SpaceId> = sqlx::query_scalar(
        "WITH rooms AS (SELECT space_id FROM chat_messages WHERE speaker_id = $1 UNION SELECT space_id FROM group_members WHERE person_id = $1),
              histories AS (TABLE rooms UNION SELECT space_id FROM chats WHERE home_id IN (TABLE rooms)),
              epochs AS (UPDATE spaces SET epoch = DEFAULT WHERE id IN (SELECT guard FROM audiences WHERE history IN (TABLE histories)))
         TABLE histories",
    )
    .bind(speaker.id)
    .fetch_all(&mut **tx)
    .await?;
    for history in histories {
        let group = Audience::of(tx, history).await?;
        memory::forgetting::erase_speaker(tx, &group, &speaker).await?;
    }
    Ok(())
}
