//! Carries an edit in Notion over to the rest of a shared or repeating task.

use std::sync::Arc;

use actions::Session;
use agenda::items::FollowItem;
use anyhow::Result;
use db::queue::{Finished, Lease};

use crate::Assistant;

pub(crate) async fn follow(
    assistant: Assistant,
    lease: Arc<Lease<FollowItem>>,
) -> Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.space).await?;
    actions::follow_item(&mut session, lease.job.id, lease.job.was_finished).await?;
    lease.finish(session.into_tx(), None).await
}
