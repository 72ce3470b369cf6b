//! Taking facts in, and taking them back.

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use super::{
    Claim, Fact, FactId,
    claim::{Bearing, Entity, NOTE, is_negated, wording_hash},
    entities, get,
};
use crate::{
    preferences::Standing,
    recall::{self, Source},
};

pub enum Learned {
    New {
        fact: Fact,
        replaced: Vec<Fact>,
    },
    /// It was known, and now weighs more.
    Again(Fact),
}

pub async fn learn(
    tx: &mut Tx,
    audience: &Audience,
    standing: &Standing,
    claim: &Claim,
) -> Result<Learned> {
    let entity = match &claim.entity {
        Some(entity) => entities::resolve(tx, audience, entity).await?,
        None if claim.relation == NOTE => entities::only_one_in(tx, audience, &claim.words).await?,
        None => None,
    };
    let value_stems: Vec<String> = sqlx::query_scalar("SELECT recall_words($1)")
        .bind(&claim.value)
        .fetch_one(&mut **tx)
        .await?;
    let rivals: Vec<Fact> = sqlx::query_as(
        "SELECT * FROM facts WHERE space_id = $1 AND valid_until IS NULL
           AND (entity_id IS NOT DISTINCT FROM $2 AND relation = $3 AND $3 <> $7 OR wording_hash = $4 OR id IN ($5, $6))",
    )
    .bind(audience.person())
    .bind(entity)
    .bind(&claim.relation)
    .bind(wording_hash(&claim.words))
    .bind(claim.same_as)
    .bind(claim.replaces)
    .bind(NOTE)
    .fetch_all(&mut **tx)
    .await?;
    let with = |bearing: Bearing| {
        rivals
            .iter()
            .filter(|known| claim.bearing_on(known, entity, &value_stems) == bearing)
            .cloned()
            .collect::<Vec<_>>()
    };
    if let Some(known) = with(Bearing::Repeats).first() {
        return reinforce(tx, audience, known.id, claim).await.map(Learned::Again);
    }

    let object = match claim.value_is_entity {
        true => {
            entities::resolve(
                tx,
                audience,
                &Entity { name: claim.value.clone(), aliases: Vec::new() },
            )
            .await?
        }
        false => None,
    };
    // A message that is read late may tell of what has since changed: it goes straight into history.
    let (newer, replaced): (Vec<_>, Vec<_>) =
        with(Bearing::Contradicts).into_iter().partition(|known| known.valid_from > claim.said_at);
    let successor = newer.iter().min_by_key(|known| known.valid_from);
    let fact: Fact = sqlx::query_as(
        "INSERT INTO facts (space_id, words, wording_hash, entity_id, relation, value, value_stems, object_id, kind,
                            significance, was_told, pinned, valid_from, valid_until, replaced_by, sources, learned_at, used_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $17) RETURNING *",
    )
    .bind(audience.person())
    .bind(&claim.words)
    .bind(wording_hash(&claim.words))
    .bind(entity)
    .bind(&claim.relation)
    .bind(&claim.value)
    .bind(&value_stems)
    .bind(object)
    .bind(claim.kind)
    .bind(claim.significance)
    .bind(claim.was_told)
    .bind(claim.never_fades())
    .bind(claim.said_at)
    .bind(successor.map(|known| known.valid_from))
    .bind(successor.map(|known| known.id))
    .bind(claim.source.as_slice())
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    sqlx::query(
        "UPDATE facts SET valid_until = $3, replaced_by = $4 WHERE space_id = $1 AND id = ANY ($2)",
    )
    .bind(audience.person())
    .bind(replaced.iter().map(|known| known.id).collect::<Vec<_>>())
    .bind(claim.said_at)
    .bind(fact.id)
    .execute(&mut **tx)
    .await?;
    index(tx, audience, standing, &fact).await?;
    Ok(Learned::New { fact, replaced })
}

async fn reinforce(tx: &mut Tx, audience: &Audience, id: FactId, claim: &Claim) -> Result<Fact> {
    sqlx::query_as(
        "UPDATE facts SET used_at = $3, archived = false, significance = least(1, greatest(significance, $4) + 0.05),
             was_told = was_told OR $5, pinned = pinned OR $6, sources = ARRAY(SELECT DISTINCT unnest(sources || $7))
         WHERE space_id = $1 AND id = $2 RETURNING *",
    )
    .bind(audience.person())
    .bind(id)
    .bind(tx.now())
    .bind(claim.significance)
    .bind(claim.was_told)
    .bind(claim.never_fades())
    .bind(claim.source.as_slice())
    .fetch_one(&mut **tx)
    .await
}

async fn index(tx: &mut Tx, audience: &Audience, standing: &Standing, fact: &Fact) -> Result<()> {
    match standing.chat_memory {
        true => {
            recall::index(tx, audience, Source::Fact(fact.id.0), &fact.words, fact.valid_from).await
        }
        false => Ok(()),
    }
}

