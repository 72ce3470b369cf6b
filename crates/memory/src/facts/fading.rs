//! Facts that go unused fade into the archive, where search still reaches them. Fading never deletes.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;

use super::{Fact, FactId, Kind};

const MIN_HALF_LIFE_DAYS: f32 = 5.0;
const MAX_HALF_LIFE_DAYS: f32 = 60.0;

impl Fact {
    /// 1 at each use, halving in 5 to 60 days by significance, and twice as fast for a fact a year
    /// old. It is worked out from the times alone, so it can't depend on how often a job ran.
    pub fn weight(&self, now: DateTime<Utc>) -> f32 {
        let days_since = |then: DateTime<Utc>| (now - then).as_seconds_f32().max(0.0) / 86_400.0;
        let half_life =
            MIN_HALF_LIFE_DAYS + (MAX_HALF_LIFE_DAYS - MIN_HALF_LIFE_DAYS) * self.significance;
        let haste = 1.0 + days_since(self.learned_at) / 365.0;
        if self.pinned { 1.0 } else { 0.5_f32.powf(days_since(self.used_at) * haste / half_life) }
    }
}

/// Of one memory's facts, those that are offered, most important first, and those that fade.
/// Pinned facts never fade: beyond the limit they are neither, and search finds them.
fn sift(
    mut facts: Vec<Fact>,
    limits: &config::Facts,
    now: DateTime<Utc>,
) -> (Vec<Fact>, Vec<Fact>) {
    let rank = |fact: &Fact| {
        (
            fact.pinned && fact.kind == Kind::Health,
            fact.weight(now),
            fact.significance,
            fact.used_at,
            fact.id,
        )
    };
    facts.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    let (mut pinned, unpinned): (Vec<_>, Vec<_>) = facts.into_iter().partition(|fact| fact.pinned);
    let (mut alive, mut faded): (Vec<_>, Vec<_>) = unpinned.into_iter().partition(|fact| {
        let is_idle =
            now - fact.used_at >= limits.idle && fact.significance < limits.low_significance;
        !is_idle && fact.weight(now) >= limits.archive_weight
    });
    // However much is pinned, a fifth of the places are for what is new.
    let room = limits.active_limit.saturating_sub(pinned.len()).max(limits.active_limit / 5);
    faded.extend(alive.split_off(room.min(alive.len())));
    pinned.truncate(limits.active_limit - alive.len());
    pinned.append(&mut alive);
    (pinned, faded)
}

/// Archives what has faded, and returns what the planner is offered unasked: pinned facts first,
/// and up to the limit from each memory.
pub async fn active(tx: &mut Tx, audience: &Audience, limits: &config::Facts) -> Result<Vec<Fact>> {
    let (active, faded) = offered_and_faded(tx, audience, limits).await?;
    if !faded.is_empty() {
        // As in `touch`, the caller may hold no lock.
        sqlx::query("UPDATE facts SET archived = true WHERE id IN (SELECT id FROM facts WHERE id = ANY ($1) AND NOT pinned FOR NO KEY UPDATE SKIP LOCKED)")
            .bind(faded)
            .execute(&mut **tx)
            .await?;
    }
    Ok(active)
}

/// What [`active`] would return and what it would archive. It writes nothing.
pub async fn offered_and_faded(
    tx: &mut Tx,
    audience: &Audience,
    limits: &config::Facts,
) -> Result<(Vec<Fact>, Vec<FactId>)> {
    let facts: Vec<Fact> = sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND NOT archived AND valid_until IS NULL ORDER BY space_id"
    ))
    .bind(audience.readable())
    .fetch_all(&mut **tx)
    .await?;
    let (offered, faded) = sift_each(&facts, limits, tx.now());
    if faded.is_empty() || !is_clock_ahead(tx).await? {
        return Ok((offered, faded));
    }
    // Nothing fades by a clock that is known to be wrong: before any fact was learned, none had.
    Ok((sift_each(&facts, limits, DateTime::UNIX_EPOCH).0, Vec::new()))
}

async fn is_clock_ahead(tx: &mut Tx) -> Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT FROM alerts WHERE key = 'clock_ahead')")
        .fetch_one(&mut **tx)
        .await
}

