//! Facts that go unused fade into the archive, where search still reaches them. Fading never deletes.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;

use super::{Fact, FactId, Kind};

const SHORTEST_HALF_LIFE_DAYS: f32 = 5.0;
const LONGEST_HALF_LIFE_DAYS: f32 = 60.0;

impl Fact {
    /// 1 at each use, halving in 5 to 60 days by significance, and twice as fast for a fact a year
    /// old. It is worked out from the times alone, so it can't depend on how often a job ran.
    pub fn weight(&self, now: DateTime<Utc>) -> f32 {
        let days_since = |then: DateTime<Utc>| (now - then).as_seconds_f32().max(0.0) / 86_400.0;
        let half_life = SHORTEST_HALF_LIFE_DAYS
            + (LONGEST_HALF_LIFE_DAYS - SHORTEST_HALF_LIFE_DAYS) * self.significance;
        let haste = 1.0 + days_since(self.learned_at) / 365.0;
        if self.pinned { 1.0 } else { 0.5_f32.powf(days_since(self.used_at) * haste / half_life) }
    }
}

/// The facts that stay active, most important first, and those that fade. Pinned facts never do,
/// even beyond the limit.
fn sift(
    mut facts: Vec<Fact>,
    limits: &config::Facts,
    now: DateTime<Utc>,
) -> (Vec<Fact>, Vec<Fact>) {
    let rank = |fact: &Fact| {
        (
            fact.pinned,
            fact.pinned && fact.kind == Kind::Health,
            fact.weight(now),
            fact.significance,
            fact.id,
        )
    };
    facts.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    let mut kept = 0;
    facts.into_iter().partition(|fact| {
        let is_idle =
            now - fact.used_at >= limits.idle && fact.significance < limits.low_significance;
        let stays = fact.pinned
            || (!is_idle
                && fact.weight(now) >= limits.archive_weight
                && kept < limits.active_limit);
        kept += usize::from(stays);
        stays
    })
}

/// Archives what has faded, and returns what the planner is offered unasked, most important first.
pub async fn active(tx: &mut Tx, audience: &Audience, limits: &config::Facts) -> Result<Vec<Fact>> {
    let facts = sqlx::query_as(
        "SELECT * FROM facts WHERE space_id = $1 AND NOT archived AND valid_until IS NULL",
    )
    .bind(audience.person())
    .fetch_all(&mut **tx)
    .await?;
    let (mut active, faded) = sift(facts, limits, tx.now());
    if !faded.is_empty() {
        sqlx::query("UPDATE facts SET archived = true WHERE space_id = $1 AND id = ANY ($2)")
            .bind(audience.person())
            .bind(faded.iter().map(|fact| fact.id).collect::<Vec<_>>())
            .execute(&mut **tx)
            .await?;
    }
    active.truncate(limits.active_limit);
    Ok(active)
}

/// Use restores a fact's weight, and brings it back from the archive.
pub async fn touch(tx: &mut Tx, audience: &Audience, ids: &[FactId]) -> Result<()> {
    if !ids.is_empty() {
        sqlx::query("UPDATE facts SET used_at = $3, archived = false WHERE space_id = $1 AND id = ANY ($2) AND valid_until IS NULL")
            .bind(audience.person())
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
    }
}