/// Deletes the fact as if it had never been learned: what it replaced holds again.
pub async fn undo(tx: &mut Tx, audience: &Audience, id: FactId) -> Result<Option<Fact>> {
    let Some(fact) = get(tx, audience, id).await? else { return Ok(None) };
    sqlx::query(
        "WITH gone AS (DELETE FROM facts WHERE space_id = $1 AND id = $2)
         UPDATE facts SET valid_until = $3, replaced_by = $4 WHERE space_id = $1 AND replaced_by = $2",
    )
    .bind(audience.person())
    .bind(id)
    .bind(fact.valid_until)
    .bind(fact.replaced_by)
    .execute(&mut **tx)
    .await?;
    recall::remove(tx, audience, Source::Fact(id.0)).await?;
    entities::delete_unused(tx, audience).await?;
    Ok(Some(fact))
}

/// Puts the person's own words in place of a fact that was wrong, which is therefore no history.
pub async fn correct(
    tx: &mut Tx,
    audience: &Audience,
    standing: &Standing,
    id: FactId,
    told: &Claim,
) -> Result<Option<Fact>> {
    let corrected: Option<Fact> = sqlx::query_as(
        "UPDATE facts SET words = $3, wording_hash = $4, value = $5, value_stems = recall_words($5), object_id = NULL,
             relation = CASE WHEN $6 = $9 THEN relation ELSE $6 END, sources = sources || $7,
             was_told = true, pinned = true, archived = false, used_at = $8
         WHERE space_id = $1 AND id = $2 RETURNING *",
    )
    .bind(audience.person())
    .bind(id)
    .bind(&told.words)
    .bind(wording_hash(&told.words))
    .bind(&told.value)
    .bind(&told.relation)
    .bind(told.source.as_slice())
    .bind(tx.now())
    .bind(NOTE)
    .fetch_optional(&mut **tx)
    .await?;
    if let Some(fact) = &corrected {
        recall::remove(tx, audience, Source::Fact(id.0)).await?;
        index(tx, audience, standing, fact).await?;
        entities::delete_unused(tx, audience).await?;
    }
    Ok(corrected)
}

pub async fn pin(
    tx: &mut Tx,
    audience: &Audience,
    id: FactId,
    pinned: bool,
) -> Result<Option<Fact>> {
    sqlx::query_as("UPDATE facts SET pinned = $3, archived = false, used_at = $4 WHERE space_id = $1 AND id = $2 RETURNING *")
        .bind(audience.person())
        .bind(id)
        .bind(pinned)
        .bind(tx.now())
        .fetch_optional(&mut **tx)
        .await
}

/// Folds each current fact into the oldest one that says the same. Corrections and undoing can make such pairs.
pub async fn merge_duplicates(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let pairs: Vec<(FactId, Clean, FactId, Clean)> = sqlx::query_as(
        "WITH current AS (SELECT * FROM facts WHERE space_id = $1 AND valid_until IS NULL),
              pairs AS (SELECT id, min(id) OVER (PARTITION BY wording_hash) AS first FROM current
                        UNION SELECT id, min(id) OVER (PARTITION BY entity_id, relation, value_stems) FROM current
                              WHERE relation <> $2 AND value_stems <> '{}')
         SELECT copy.id, copy.words, kept.id, kept.words
         FROM pairs JOIN current copy USING (id) JOIN current kept ON kept.id = first WHERE first <> pairs.id ORDER BY 1 DESC",
    )
    .bind(audience.person())
    .bind(NOTE)
    .fetch_all(&mut **tx)
    .await?;
    for (copy, _, kept, _) in
        pairs.into_iter().filter(|(_, one, _, other)| is_negated(one) == is_negated(other))
    {
        sqlx::query(
            "WITH copy AS (DELETE FROM facts WHERE space_id = $1 AND id = $2 RETURNING *),
                  history AS (UPDATE facts SET replaced_by = $3 WHERE space_id = $1 AND replaced_by = $2)
             UPDATE facts kept SET sources = ARRAY(SELECT DISTINCT unnest(kept.sources || copy.sources)),
                 significance = greatest(kept.significance, copy.significance), used_at = greatest(kept.used_at, copy.used_at),
                 was_told = kept.was_told OR copy.was_told, pinned = kept.pinned OR copy.pinned,
                 archived = kept.archived AND copy.archived
             FROM copy WHERE kept.space_id = $1 AND kept.id = $3",
        )
        .bind(audience.person())
        .bind(copy)
        .bind(kept)
        .execute(&mut **tx)
        .await?;
        recall::remove(tx, audience, Source::Fact(copy.0)).await?;
    }
    entities::delete_unused(tx, audience).await
}

/// Indexes what was remembered while memory was off.
pub async fn reindex(tx: &mut Tx, audience: &Audience, standing: &Standing) -> Result<()> {
    let missing: Vec<Fact> = sqlx::query_as(
        "SELECT * FROM facts WHERE space_id = $1 AND NOT EXISTS (SELECT FROM recall_entries WHERE space_id = $2 AND fact_id = facts.id)",
    )
    .bind(audience.person())
    .bind(audience.space())
    .fetch_all(&mut **tx)
    .await?;
    for fact in missing {
        index(tx, audience, standing, &fact).await?;
    }
    Ok(())
}
