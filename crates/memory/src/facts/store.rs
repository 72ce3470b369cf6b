//! Taking facts in, and taking them back.

use config::Settings;
use db::{Result, Tx};
use people::{Audience, SpaceId, Whose, families};
use sanitize::Clean;
use sqlx::types::Json;
use when::Zone;

use super::{
    Claim, Fact, FactId,
    bearing::{Bearing, figures},
    claim::{Entity, HOUSEHOLD, NOTE, is_negated, wording_hash},
    entities, get,
    indexing::index,
    rivals::{rivals, value_stems},
};

pub enum Learned {
    New {
        fact: Fact,
        replaced: Vec<Fact>,
        /// One that it may replace as well as add to, or one that others see, which stands until the person says.
        rival: Option<Box<Fact>>,
    },
    /// It was known, and now weighs more.
    Again(Fact),
}

pub async fn learn(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    claim: &Claim,
) -> Result<Learned> {
    let space = audience.space_of(claim.whose);
    let whose = audience.whose(space);
    let claim =
        &if whose == Whose::Own { claim.clone() } else { claim.fit_to_share() }.with_household();
    let entity = match &claim.entity {
        Some(entity) => entities::resolve(tx, space, entity).await?,
        None if claim.relation == NOTE => entities::only_one_in(tx, space, &claim.words).await?,
        None => None,
    };
    let value_stems = value_stems(tx, &claim.value).await?;
    // A fact changes nothing for those who can't see it.
    let may_close_shared =
        whose == Whose::Family || families::members(tx, audience).await?.len() == 1;
    let rivals = rivals(tx, audience, claim, entity, &value_stems).await?;
    let with = |wanted: Bearing| {
        let alike = rivals.iter().filter(|(_, bearing)| *bearing == wanted);
        Vec::from_iter(alike.map(|(known, _)| known.clone()))
    };
    // What its author has made personal is not shared by saying it again.
    let is_here = |known: &&Fact| known.space_id == space || !claim.is_moved;
    if let Some(known) = with(Bearing::Repeats).iter().find(is_here) {
        return reinforce(tx, known.id, claim).await.map(Learned::Again);
    }

    let object = match claim.value_is_entity {
        true => {
            entities::resolve(tx, space, &Entity { name: claim.value.clone(), aliases: Vec::new() })
                .await?
        }
        false => None,
    };
    let (contradicted, mut shared): (Vec<_>, Vec<_>) =
        with(Bearing::Contradicts).into_iter().partition(|known| {
            may_close_shared || [Whose::Own, whose].contains(&audience.whose(known.space_id))
        });
    // Where two such stand side by side already, a third is one more.
    let doubted =
        <[_; 1]>::try_from(with(Bearing::MayReplace)).ok().filter(|_| contradicted.is_empty());
    let rival =
        shared.pop().or(doubted.map(|[one]| one)).filter(|known| known.valid_from <= claim.said_at);
    // A message that is read late may tell of what has since changed: it goes straight into history.
    let (newer, replaced): (Vec<_>, Vec<_>) =
        contradicted.into_iter().partition(|known| known.valid_from > claim.said_at);
    let successor = newer.iter().min_by_key(|known| known.valid_from);
    let fact: Fact = sqlx::query_as(concat!(
        "INSERT INTO facts (space_id, words, wording_hash, entity_id, relation, value, value_stems, object_id, kind,
                            significance, was_told, pinned, valid_from, valid_until, replaced_by, sources, learned_at, used_at,
                            exclusive, routine, author_id, author_name)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $17, $18, $19, $20, $21) RETURNING ", fact_columns!()
    ))
    .bind(space)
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
    .bind(claim.is_exclusive)
    .bind(claim.routine.as_ref().map(Json))
    .bind(claim.author_id())
    .bind(claim.author_name())
    .fetch_one(&mut **tx)
    .await?;
    sqlx::query("UPDATE facts SET valid_until = $3, replaced_by = $4 WHERE space_id = ANY ($1) AND id = ANY ($2)")
        .bind(audience.readable())
        .bind(replaced.iter().map(|known| known.id).collect::<Vec<_>>())
        .bind(claim.said_at)
        .bind(fact.id)
        .execute(&mut **tx)
        .await?;
    index(tx, audience, settings, &fact).await?;
    Ok(Learned::New { fact, replaced, rival: rival.map(Box::new) })
}

