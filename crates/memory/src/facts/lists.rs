//! Facts as their owner looks through them.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, Whose};

use super::{
    Fact, FactId, Kind,
    claim::{DOSE, HOUSEHOLD},
    household::{self, Dependant},
};

#[derive(Clone, Copy, Default)]
pub struct Filter {
    /// What has faded or been replaced, in place of what is active.
    pub archive: bool,
    pub kind: Option<Kind>,
    pub least_significance: Option<f32>,
    pub most_significance: Option<f32>,
    /// When the fact was stated.
    pub from: Option<DateTime<Utc>>,
    pub before: Option<DateTime<Utc>>,
}

#[derive(sqlx::FromRow)]
struct Counted {
    #[sqlx(flatten)]
    fact: Fact,
    total: i64,
}

/// A page of facts, newest first, and how many there are on all pages.
pub async fn list(
    tx: &mut Tx,
    audience: &Audience,
    filter: Filter,
    skip: u32,
    take: u32,
) -> Result<(Vec<Fact>, i64)> {
    let rows: Vec<Counted> = sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), ", count(*) OVER () AS total FROM facts
         WHERE space_id = ANY ($1) AND (archived OR valid_until IS NOT NULL) = $2 AND kind = coalesce($3, kind)
           AND significance BETWEEN coalesce($4, 0) AND coalesce($5, 1)
           AND valid_from >= coalesce($6::timestamptz, '-infinity') AND valid_from < coalesce($7::timestamptz, 'infinity')
         ORDER BY id DESC OFFSET $8 LIMIT $9"
    ))
    .bind(audience.readable())
    .bind(filter.archive)
    .bind(filter.kind)
    .bind(filter.least_significance)
    .bind(filter.most_significance)
    .bind(filter.from)
    .bind(filter.before)
    .bind(i64::from(skip))
    .bind(i64::from(take))
    .fetch_all(&mut **tx)
    .await?;
    let total = rows.first().map_or(0, |row| row.total);
    Ok((rows.into_iter().map(|row| row.fact).collect(), total))
}

#[derive(sqlx::FromRow)]
pub struct Stats {
    pub active: i64,
    pub archived: i64,
    /// Replaced by newer ones, and kept as history.
    pub closed: i64,
    pub mean_significance: Option<f64>,
    pub oldest: Option<DateTime<Utc>>,
    pub newest: Option<DateTime<Utc>>,
    #[sqlx(json)]
    pub by_kind: Vec<(Kind, i64)>,
}

pub async fn stats(tx: &mut Tx, audience: &Audience) -> Result<Stats> {
    sqlx::query_as(
        "SELECT count(*) FILTER (WHERE valid_until IS NULL AND NOT archived) AS active,
                count(*) FILTER (WHERE valid_until IS NULL AND archived) AS archived,
                count(valid_until) AS closed, avg(significance) AS mean_significance,
                min(valid_from) AS oldest, max(valid_from) AS newest,
                (SELECT coalesce(jsonb_agg(jsonb_build_array(kind, facts) ORDER BY facts DESC, kind), '[]')
                 FROM (SELECT kind, count(*) AS facts FROM facts WHERE space_id = ANY ($1) GROUP BY kind) kinds) AS by_kind
         FROM facts WHERE space_id = ANY ($1)",
    )
    .bind(audience.readable())
    .fetch_one(&mut **tx)
    .await
}

/// The facts that hold now and state a routine, archived or not.
pub async fn routines(tx: &mut Tx, audience: &Audience) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!("SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND routine IS NOT NULL AND valid_until IS NULL ORDER BY id"))
        .bind(audience.readable())
        .fetch_all(&mut **tx)
        .await
}

/// All that holds now, doses aside, oldest first.
pub async fn current(tx: &mut Tx, audience: &Audience) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!("SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND relation <> $2 AND valid_until IS NULL ORDER BY id"))
        .bind(audience.readable())
        .bind(DOSE)
        .fetch_all(&mut **tx)
        .await
}

/// What no longer holds, oldest first.
pub(crate) async fn closed(tx: &mut Tx, audience: &Audience) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!(
        "SELECT ",
        fact_columns!(),
        " FROM facts WHERE space_id = ANY ($1) AND valid_until IS NOT NULL ORDER BY id"
    ))
    .bind(audience.readable())
    .fetch_all(&mut **tx)
    .await
}

/// The fact with those that took its place and those whose place it took, latest first.
pub(crate) async fn timeline(tx: &mut Tx, audience: &Audience, id: FactId) -> Result<Vec<Fact>> {
    const MAX_SHOWN: i64 = 10;
    sqlx::query_as(concat!(
        "WITH RECURSIVE later (fact, next) AS (
                  SELECT id, replaced_by FROM facts WHERE space_id = ANY ($1) AND id = $2
                  UNION SELECT id, replaced_by FROM later JOIN facts ON id = next WHERE space_id = ANY ($1)),
              line (fact) AS (
                  SELECT fact FROM later
                  UNION SELECT id FROM line JOIN facts ON replaced_by = fact WHERE space_id = ANY ($1) AND valid_until IS NOT NULL)
         SELECT ", fact_columns!(), " FROM line JOIN facts ON id = fact ORDER BY valid_until DESC NULLS FIRST, id DESC LIMIT $3"
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(MAX_SHOWN)
    .fetch_all(&mut **tx)
    .await
}

/// The latest records of medicine, latest first.
pub async fn doses(tx: &mut Tx, audience: &Audience) -> Result<Vec<Fact>> {
    const MAX_READ: i64 = 2000;
    sqlx::query_as(concat!("SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND entity_id IS NULL AND relation = $2 ORDER BY valid_from DESC, id DESC LIMIT $3"))
        .bind(audience.readable())
        .bind(DOSE)
        .bind(MAX_READ)
        .fetch_all(&mut **tx)
        .await
}

/// Each once, with who knows of them. A dependant is stored as the fact that introduced them, and
/// so is shared, exported, forgotten and erased as any fact is.
pub async fn dependants(tx: &mut Tx, audience: &Audience) -> Result<Vec<(Dependant, Whose)>> {
    let facts: Vec<(sanitize::Clean, people::SpaceId)> = sqlx::query_as(
        "SELECT words, space_id FROM facts WHERE space_id = ANY ($1) AND entity_id IS NULL AND relation = $2 AND valid_until IS NULL
         ORDER BY space_id IS DISTINCT FROM $3, id",
    )
    .bind(audience.readable())
    .bind(HOUSEHOLD)
    .bind(audience.family())
    .fetch_all(&mut **tx)
    .await?;
    let mut all: Vec<(Dependant, Whose)> = Vec::new();
    for (words, space) in facts {
        for one in household::introduced(&words) {
            if all.iter().all(|(known, _)| known.name != one.name) {
                all.push((one, audience.whose(space)));
            }
        }
    }
    Ok(all)
}

/// Those whom the whole family knows of.
pub async fn familys_dependants(tx: &mut Tx, audience: &Audience) -> Result<Vec<Dependant>> {
    let all = dependants(tx, audience).await?.into_iter();
    Ok(all.filter(|(_, whose)| *whose == Whose::Family).map(|(one, _)| one).collect())
}
