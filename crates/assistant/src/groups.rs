//! Whether a linked group has only the family in it just now, which alone opens family memory there.

use db::Result;
use people::{Audience, SpaceId, groups::Roll};

use crate::Assistant;

impl Assistant {
    /// The group's circle, if Telegram says just now that the family is alone there. Any doubt is a no.
    pub(crate) async fn circle_now(&self, group: &Audience, roll: &Roll) -> Option<SpaceId> {
        match self.telegram.as_ref()?.headcount(group.chat_id(), &roll.users()).await {
            Ok(count) => roll.circle_if_alone(&count),
            Err(error) => {
                tracing::warn!(space = %group.space(), "family memory is off in a group that can't be counted: {error}");
                None
            }
        }
    }

    /// Whether something drawn from this history may be said in its chat now.
    pub(crate) async fn is_still_private(&self, audience: &Audience) -> Result<bool> {
        if !audience.is_group() || audience.history() == audience.space() {
            return Ok(true);
        }
        let roll = Roll::of(&mut self.db().begin().await?, audience).await?;
        let Some(roll) = roll else { return Ok(false) };
        Ok(self.circle_now(audience, &roll).await == Some(audience.history()))
    }
}
