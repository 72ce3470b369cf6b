//! Transactions.

use std::ops::{Deref, DerefMut};

use chrono::{DateTime, Utc};
use sqlx::{PgConnection, Postgres, Transaction, pool::PoolConnection};

use crate::{Db, Result, queue::HandOvers};

/// A transaction, which happens at one instant of the injected clock. Dropping it rolls it back.
pub struct Tx {
    connection: Connection,
    now: DateTime<Utc>,
    /// `None` where there is no commit for a job to start after.
    pub(crate) hand_overs: Option<HandOvers>,
}

enum Connection {
    InTransaction(Transaction<'static, Postgres>),
    Autocommit(PoolConnection<Postgres>),
}

impl Db {
    /// Never hold the result across a network call.
    pub async fn begin(&self) -> Result<Tx> {
        let connection = Connection::InTransaction(self.pool.begin().await?);
        Ok(Tx { connection, now: self.now(), hand_overs: Some(HandOvers::new(self)) })
    }

    /// Saves two round trips where nothing has to commit together: each statement commits by
    /// itself, and no lock outlasts it.
    pub async fn autocommit(&self) -> Result<Tx> {
        let connection = Connection::Autocommit(self.pool.acquire().await?);
        Ok(Tx { connection, now: self.now(), hand_overs: None })
    }
}

impl Tx {
    pub fn now(&self) -> DateTime<Utc> {
        self.now
    }

    pub async fn commit(self) -> Result<()> {
        if let Connection::InTransaction(transaction) = self.connection {
            transaction.commit().await?;
        }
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
