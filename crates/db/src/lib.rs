//! Postgres: the pool, the embedded server, migrations, backups, queues and the clock.

pub mod backup;
mod clock;
mod forgetting;
mod ids;
pub mod queue;
mod server;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

use std::ops::{Deref, DerefMut};

use chrono::{DateTime, Utc};
pub use clock::Clock;
pub use server::{Server, ServerError};
use sqlx::{PgConnection, PgPool, Postgres};

pub type Result<T> = sqlx::Result<T>;

/// The database and the clock that it lives by.
#[derive(Clone)]
pub struct Db {
    pool: PgPool,
    clock: Clock,
}

impl Db {
    pub fn new(pool: PgPool, clock: Clock) -> Self {
        Self { pool, clock }
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.clock.now()
    }

    /// Never hold the result across a network call.
    pub async fn begin(&self) -> Result<Tx> {
        Ok(Tx { inner: self.pool.begin().await?, now: self.now() })
    }
}

/// A transaction, which happens at one instant of the injected clock. Dropping it rolls it back.
pub struct Tx {
    inner: sqlx::Transaction<'static, Postgres>,
    now: DateTime<Utc>,
}

impl Tx {
    pub fn now(&self) -> DateTime<Utc> {
        self.now
    }

    pub async fn commit(self) -> Result<()> {
        self.inner.commit().await
    }
}

impl Deref for Tx {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.inner
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.inner
    }
}
