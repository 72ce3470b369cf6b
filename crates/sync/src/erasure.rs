//! Trashing the preference pages of someone who has been erased, and so has no links any more.

use std::sync::Arc;

use db::{
    Tx,
    queue::{Finished, Job, Lease, Queue},
};
use notion::{Error, PageId};
use people::Audience;
use serde::{Deserialize, Serialize};

use crate::Engine;

#[derive(Serialize, Deserialize)]
pub(crate) struct TrashPage(PageId);

impl Job for TrashPage {
    const KIND: &'static str = "page_trash";
    const QUEUE: Queue = Queue::NotionSync;
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        self.0.to_string()
    }
}

/// Call before the chat's links go.
pub async fn trash_pages_of(tx: &mut Tx, audience: &Audience) -> db::Result<()> {
    let pages: Vec<Option<String>> = sqlx::query_scalar(
        "DELETE FROM preferences_sync WHERE space_id = $1 OR split_part(external_id, ':', 2) = $2::text RETURNING page_id",
    )
    .bind(audience.space())
    .bind(audience.chat_id())
    .fetch_all(&mut **tx)
    .await?;
    for page in pages.into_iter().flatten().filter_map(|page| page.parse().ok()) {
        tx.enqueue(&TrashPage(page)).await?;
    }
    Ok(())
}

pub(crate) async fn trash(
    engine: Engine,
    lease: Arc<Lease<TrashPage>>,
) -> anyhow::Result<Finished> {
    let (client, id) = (engine.client(), lease.job.0);
    match client.page(id).await {
        Ok(page) if !page.in_trash => drop(client.trash_page(id).await?),
        Ok(_) | Err(Error::NotFound) => {}
        Err(error) => return Err(error.into()),
    }
    lease.finish(engine.db().begin().await?, None).await
}
