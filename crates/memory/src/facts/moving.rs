//! Facts that pass from one memory to another: by a button, on joining a family and on leaving it.

use config::Settings;
use db::{Result, Tx};
use people::{Audience, SpaceId, Whose, families};
use sanitize::Clean;

use super::{Claim, Fact, FactId, Learned, entities, get, learn, store::delete};

/// What holds now in family memory and is the speaker's to decide on: all that no other member put there.
pub async fn in_care_of(tx: &mut Tx, audience: &Audience) -> Result<Vec<Fact>> {
    let others = other_members(tx, audience).await?;
    sqlx::query_as(concat!("SELECT ", fact_columns!(), " FROM facts WHERE space_id = $1 AND author_id <> ALL ($2) AND valid_until IS NULL ORDER BY id"))
        .bind(audience.family())
        .bind(others)
        .fetch_all(&mut **tx)
        .await
}

/// Returns the fact as it stands in its new place; `None` if it is gone, or another member's too.
pub async fn move_to(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
    whose: Whose,
) -> Result<Option<Fact>> {
    let others = other_members(tx, audience).await?;
    let is_joint: bool = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM facts WHERE space_id = ANY ($1) AND id = $2 AND co_authors && $3)",
    )
    .bind(shared_spaces(audience))
    .bind(id)
    .bind(others)
    .fetch_one(&mut **tx)
    .await?;
    if is_joint { Ok(None) } else { relocate(tx, audience, settings, id, whose).await }
}

/// Keeps a fact in the speaker's care from a newcomer, even one that another member has said too.
pub async fn withhold(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
) -> Result<()> {
    relocate(tx, audience, settings, id, Whose::Own).await.map(drop)
}

async fn relocate(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    id: FactId,
    whose: Whose,
) -> Result<Option<Fact>> {
    let fact = get(tx, audience, id).await?;
    let others = other_members(tx, audience).await?;
    let is_movable = |fact: &Fact| {
        fact.valid_until.is_none() && fact.author_id.is_none_or(|author| !others.contains(&author))
    };
    let Some(fact) = fact.filter(is_movable) else { return Ok(None) };
    if fact.space_id == audience.space_of(whose) {
        return Ok(Some(fact));
    }
    let claim = restated(tx, &fact, whose).await?;
    // What it had closed in family memory holds again there, as if it had never been shared.
    delete(tx, &fact, &shared_spaces(audience)).await?;
    let moved = relearn(tx, audience, settings, &fact, &claim).await?;
    sqlx::query("UPDATE facts SET replaced_by = $3 WHERE space_id = $1 AND replaced_by = $2")
        .bind(audience.own())
        .bind(id)
        .bind(moved.id)
        .execute(&mut **tx)
        .await?;
    entities::delete_unused(tx, audience).await?;
    Ok(Some(moved))
}

/// Copies facts of the family that a person was in `before` to the one that they are in `now`: those that they gave, or `all`.
/// What no longer holds goes to their personal history, since nobody was asked about sharing it.
pub async fn carry_over(
    tx: &mut Tx,
    before: &Audience,
    now: &Audience,
    settings: &Settings,
    all: bool,
) -> Result<()> {
    let given: Vec<Fact> = sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), " FROM facts WHERE space_id = $1 AND valid_until IS NULL AND ($3 OR $2 = ANY (co_authors || author_id)) ORDER BY id"
    ))
    .bind(before.family())
    .bind(now.own())
    .bind(all)
    .fetch_all(&mut **tx)
    .await?;
    for fact in given {
        let mut claim = restated(tx, &fact, Whose::Family).await?;
        claim.author = now.speaker().filter(|_| !all).map(|me| (me.id, me.name)).or(claim.author);
        relearn(tx, now, settings, &fact, &claim).await?;
    }
    sqlx::query(
        "INSERT INTO facts (space_id, words, wording_hash, relation, value, value_stems, exclusive, kind, significance, was_told, pinned,
                            valid_from, valid_until, sources, learned_at, used_at, author_id, author_name, copy_of)
         SELECT $2, words, wording_hash, relation, value, value_stems, exclusive, kind, significance, was_told, pinned,
                valid_from, valid_until, sources, learned_at, used_at, author_id, author_name, coalesce(copy_of, id)
         FROM facts WHERE space_id = $1 AND author_id = $2 AND valid_until IS NOT NULL",
    )
    .bind(before.family())
    .bind(now.own())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// On joining, what no longer holds is withdrawn to its author, who wasn't shown it.