/// Closes the `old` fact in favour of the `new` one, and returns it; `None` if it no longer held.
pub async fn replace(
    tx: &mut Tx,
    audience: &Audience,
    old: FactId,
    new: &Fact,
) -> Result<Option<Fact>> {
    sqlx::query_as(concat!(
        "UPDATE facts SET valid_until = greatest(valid_from, $3), replaced_by = $4
         WHERE space_id = ANY ($1) AND id = $2 AND id <> $4 AND (valid_until IS NULL OR replaced_by = $4) RETURNING ", fact_columns!()
    ))
    .bind(audience.readable())
    .bind(old)
    .bind(new.valid_from)
    .bind(new.id)
    .fetch_optional(&mut **tx)
    .await
}

/// Takes [`replace`] back, and returns the `old` fact; `None` unless it is the `new` one that closed it.
pub async fn reopen(
    tx: &mut Tx,
    audience: &Audience,
    old: FactId,
    new: FactId,
) -> Result<Option<Fact>> {
    sqlx::query_as(concat!(
        "UPDATE facts SET valid_until = NULL, replaced_by = NULL
         WHERE space_id = ANY ($1) AND id = $2 AND replaced_by = $3 RETURNING ",
        fact_columns!()
    ))
    .bind(audience.readable())
    .bind(old)
    .bind(new)
    .fetch_optional(&mut **tx)
    .await
}

async fn reinforce(tx: &mut Tx, id: FactId, claim: &Claim) -> Result<Fact> {
    sqlx::query_as(concat!(
        "UPDATE facts SET used_at = $2, archived = false, significance = least(1, greatest(significance, $3) + 0.05),
             was_told = was_told OR $4, pinned = pinned OR $5, sources = ARRAY(SELECT DISTINCT unnest(sources || $6)),
             routine = coalesce($7, routine),
             relation = coalesce($9, relation), entity_id = CASE WHEN $9 IS NULL THEN entity_id END, co_authors = ARRAY(SELECT unnest(co_authors || $8::bigint) EXCEPT SELECT author_id)
         WHERE id = $1 RETURNING ", fact_columns!()
    ))
    .bind(id)
    .bind(tx.now())
    .bind(claim.significance)
    .bind(claim.was_told)
    .bind(claim.never_fades())
    .bind(claim.source.as_slice())
    .bind(claim.routine.as_ref().map(Json))
    .bind(claim.author_id())
    .bind((claim.relation == HOUSEHOLD).then_some(HOUSEHOLD))
    .fetch_one(&mut **tx)
    .await
}

/// Deletes the fact as if it had never been learned: what it replaced holds again.
pub async fn undo(tx: &mut Tx, audience: &Audience, id: FactId) -> Result<Option<Fact>> {
    let Some(fact) = get(tx, audience, id).await? else { return Ok(None) };
    delete(tx, &fact, &audience.readable()).await?;
    entities::delete_unused(tx, audience).await?;
    Ok(Some(fact))
}

