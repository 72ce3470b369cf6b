//! Trashing the preference pages of someone who has been erased, and so has no links any more.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use config::NotionDatabase;
use db::{
    Tx,
    queue::{Finished, Job, Lease, Queue},
};
use notion::{Error, Filter, PageId};
use people::Audience;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    Engine,
    create::{CLOCK_SLACK, LOOK_EVERY},
    jobs::{self, Name},
    links::{Link, State},
    session::{Paused, Purpose, Session},
};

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

/// Looks for the page of a create that was unconfirmed at the erasure.
#[derive(Serialize, Deserialize)]
pub(crate) struct TrashUnconfirmed {
    database: Name,
    /// Of its ExternalId, which names the chat and the key and so must not be kept.
    digest: String,
    sent_at: DateTime<Utc>,
    /// After this the page can't turn up any more.
    until: DateTime<Utc>,
}

impl Job for TrashUnconfirmed {
    const KIND: &'static str = "page_trash_unconfirmed";
    const QUEUE: Queue = Queue::NotionSync;
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        self.digest.clone()
    }
}

fn digest(external_id: &str) -> String {
    hex::encode(Sha256::digest(external_id))
}

/// Call before the chat's links go.
pub async fn trash_pages_of(tx: &mut Tx, audience: &Audience) -> db::Result<()> {
    let links: Vec<Link> = sqlx::query_as(concat!(
        "DELETE FROM preferences_sync WHERE space_id = $1 OR split_part(external_id, ':', 2) = $2::text RETURNING ", link_columns!()
    ))
    .bind(audience.space())
    .bind(audience.chat_id())
    .fetch_all(&mut **tx)
    .await?;
    for link in links {
        if let Some(page) = link.page {
            tx.enqueue(&TrashPage(page)).await?;
        } else if let Some(external_id) = link.external_id {
            let database = match external_id.starts_with("profile:") {
                true => NotionDatabase::Profiles,
                false => NotionDatabase::Preferences,
            };
            let job = TrashUnconfirmed {
                database: Name(database),
                digest: digest(&external_id),
                sent_at: link.edited_at,
                until: link.busy_until.unwrap_or(tx.now()),
            };
            tx.enqueue(&job).await?;
        }
    }
    Ok(())
}

pub(crate) async fn trash(
    engine: Engine,
    lease: Arc<Lease<TrashPage>>,
) -> anyhow::Result<Finished> {
    let trashed = async {
        Paused::check(
            &jobs::stored(&engine, NotionDatabase::Preferences).await?,
            engine.db().now(),
        )?;
        let (client, id) = (engine.client(), lease.job.0);
        match client.page(id).await {
            Ok(page) if !page.in_trash => drop(client.trash_page(id).await?),
            Ok(_) | Err(Error::NotFound) => {}
            Err(error) => return Err(error.into()),
        }
        anyhow::Ok(None)
    };
    jobs::conclude(&engine, &lease, trashed.await).await
}

pub(crate) async fn trash_unconfirmed(
    engine: Engine,
    lease: Arc<Lease<TrashUnconfirmed>>,
) -> anyhow::Result<Finished> {
    jobs::conclude(&engine, &lease, look_for_page(&engine, &lease).await).await
}

/// Returns when to look again, if the page may yet turn up.
async fn look_for_page(
    engine: &Engine,
    lease: &Lease<TrashUnconfirmed>,
) -> anyhow::Result<Option<DateTime<Utc>>> {
    let (job, now) = (&lease.job, engine.db().now());
    let stored = jobs::stored(engine, job.database.0).await?;
    let Some(session) =
        Session::open(engine, lease, job.database.0, &stored, Purpose::Backlog).await?
    else {
        return Ok(None);
    };
    let mut listing = session
        .client
        .list(session.layout.source(), &[Filter::CreatedSince(job.sent_at - CLOCK_SLACK)]);
    while let Some(mut pages) = listing.next_batch().await? {
        pages.retain(|page| digest(&session.layout.external_id(page)) == job.digest);
        for page in pages {
            let mut tx = session.begin().await?;
            // A linked page belongs to someone who has started afresh.
            if session.links().by_page(&mut tx, page.id).await?.state != State::Linked {
                tx.enqueue(&TrashPage(page.id)).await?;
            }
            lease.commit(tx).await?;
        }
    }
    Ok((now < job.until).then_some(now + LOOK_EVERY))
}
