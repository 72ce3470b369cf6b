//! Transactions.

use std::{
    ops::{Deref, DerefMut},
    time::Instant,
};

use chrono::{DateTime, Utc};
use sqlx::{PgConnection, Postgres, Transaction, pool::PoolConnection};

use crate::{Db, Result, queue::HandOvers};

/// A transaction, which happens at one instant of the injected clock. Dropping it rolls it back.
pub struct Tx {
    pub(crate) db: Db,
    connection: Connection,
    began: Instant,
    now: DateTime<Utc>,
    /// `None` where there is no commit for a job to start after.
    pub(crate) hand_overs: Option<HandOvers>,
}

enum Connection {
    InTransaction(Transaction<'static, Postgres>),
    Autocommit(PoolConnection<Postgres>),
}

/// A place in a transaction that it can go back to. Each is released or rolled back, the latest first.
#[must_use]
pub struct Savepoint {
    hand_overs: usize,
}

impl Db {
    /// Never hold the result across a network call.
    pub async fn begin(&self) -> Result<Tx> {
        let connection = Connection::InTransaction(self.pool.begin().await?);
        Ok(Tx { hand_overs: Some(HandOvers::default()), ..self.over(connection) })
    }

    /// Saves two round trips where nothing has to commit together: each statement commits by
    /// itself, and no lock outlasts it.
    pub async fn autocommit(&self) -> Result<Tx> {
        Ok(self.over(Connection::Autocommit(self.pool.acquire().await?)))
    }

    fn over(&self, connection: Connection) -> Tx {
        Tx {
            db: self.clone(),
            connection,
            began: Instant::now(),
            now: self.now(),
            hand_overs: None,
        }
    }
}

impl Tx {
    pub fn now(&self) -> DateTime<Utc> {
        self.now
    }

    pub async fn savepoint(&mut self) -> Result<Savepoint> {
        sqlx::query("SAVEPOINT attempt").execute(&mut **self).await?;
        Ok(Savepoint { hand_overs: self.hand_overs.as_ref().map_or(0, HandOvers::count) })
    }

    /// Keeps what has been done since the savepoint.
    pub async fn release(&mut self, _: Savepoint) -> Result<()> {
        sqlx::query("RELEASE SAVEPOINT attempt").execute(&mut **self).await.map(drop)
    }

    /// Takes back what has been done since the savepoint, the jobs that were leased too.
    pub async fn roll_back(&mut self, to: Savepoint) -> Result<()> {
        sqlx::query("ROLLBACK TO SAVEPOINT attempt").execute(&mut **self).await?;
        if let Some(hand_overs) = &mut self.hand_overs {
            hand_overs.truncate(to.hand_overs);
        }
        self.release(to).await
    }

    pub async fn commit(self) -> Result<()> {
        if let Connection::InTransaction(transaction) = self.connection {
            transaction.commit().await?;
        }
        self.db.note_transaction(self.began.elapsed());
        self.hand_overs.into_iter().for_each(HandOvers::start);
        Ok(())
    }
}

impl Deref for Tx {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        match &self.connection {
            Connection::InTransaction(transaction) => transaction,
            Connection::Autocommit(connection) => connection,
        }
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut PgConnection {
        match &mut self.connection {
            Connection::InTransaction(transaction) => transaction,
            Connection::Autocommit(connection) => connection,
        }
    }
}