/// Also reopens what it had replaced in those `spaces`.
pub(super) async fn delete(tx: &mut Tx, fact: &Fact, spaces: &[SpaceId]) -> Result<()> {
    sqlx::query(
        "WITH gone AS (DELETE FROM facts WHERE id = $2)
         UPDATE facts SET valid_until = $3, replaced_by = $4 WHERE space_id = ANY ($1) AND replaced_by = $2",
    )
    .bind(spaces)
    .bind(fact.id)
    .bind(fact.valid_until)
    .bind(fact.replaced_by)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Puts the person's own words in place of a fact that was wrong, which is therefore no history.
pub async fn correct(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
    told: &Claim,
) -> Result<Option<Fact>> {
    let value_stems = value_stems(tx, &told.value).await?;
    let corrected: Option<Fact> = sqlx::query_as(concat!(
        "UPDATE facts SET words = $3, wording_hash = $4, value = $5, value_stems = $10, object_id = NULL,
             relation = CASE WHEN $6 = $9 THEN relation ELSE $6 END, sources = sources || $7,
             was_told = true, pinned = true, archived = false, used_at = $8, routine = $11, author_id = $12, author_name = $13,
             co_authors = ARRAY(SELECT unnest(co_authors || author_id) EXCEPT VALUES ($12::bigint), (NULL))
         WHERE space_id = ANY ($1) AND id = $2 RETURNING ", fact_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(&told.words)
    .bind(wording_hash(&told.words))
    .bind(&told.value)
    .bind(&told.relation)
    .bind(told.source.as_slice())
    .bind(tx.now())
    .bind(NOTE)
    .bind(value_stems)
    .bind(told.routine.as_ref().map(Json))
    .bind(told.author_id())
    .bind(told.author_name())
    .fetch_optional(&mut **tx)
    .await?;
    if let Some(fact) = &corrected {
        index_anew(tx, audience, settings, fact).await?;
        entities::delete_unused(tx, audience).await?;
    }
    Ok(corrected)
}

/// Puts the routines that the speaker stated before they had a zone into the one that they have chosen.
pub async fn settle_routines(tx: &mut Tx, audience: &Audience, zone: Zone) -> Result<()> {
    sqlx::query(
        "UPDATE facts SET routine = routine || jsonb_build_object('zone', $3::text, 'zone_is_assumed', false)
         WHERE space_id = ANY ($1) AND author_id = $2 AND routine IS NOT NULL AND routine -> 'zone_is_assumed' = 'true'",
    )
    .bind(audience.readable())
    .bind(audience.speaker_id())
    .bind(zone.to_string())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The calendar takes over its hours. The fact stays, in `words` that name none and so can't go stale.
pub async fn clear_routine(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
    words: &Clean,
) -> Result<()> {
    let value_stems = value_stems(tx, words).await?;
    let fact: Option<Fact> = sqlx::query_as(concat!(
        "UPDATE facts SET routine = NULL, words = $3, wording_hash = $4, value = $3, value_stems = $5
         WHERE space_id = ANY ($1) AND id = $2 RETURNING ", fact_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(words)
    .bind(wording_hash(words))
    .bind(value_stems)
    .fetch_optional(&mut **tx)
    .await?;
    match fact {
        Some(fact) => index_anew(tx, audience, settings, &fact).await,
        None => Ok(()),
    }
}

/// A chat whose memory is off gets no new entry, and must not keep the old one.
async fn index_anew(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    fact: &Fact,
) -> Result<()> {
    sqlx::query("DELETE FROM recall_entries WHERE fact_id = $1")
        .bind(fact.id)
        .execute(&mut **tx)
        .await?;
    index(tx, audience, settings, fact).await
}

pub async fn pin(
    tx: &mut Tx,
    audience: &Audience,
    id: FactId,
    pinned: bool,
) -> Result<Option<Fact>> {
    sqlx::query_as(concat!("UPDATE facts SET pinned = $3, archived = false, used_at = $4 WHERE space_id = ANY ($1) AND id = $2 RETURNING ", fact_columns!()))
        .bind(audience.readable())
        .bind(id)
        .bind(pinned)
        .bind(tx.now())
        .fetch_optional(&mut **tx)
        .await
}

/// Folds each current fact into the oldest one of the same memory and author that says the same.
/// Corrections and undoing can make such pairs.
pub async fn merge_duplicates(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let pairs: Vec<(FactId, Clean, FactId, Clean)> = sqlx::query_as(
        "WITH current AS (SELECT id, words, space_id, author_id, wording_hash, entity_id, relation, value_stems
                          FROM facts WHERE space_id = ANY ($1) AND valid_until IS NULL),
              pairs AS (SELECT id, min(id) OVER (PARTITION BY space_id, author_id, wording_hash) AS first FROM current
                        UNION SELECT id, min(id) OVER (PARTITION BY space_id, author_id, entity_id, relation, value_stems) FROM current
                              WHERE relation <> $2 AND value_stems <> '{}')
         SELECT copy.id, copy.words, kept.id, kept.words
         FROM pairs JOIN current copy USING (id) JOIN current kept ON kept.id = first WHERE first <> pairs.id ORDER BY 1 DESC",
    )
    .bind(audience.readable())
    .bind(NOTE)
    .fetch_all(&mut **tx)
    .await?;
    let are_same = |one: &str, other: &str| {
        is_negated(one) == is_negated(other) && figures(one) == figures(other)
    };
    for (copy, _, kept, _) in pairs.into_iter().filter(|(_, one, _, other)| are_same(one, other)) {
        sqlx::query(
            "WITH copy AS (DELETE FROM facts WHERE id = $2 RETURNING sources, significance, used_at, was_told, pinned, archived),
                  history AS (UPDATE facts SET replaced_by = $3 WHERE space_id = ANY ($1) AND replaced_by = $2)
             UPDATE facts kept SET sources = ARRAY(SELECT DISTINCT unnest(kept.sources || copy.sources)),
                 significance = greatest(kept.significance, copy.significance), used_at = greatest(kept.used_at, copy.used_at),
                 was_told = kept.was_told OR copy.was_told, pinned = kept.pinned OR copy.pinned,
                 archived = kept.archived AND copy.archived
             FROM copy WHERE kept.id = $3",
        )
        .bind(audience.readable())
        .bind(copy)
        .bind(kept)
        .execute(&mut **tx)
        .await?;
    }
    entities::delete_unused(tx, audience).await
}
