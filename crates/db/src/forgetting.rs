//! The queue's part in forgetting.

use crate::{Result, Tx, queue::Job};

impl Tx {
    /// Drops the jobs of this kind whose key starts with `key_prefix` and whose payload has all these stems.
    pub async fn drop_jobs_mentioning<J: Job>(
        &mut self,
        key_prefix: &str,
        stems: &[String],
    ) -> Result<()> {
        sqlx::query("DELETE FROM jobs WHERE kind = $1 AND starts_with(key, $2) AND mentions(payload::text, $3)")
            .bind(J::KIND)
            .bind(key_prefix)
            .bind(stems)
            .execute(&mut **self)
            .await?;
        Ok(())
    }
}
