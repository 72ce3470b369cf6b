//! The known facts that a claim may repeat or replace. It writes nothing.

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use super::{
    Claim, Fact, FactId,
    bearing::{Bearing, Said, rival_words},
    claim::{DOSE, NOTE, Resolved, hashes_either_way, signs},
    dependants,
    entities::{self, EntityId},
};

/// Of the facts that share words with a claim, so many are compared with it.
const MAX_ALIKE: i64 = 24;

/// The fact whose place the claim would take, or be asked about, if it were learned.
pub async fn would_replace(
    tx: &mut Tx,
    audience: &Audience,
    claim: &Claim,
) -> Result<Option<Fact>> {
    let entity = match claim.relation == NOTE {
        true => entities::only_one_in(tx, audience.space_of(claim.whose), &claim.words).await?,
        false => None,
    };
    let value_stems = value_stems(tx, &claim.value).await?;
    let mut rivals = rivals(tx, audience, claim, entity, &value_stems).await?;
    rivals.retain(|(_, bearing)| *bearing != Bearing::None);
    rivals.sort_by_key(|(_, bearing)| *bearing);
    Ok(match rivals.pop() {
        Some((known, Bearing::Contradicts)) => Some(known),
        Some((known, Bearing::MayReplace)) if rivals.is_empty() => Some(known),
        _ => None,
    })
}

/// Oldest first, each with what the claim means for it, which is never `ReplacesIfAlone`.
pub(super) async fn rivals(
    tx: &mut Tx,
    audience: &Audience,
    claim: &Claim,
    entity: Option<EntityId>,
    value_stems: &[String],
) -> Result<Vec<(Fact, Bearing)>> {
    let alike =
        if claim.relation == DOSE { Vec::new() } else { alike(tx, audience, &claim.words).await? };
    let rivals: Vec<Fact> = sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND valid_until IS NULL
           AND (entity_id IS NOT DISTINCT FROM $2 AND relation = $3 AND $3 <> $7 OR wording_hash = ANY ($4) OR id IN ($5, $6) OR id = ANY ($8))
         ORDER BY id"
    ))
    .bind(audience.readable())
    .bind(entity)
    .bind(&claim.relation)
    .bind(hashes_either_way(&claim.words))
    .bind(claim.same_as)
    .bind(claim.replaces)
    .bind(NOTE)
    .bind(&alike)
    .fetch_all(&mut **tx)
    .await?;
    let people = match alike.is_empty() {
        true => Vec::new(),
        false => dependants(tx, audience).await?.into_iter().map(|(one, _)| one).collect(),
    };
    let said = Said::of(&claim.words, &people);
    let resolved = Resolved { entity, value_stems, said: &said, people: &people };
    let mut bearings =
        Vec::from_iter(rivals.iter().map(|known| claim.bearing_on(known, &resolved)));
    Bearing::settle(&mut bearings);
    Ok(rivals.into_iter().zip(bearings).collect())
}

/// The current facts that share the most words with these.
async fn alike(tx: &mut Tx, audience: &Audience, words: &str) -> Result<Vec<FactId>> {
    // The stems of a note's value are those of its words. For any other fact, the index has them.
    sqlx::query_scalar(
        "WITH said AS MATERIALIZED (SELECT recall_words($2) AS wanted)
         SELECT id FROM said, facts, LATERAL (SELECT CASE WHEN relation = $3 THEN value_stems ELSE coalesce(
                 (SELECT words FROM recall_entries WHERE fact_id = facts.id LIMIT 1), value_stems) END AS stems OFFSET 0) own
         WHERE space_id = ANY ($1) AND valid_until IS NULL AND relation <> $4 AND stems && wanted
         ORDER BY (SELECT count(*) FROM unnest(stems) stem WHERE stem = ANY (wanted)) DESC, id DESC LIMIT $5",
    )
    .bind(audience.readable())
    .bind(format!("{words} {}", rival_words(words)))
    .bind(NOTE)
    .bind(DOSE)
    .bind(MAX_ALIKE)
    .fetch_all(&mut **tx)
    .await
}

pub(super) async fn value_stems(tx: &mut Tx, value: &Clean) -> Result<Vec<String>> {
    let mut stems: Vec<String> =
        sqlx::query_scalar("SELECT recall_words($1)").bind(value).fetch_one(&mut **tx).await?;
    stems.extend(Some(signs(value)).filter(|signs| !signs.is_empty()));
    Ok(stems)
}
