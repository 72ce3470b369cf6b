//! Postgres: the pool, the embedded server, migrations, backups, queues and the clock.

pub mod backup;
mod clock;
mod forgetting;
mod ids;
mod outage;
pub mod queue;
mod server;
mod statistics;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod tx;

use std::sync::Arc;

use chrono::{DateTime, Utc};
pub use clock::Clock;
pub use outage::is_outage;
pub use server::{Server, ServerError};
use sqlx::PgPool;
pub use tx::{Savepoint, Tx};

pub type Result<T> = sqlx::Result<T>;

/// The database and the clock that it lives by.
#[derive(Clone)]
pub struct Db {
    pool: PgPool,
    clock: Clock,
    doors: Arc<queue::Doors>,
    outage: outage::Latest,
    workload: statistics::Workload,
}

impl Db {
    pub fn new(pool: PgPool, clock: Clock) -> Self {
        let (doors, outage, workload) = Default::default();
        Self { pool, clock, doors, outage, workload }
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.clock.now()
    }
}
