//! Tells the owners that Postgres can't write. It goes straight to Telegram, from what was read before.

use std::time::Duration;

use memory::preferences::ChatSettings;
use messenger::telegram::{Error, Telegram};
use people::{Audience, ChatId};
use tokio::time::{sleep, timeout};

use texts::Texts;

use crate::Assistant;

const READ_OWNERS_EVERY: Duration = Duration::from_secs(300);
const MAX_READ: Duration = Duration::from_secs(2);
const TELL_AGAIN_AFTER: Duration = Duration::from_secs(60);

type Owner = (ChatId, ChatSettings);

impl Assistant {
    /// Runs until dropped.
    pub async fn watch_database(&self) {
        let Some(telegram) = &self.telegram else { return };
        let mut owners = Vec::new();
        loop {
            self.read_owners(&mut owners).await;
            let Ok(cause) = timeout(READ_OWNERS_EVERY, self.db().outage_begun()).await else {
                continue;
            };
            // A full disk can often still be read.
            self.read_owners(&mut owners).await;
            let (mut untold, mut told) = (owners.clone(), Vec::new());
            loop {
                for owner in std::mem::take(&mut untold) {
                    match self.tell(telegram, &owner, |t| t.database_is_down(&cause)).await {
                        Err(Error::NoAnswer(_) | Error::Wait(_)) => untold.push(owner),
                        _ => told.push(owner),
                    }
                }
                tokio::select! {
                    () = self.db().outage_ended() => break,
                    () = sleep(TELL_AGAIN_AFTER), if !untold.is_empty() => {}
                }
            }
            for owner in &told {
                if let Err(error) = self.tell(telegram, owner, Texts::database_is_back).await {
                    tracing::warn!("an owner was not told that the database is back: {error}");
                }
            }
        }
    }

    /// It can't wait out quiet hours, so then it makes no sound.
    async fn tell(
        &self,
        telegram: &Telegram,
        (chat, prefs): &Owner,
        news: impl Fn(Texts) -> String,
    ) -> Result<(), Error> {
        let is_quiet = (prefs.quiet_hours)
            .is_some_and(|quiet| quiet.end_if_inside(self.db().now(), prefs.zone).is_some());
        telegram.tell_directly(*chat, &news(Texts(prefs.language)), is_quiet).await
    }

    /// Leaves `known` as it is if Postgres doesn't answer.
    async fn read_owners(&self, known: &mut Vec<Owner>) {
        let read = async {
            let (mut tx, mut owners) = (self.db().autocommit().await?, Vec::new());
            for owner in Audience::owners(&mut tx).await?.iter().filter(|it| it.may_use_telegram())
            {
                owners.push((
                    owner.chat_id(),
                    ChatSettings::of(&mut tx, owner, self.settings()).await?,
                ));
            }
            db::Result::Ok(owners)
        };
        if let Ok(Ok(owners)) = timeout(MAX_READ, read).await {
            *known = owners;
        }
    }
}
