//! Fetches each subscribed calendar every hour.

use std::sync::Arc;

use actions::{Action, CalendarAction, Download, FeedFault, Fetched, Session, perform};
use agenda::subscriptions::{self, Refresh};
use anyhow::Result;
use chrono::TimeDelta;
use db::queue::{Finished, Lease};
use feeds::{Address, Fetcher};
use secrecy::ExposeSecret;

use crate::{Assistant, render, speak};

const EVERY: TimeDelta = TimeDelta::hours(1);

pub(crate) async fn refresh(assistant: Assistant, lease: Arc<Lease<Refresh>>) -> Result<Finished> {
    let (id, mut tx) = (lease.job.calendar, assistant.db().begin().await?);
    let Some((space, address)) = subscriptions::to_fetch(&mut tx, id).await? else {
        return lease.finish(tx, None).await;
    };
    let mut session = Session::within(tx, &assistant.services, space).await?;
    let (tx, chat) = session.parts();
    let stored =
        subscriptions::list(tx, chat.audience()).await?.into_iter().find(|one| one.id == id);
    let (days, zone) = (Download::days(chat.today()), chat.prefs().zone);
    // An unchanged file has to be read again for other days.
    let is_new = stored.as_ref().is_some_and(|one| one.read_from.is_none());
    let etag = stored.filter(|one| one.read_from == Some(days.first)).and_then(|one| one.etag);
    drop(session);

    let (settings, address) = (assistant.settings(), address.expose_secret().parse::<Address>()?);
    let fetcher =
        Fetcher::new(settings.proxies.to(address.expose()).as_ref(), settings.private_calendars);
    let fetched = match fetcher.fetch(&address, etag.as_deref()).await {
        Ok(feeds::Fetched::Unchanged) => Fetched::Unchanged,
        Ok(feeds::Fetched::Body { bytes, etag }) => {
            let read =
                tokio::task::spawn_blocking(move || Download::read(&bytes, etag, days, zone))
                    .await?;
            read.map_or_else(|error| Fetched::Failed(FeedFault::Read(error)), Fetched::Read)
        }
        Err(error) => Fetched::Failed(FeedFault::Fetch(error)),
    };

    let mut session = Session::open(&assistant.services, space).await?;
    let outcome =
        perform(&mut session, Action::Calendar(CalendarAction::Refreshed(id, fetched))).await?;
    if outcome.change().is_some() {
        let news = render::outcome(&mut session, outcome).await?;
        // The person is waiting to hear how the first one went.
        if is_new {
            speak::say(&mut session, news).await?
        } else {
            speak::mention(&mut session, news).await?
        }
    }
    let again = session.now() + EVERY;
    lease.finish(session.into_tx(), Some(again)).await
}
