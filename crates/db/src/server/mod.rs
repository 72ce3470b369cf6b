//! The Postgres server: the one that `DATABASE_URL` names, or a private one in the data folder.

mod account;
mod binaries;
mod cluster;
mod embedded;
mod error;
mod external;
mod folder;
mod pool;
mod pooler;
#[cfg(test)]
mod pooler_tests;
mod stranded;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection, PgPool};

use self::embedded::Embedded;
pub use self::error::ServerError;
pub(crate) use self::folder::has_embedded;
pub(crate) use self::pool::{
    APPLICATION, connect, create_schema, migration_error, migrator, reason,
};
use self::pooler::PoolerFault;
#[cfg(any(test, feature = "testing"))]
pub(crate) use self::{
    cluster::Cluster,
    pool::{lazy_pool, migrate},
};

/// How often [`Server::keep_alive`] looks at the embedded server.
const WATCH_INTERVAL: Duration = Duration::from_secs(2);
/// The pause after a failed restart, so that a full disk doesn't flood the log.
const RESTART_BACKOFF: Duration = Duration::from_secs(15);

/// A Postgres server that this process may use for as long as the value lives.
pub struct Server {
    options: PgConnectOptions,
    description: String,
    embedded: Option<Arc<Embedded>>,
}

impl Server {
    /// Uses the server at `url`, or without one starts or joins a private server in `data_dir`.
    pub async fn open(url: Option<&SecretString>, data_dir: &Path) -> Result<Self, ServerError> {
        if let Some(url) = url {
            let options = external::parse_url(url)?;
            let description = external::describe(&options);
            return Ok(Self { options, description, embedded: None });
        }
        let data_dir = data_dir.to_owned();
        let embedded = blocking(move || Embedded::join(&data_dir)).await?;
        Ok(Self {
            options: embedded.cluster().connect_options(),
            description: format!("embedded Postgres in {}", embedded.cluster().path().display()),
            embedded: Some(Arc::new(embedded)),
        })
    }

    /// Checks the database, brings its schema up to date, and opens up to `size` connections to it.
    pub async fn pool(&self, size: u32) -> Result<PgPool, ServerError> {
        if self.embedded.is_none() {
            self.check_search_path().await?;
        }
        // It has served its purpose, however it closes.
        let _ = self.connect().await?.close().await;
        let pool = pool::lazy_pool(&self.options, size);
        if let Err(error) = pool::migrate(&pool).await {
            // A failed migration leaves its lock on a pooled connection.
            pool.close().await;
            return Err(error);
        }
        Ok(pool)
    }

    /// One connection to a database that is fit for use, with no migration applied.
    pub(crate) async fn connect(&self) -> Result<PgConnection, ServerError> {
        let mut connection = self.own_session(&self.options).await?;
        pool::check_locale(&mut connection, &self.description).await?;
        stranded::move_home(&mut connection).await?;
        Ok(connection)
    }

    /// Checks that a connection made as the pool makes them starts in our schema.
    async fn check_search_path(&self) -> Result<(), ServerError> {
        let mut connection = self.own_session(&pool::with_settings(&self.options)).await?;
        let is_kept = pooler::starts_in_our_schema(&mut connection).await;
        let _ = connection.close().await;
        match is_kept.map_err(|error| self.failure(&error))? {
            true => Ok(()),
            false => Err(self.behind_pooler(PoolerFault::DropsSearchPath)),
        }
    }

    /// A connection whose server session is lent to no other client.
    async fn own_session(&self, options: &PgConnectOptions) -> Result<PgConnection, ServerError> {
        let failure = |error| self.failure(&error);
        let mut connection = connect(options).await.map_err(failure)?;
        if self.embedded.is_none()
            && !pooler::has_own_session(&mut connection, options).await.map_err(failure)?
        {
            return Err(self.behind_pooler(PoolerFault::PoolsByTransaction));
        }
        Ok(connection)
    }

    fn failure(&self, error: &sqlx::Error) -> ServerError {
        match pooler::refusal(error) {
            Some(fault) => self.behind_pooler(fault),
            None => ServerError::Unreachable { server: self.describe(), reason: reason(error) },
        }
    }

    fn behind_pooler(&self, fault: PoolerFault) -> ServerError {
        ServerError::Pooler { server: self.describe(), fault }
    }

    /// Says which server this is, without any secret.
    pub fn describe(&self) -> String {
        self.description.clone()
    }

    /// Restarts the embedded server whenever it dies. Never returns.
    pub async fn keep_alive(&self) {
        let Some(embedded) = &self.embedded else { return std::future::pending().await };
        loop {
            tokio::time::sleep(WATCH_INTERVAL).await;
            embedded.cluster().trim_log();
            if embedded.cluster().has_processes() {
                continue;
            }
            let embedded = Arc::clone(embedded);
            if let Err(error) = blocking(move || embedded.revive()).await {
                tracing::error!(%error, "could not restart the embedded Postgres");
                tokio::time::sleep(RESTART_BACKOFF).await;
            }
        }
    }

    /// Stops the embedded server, unless another process still uses it. Dropping does the same,
    /// but blocks the thread meanwhile.
    pub async fn close(&self) {
        if let Some(embedded) = self.embedded.clone() {
            blocking(move || embedded.leave()).await;
        }
    }
}

/// Runs work that waits on files and processes off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // Cancelled: the runtime is shutting down and is about to drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
