//! The people and things that facts are about, under all their names.

use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;

use super::{Fact, claim::Entity};

const MAX_AROUND: i64 = 20;

db::id!(EntityId);

/// Finds or makes the entity, and learns its new aliases. `None` if its name has no word worth the name.
pub(super) async fn resolve(
    tx: &mut Tx,
    space: SpaceId,
    entity: &Entity,
) -> Result<Option<EntityId>> {
    // By its name; or else as one known so far only by what is now given as an alias: «дочка» turns out to be Маша.
    let found: Option<(EntityId, bool)> = sqlx::query_as(
        "SELECT id, stems = recall_words($2) FROM entities JOIN entity_aliases USING (space_id)
         WHERE space_id = $1 AND entity_id = id AND (stems = recall_words($2)
             OR stems = recall_words(name) AND stems IN (SELECT recall_words(given) FROM unnest($3::text[]) given))
         ORDER BY 2 DESC, stems = recall_words(name) DESC, id LIMIT 1",
    )
    .bind(space)
    .bind(&entity.name)
    .bind(&entity.aliases)
    .fetch_optional(&mut **tx)
    .await?;
    let id = match found {
        Some((id, true)) => Some(id),
        _ => {
            sqlx::query_scalar(
                "WITH renamed AS (UPDATE entities SET name = $2 WHERE space_id = $1 AND id = $3 RETURNING id),
                      made AS (INSERT INTO entities (space_id, name)
                               SELECT $1, $2 WHERE $3 IS NULL AND recall_words($2) <> '{}' RETURNING id)
                 SELECT id FROM renamed UNION ALL SELECT id FROM made",
            )
            .bind(space)
            .bind(&entity.name)
            .bind(found.map(|(id, _)| id))
            .fetch_optional(&mut **tx)
            .await?
        }
    };
    sqlx::query(
        "INSERT INTO entity_aliases (space_id, entity_id, alias, stems)
         SELECT $1, $2, alias, recall_words(alias) FROM unnest($4::text[] || $3::text) alias
         WHERE $2::bigint IS NOT NULL AND recall_words(alias) <> '{}' ON CONFLICT DO NOTHING",
    )
    .bind(space)
    .bind(id)
    .bind(&entity.name)
    .bind(&entity.aliases)
    .execute(&mut **tx)
    .await?;
    Ok(id)
}

/// The known entity that `text` names, if it names exactly one.
pub(super) async fn only_one_in(
    tx: &mut Tx,
    space: SpaceId,
    text: &Clean,
) -> Result<Option<EntityId>> {
    sqlx::query_scalar(
        "SELECT CASE WHEN count(DISTINCT entity_id) = 1 THEN min(entity_id) END FROM entity_aliases
         WHERE space_id = $1 AND stems <@ (SELECT recall_words($2))",
    )
    .bind(space)
    .bind(text)
    .fetch_one(&mut **tx)
    .await
}

/// The fact's entity, to be found or made again in another space.
pub(super) async fn describe(tx: &mut Tx, fact: &Fact) -> Result<Option<Entity>> {
    let found = sqlx::query_as(
        "SELECT name, ARRAY(SELECT alias FROM entity_aliases WHERE space_id = $1 AND entity_id = $2) FROM entities WHERE space_id = $1 AND id = $2",
    )
    .bind(fact.space_id)
    .bind(fact.entity_id)
    .fetch_optional(&mut **tx)
    .await?;
    Ok(found.map(|(name, aliases)| Entity { name, aliases }))
}

/// The facts of the entities that `text` names, and then those one step away. The person is no
/// step: everything is next to them.
pub(crate) async fn around(tx: &mut Tx, audience: &Audience, text: &Clean) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!(
        "WITH named AS (SELECT array_agg(entity_id) AS ids FROM entity_aliases
                        WHERE space_id = ANY ($1) AND stems <@ (SELECT recall_words(left($2, 2000)))),
              own AS (SELECT id, entity_id, object_id FROM facts, named
                      WHERE ids IS NOT NULL AND space_id = ANY ($1) AND valid_until IS NULL
                        AND (entity_id = ANY (ids) OR object_id = ANY (ids))),
              near AS (SELECT entity_id AS id FROM own UNION SELECT object_id FROM own)
         SELECT ", fact_columns!(), " FROM facts WHERE EXISTS (SELECT FROM own) AND space_id = ANY ($1) AND valid_until IS NULL
           AND (entity_id IN (SELECT id FROM near) OR object_id IN (SELECT id FROM near))
         ORDER BY id IN (SELECT id FROM own) DESC, pinned DESC, significance DESC, id DESC LIMIT $3"
    ))
    .bind(audience.readable())
    .bind(text)
    .bind(MAX_AROUND)
    .fetch_all(&mut **tx)
    .await
}

/// Each entity that `text` names, as its name and aliases, for the extractor to reuse.
pub(super) async fn named_in(tx: &mut Tx, audience: &Audience, text: &Clean) -> Result<Vec<Clean>> {
    sqlx::query_scalar(
        "SELECT left(name || ' = ' || string_agg(alias, ', '), 200) FROM entities JOIN entity_aliases USING (space_id)
         WHERE space_id = ANY ($1) AND entity_id = id GROUP BY space_id, id
         HAVING bool_or(stems <@ (SELECT recall_words($2))) ORDER BY id DESC LIMIT $3",
    )
    .bind(audience.readable())
    .bind(text)
    .bind(MAX_AROUND)
    .fetch_all(&mut **tx)
    .await
}

pub async fn delete_unused(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "DELETE FROM entities WHERE space_id = ANY ($1)
           AND NOT EXISTS (SELECT FROM facts WHERE space_id = entities.space_id AND entity_id = entities.id)
           AND NOT EXISTS (SELECT FROM facts WHERE space_id = entities.space_id AND object_id = entities.id)",
    )
    .bind(audience.readable())
    .execute(&mut **tx)
    .await?;
    Ok(())
}