pub async fn withdraw_history(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let others = other_members(tx, audience).await?;
    sqlx::query(
        "UPDATE facts SET space_id = $2, entity_id = NULL, object_id = NULL
         WHERE space_id = $1 AND author_id <> ALL ($3) AND valid_until IS NOT NULL",
    )
    .bind(audience.family())
    .bind(audience.own())
    .bind(others)
    .execute(&mut **tx)
    .await?;
    entities::delete_unused(tx, audience).await
}

/// Makes the facts of the audience's couple their authors' own; one that both have said goes to both. Their indexes are then out of date.
pub async fn return_to_authors(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "INSERT INTO facts (space_id, words, wording_hash, relation, value, value_stems, exclusive, routine, kind, significance, was_told,
                            pinned, valid_from, valid_until, sources, learned_at, used_at, author_id, author_name, copy_of)
         SELECT persons.space_id, words, wording_hash, relation, value, value_stems, exclusive, routine, kind, significance, was_told,
                pinned, valid_from, valid_until, sources, learned_at, used_at, persons.space_id, name, coalesce(copy_of, id)
         FROM facts JOIN persons ON persons.space_id = ANY (co_authors) AND couple_id = $1 WHERE facts.space_id = $1",
    )
    .bind(audience.couple())
    .execute(&mut **tx)
    .await?;
    sqlx::query("UPDATE facts SET co_authors = '{}', space_id = author_id, entity_id = NULL, object_id = NULL WHERE space_id = $1 AND author_id IS NOT NULL")
        .bind(audience.couple())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

fn shared_spaces(audience: &Audience) -> Vec<SpaceId> {
    audience.family().into_iter().chain(audience.couple()).collect()
}

async fn other_members(tx: &mut Tx, audience: &Audience) -> Result<Vec<SpaceId>> {
    Ok(families::others(tx, audience).await?.into_iter().map(|member| member.id).collect())
}

async fn restated(tx: &mut Tx, fact: &Fact, whose: Whose) -> Result<Claim> {
    let entity = entities::describe(tx, fact).await?;
    let author = fact.author_id.map(|id| (id, Clean::clone(&fact.author_name)));
    Ok(Claim {
        entity,
        relation: fact.relation.clone(),
        value: fact.value.clone(),
        value_is_entity: fact.object_id.is_some(),
        is_exclusive: fact.exclusive,
        kind: fact.kind,
        significance: fact.significance,
        was_told: fact.was_told,
        routine: fact.routine.clone(),
        whose,
        is_moved: true,
        ..Claim::note(fact.words.clone(), fact.valid_from, None, author)
    })
}

async fn relearn(
    tx: &mut Tx,
    audience: &Audience,
    settings: &Settings,
    old: &Fact,
    claim: &Claim,
) -> Result<Fact> {
    match learn(tx, audience, settings, claim).await? {
        Learned::Again(known) => Ok(known),
        Learned::New { fact, .. } => {
            sqlx::query_as(concat!(
                "UPDATE facts SET sources = $2, learned_at = $3, pinned = $4, archived = $5, copy_of = $6 WHERE id = $1 RETURNING ", fact_columns!()
            ))
            .bind(fact.id)
            .bind(&old.sources)
            .bind(old.learned_at)
            .bind(old.pinned)
            .bind(old.archived)
            .bind(old.copy_of.unwrap_or(old.id))
            .fetch_one(&mut **tx)
            .await
        }
    }
}
