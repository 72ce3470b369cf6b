//! Whose chat something happens in: who may read what, and on which clock and in which language.

use chrono::{DateTime, NaiveDate, Utc};
use config::Settings;
use db::{Result, Tx};
use memory::{
    action_log::{self, Object, Verb},
    preferences::ChatSettings,
};
use people::{Audience, SpaceId, groups::Roll};
use sanitize::Clean;
use texts::{Calendar, Texts};
use when::Zone;

/// A chat as it stood when it was locked. It never changes; a [`Session`](crate::Session) reads it afresh.
#[derive(Clone)]
pub struct Chat {
    pub(crate) audience: Audience,
    pub(crate) prefs: ChatSettings,
    is_closed: bool,
    now: DateTime<Utc>,
}

impl Chat {
    pub(crate) async fn lock(tx: &mut Tx, space: SpaceId, settings: &Settings) -> Result<Self> {
        let audience = Audience::lock(tx, space).await?;
        Self::of(tx, audience, settings).await
    }

    pub(crate) async fn of(tx: &mut Tx, audience: Audience, settings: &Settings) -> Result<Self> {
        let prefs = ChatSettings::of(tx, &audience, settings).await?;
        let is_closed = audience.family().is_none() && Roll::of(tx, &audience).await?.is_some();
        Ok(Self { audience, prefs, is_closed, now: tx.now() })
    }

    pub fn audience(&self) -> &Audience {
        &self.audience
    }

    pub fn prefs(&self) -> &ChatSettings {
        &self.prefs
    }

    /// Whether this is a linked group with an outsider in it, where the family's things are out of reach.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.now
    }

    pub fn today(&self) -> NaiveDate {
        self.prefs.zone.local(self.now).date()
    }

    /// The zone, unless it is only assumed.
    pub fn chosen_zone(&self) -> Option<Zone> {
        self.prefs.zone_is_chosen.then_some(self.prefs.zone)
    }

    pub fn texts(&self) -> Texts {
        Texts(self.prefs.language)
    }

    pub fn calendar(&self) -> Calendar {
        self.calendar_in(self.prefs.zone)
    }

    pub fn calendar_in(&self, zone: Zone) -> Calendar {
        Calendar { texts: self.texts(), zone, today: zone.local(self.now).date() }
    }

    /// `instant`, or the end of the quiet hours that it falls in.
    pub fn outside_quiet_hours(&self, instant: DateTime<Utc>) -> DateTime<Utc> {
        let quiet = self.prefs.quiet_hours;
        quiet.and_then(|quiet| quiet.end_if_inside(instant, self.prefs.zone)).unwrap_or(instant)
    }

    /// Writes to the chat's action log, in the transaction of the effect itself.
    pub(crate) async fn log(
        &self,
        tx: &mut Tx,
        verb: Verb,
        object: Object,
        object_id: i64,
        words: &str,
    ) -> Result<()> {
        let action = action_log::Action { verb, object, object_id, words: Clean::new(words) };
        action_log::log(tx, &self.audience, &self.prefs, action).await
    }
}