/// The `facts` are in the order of their memories.
fn sift_each(
    facts: &[Fact],
    limits: &config::Facts,
    now: DateTime<Utc>,
) -> (Vec<Fact>, Vec<FactId>) {
    let (mut active, mut faded) = (Vec::new(), Vec::new());
    for memory in facts.chunk_by(|one, other| one.space_id == other.space_id) {
        let (stay, go) = sift(memory.to_vec(), limits, now);
        active.extend(stay.into_iter().enumerate());
        faded.extend(go.iter().map(|fact| fact.id));
    }
    // The memories take turns, so that a tight budget cuts each alike.
    active.sort_by_key(|(rank, _)| *rank);
    (active.into_iter().map(|(_, fact)| fact).collect(), faded)
}

/// Use restores a fact's weight, and brings it back from the archive. A reader may hold no lock,
/// so this passes over a fact that is being changed, and can't deadlock with the writer.
pub async fn touch(tx: &mut Tx, audience: &Audience, ids: &[FactId]) -> Result<()> {
    if !ids.is_empty() {
        sqlx::query(
            "UPDATE facts SET used_at = $3, archived = false WHERE id IN (
                 SELECT id FROM facts WHERE space_id = ANY ($1) AND id = ANY ($2) AND valid_until IS NULL FOR NO KEY UPDATE SKIP LOCKED)",
        )
            .bind(audience.readable())
            .bind(ids)
            .bind(tx.now())
            .execute(&mut **tx)
            .await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    const NOW: DateTime<Utc> = DateTime::from_timestamp_secs(1_800_000_000).unwrap();

    fn fact(id: i64, significance: f32, idle_days: i64, age_days: i64) -> Fact {
        let ago = |days| NOW - TimeDelta::days(days);
        Fact {
            co_authors: Vec::new(),
            id: FactId(id),
            words: Default::default(),
            kind: Kind::Other,
            significance,
            was_told: false,
            pinned: false,
            archived: false,
            valid_from: ago(age_days),
            valid_until: None,
            learned_at: ago(age_days),
            used_at: ago(idle_days),
            replaced_by: None,
            sources: Vec::new(),
            value: Default::default(),
            entity_id: None,
            object_id: None,
            exclusive: false,
            author_id: None,
            author_name: Default::default(),
            copy_of: None,
            routine: None,
            space_id: people::SpaceId(1),
            relation: String::new(),
            value_stems: Vec::new(),
            wording_hash: String::new(),
        }
    }

    #[test]
    fn old_and_insignificant_facts_fade_faster() {
        let weight = |significance, idle, age| fact(1, significance, idle, age).weight(NOW);
        assert_eq!(weight(0.1, 0, 900), 1.0);
        assert!(weight(0.5, 20, 20) < weight(0.5, 10, 20));
        assert!(weight(0.2, 10, 20) < weight(0.8, 10, 20));
        assert!(weight(0.5, 10, 700) < weight(0.5, 10, 20));
    }

    #[test]
    fn each_of_the_three_rules_archives_and_none_touches_a_pinned_fact() {
        let mut limits =
            config::Settings::from_pairs([("TG_FACTS_ACTIVE_LIMIT", "3")]).unwrap().facts;
        let facts = vec![
            Fact { pinned: true, ..fact(1, 0.0, 999, 999) },
            fact(2, 0.9, 1, 1),
            fact(3, 0.2, 6, 6),
            fact(4, 0.2, 7, 7),
            fact(5, 0.9, 200, 200),
            fact(6, 0.9, 2, 2),
        ];
        let active = |limits: &config::Facts| {
            sift(facts.clone(), limits, NOW).0.iter().map(|fact| fact.id.0).collect::<Vec<_>>()
        };
        assert_eq!(active(&limits), [1, 2, 6]);
        limits.active_limit = 50;
        assert_eq!(active(&limits), [1, 2, 6, 3]);

        let crowd = (10..70).map(|id| Fact { pinned: true, ..fact(id, 1.0, 1, 1) });
        let (offered, faded) = sift(crowd.chain([fact(2, 0.9, 1, 1)]).collect(), &limits, NOW);
        assert_eq!((offered.len(), offered[49].id.0, faded.len()), (50, 2, 0));
    }
}
