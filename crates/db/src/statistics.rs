//! Keeps query plans fit for tables that grow within seconds, as a queue or an import makes them.
//!
//! A connection keeps the plan that it made for a small table, which is to read all of it, until the
//! table is analyzed. Autovacuum may take a minute to do that.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use sqlx::{AssertSqlSafe, PgPool};

use crate::{Db, Result};

/// Between two looks at the tables, this much time passes, and as much is spent in transactions.
/// So a bot with little to do seldom looks.
const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Workload(Arc<Mutex<SinceLook>>);

struct SinceLook {
    looked_at: Instant,
    busy_for: Duration,
}

impl Default for Workload {
    fn default() -> Self {
        let since = SinceLook { looked_at: Instant::now(), busy_for: Duration::ZERO };
        Self(Arc::new(Mutex::new(since)))
    }
}

impl Workload {
    /// Whether it is time for another look.
    fn add(&self, transaction: Duration) -> bool {
        let mut since = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        since.busy_for += transaction;
        let is_time = since.busy_for.min(since.looked_at.elapsed()) >= LOOK_EVERY;
        if is_time {
            *since = SinceLook { looked_at: Instant::now(), busy_for: Duration::ZERO };
        }
        is_time
    }
}

impl Db {
    pub(crate) fn note_transaction(&self, lasted: Duration) {
        if self.workload.add(lasted) {
            let pool = self.pool.clone();
            tokio::spawn(async move {
                if let Err(error) = analyze_outgrown(&pool).await {
                    tracing::debug!("the tables are left to autovacuum: {error}");
                }
            });
        }
    }
}

/// Analyzes each table of over eight pages that has grown fourfold since it last was.
async fn analyze_outgrown(pool: &PgPool) -> Result<()> {
    let tables: Option<String> = sqlx::query_scalar(
        "SELECT string_agg(oid::regclass::text, ', ') FROM pg_class
         WHERE relnamespace = 'todo_bot'::regnamespace AND relkind = 'r'
           AND pg_relation_size(oid) / current_setting('block_size')::integer > 4 * greatest(relpages::bigint, 2)",
    )
    .fetch_one(pool)
    .await?;
    if let Some(tables) = tables {
        // Postgres has quoted the names.
        let analyze = AssertSqlSafe(format!("ANALYZE (SKIP_LOCKED) {tables}"));
        sqlx::raw_sql(analyze).execute(pool).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use testkit::eventually;

    use super::*;
    use crate::{Clock, testing::TestDatabase};

    #[tokio::test]
    async fn a_queue_that_has_swollen_is_no_longer_read_whole() {
        let database = TestDatabase::create().await;
        let db = Db::new(database.pool().await, Clock::system());
        let mut connection = db.pool.acquire().await.unwrap();
        let swell = "VACUUM ANALYZE jobs;
            SET plan_cache_mode = force_generic_plan;
            PREPARE finish AS DELETE FROM jobs WHERE kind = $1 AND key = $2;
            EXECUTE finish('turn', '1');
            INSERT INTO jobs (kind, key, payload, next_run_at) SELECT 'turn', n, '1', now() FROM generate_series(1, 5000) n";
        for statement in swell.split(';') {
            sqlx::raw_sql(statement).execute(&mut *connection).await.unwrap();
        }
        let mut reads_whole = async || {
            let explain = sqlx::query_scalar::<_, String>("EXPLAIN EXECUTE finish('turn', '1')");
            explain.fetch_all(&mut *connection).await.unwrap().concat().contains("Seq Scan")
        };
        assert!(reads_whole().await);

        eventually("an index to be used", async || {
            db.note_transaction(LOOK_EVERY);
            (!reads_whole().await).then_some(())
        })
        .await;
    }

    #[test]
    fn a_quiet_bot_takes_no_look() {
        let workload = Workload::default();
        workload.0.lock().unwrap().looked_at -= LOOK_EVERY;
        assert!(!workload.add(LOOK_EVERY / 2));
        assert!(workload.add(LOOK_EVERY / 2));
        assert!(!workload.add(Duration::ZERO));
    }
}
