//! Subscribing to other calendars, keeping their events up to date, and publishing one's own.

use std::collections::HashMap;

use agenda::{
    events::{self, CalendarId, Content, Event},
    published,
    subscriptions::{self, MAX_SUBSCRIPTIONS, Subscription},
};
use chrono::TimeDelta;
use db::Result;
use memory::action_log::{Object, Verb};
use people::Whose;
use sanitize::Clean;
use secrecy::ExposeSecret;

use crate::{
    CalendarAction, CalendarChange, Change, Confirmation, Difference, Download, FeedFault, Fetched,
    News, Outcome, Refusal, Session, Shown, calendar_files, news, reversal::Reversal,
};

/// A move or a cancellation within so long is announced.
const SOON: TimeDelta = TimeDelta::days(2);
/// A subscription that has failed for so long is reported, once.
const REPORT_AFTER: TimeDelta = TimeDelta::days(1);

pub(crate) async fn act(session: &mut Session, action: CalendarAction) -> Result<Outcome> {
    match action {
        CalendarAction::Preview(file) => calendar_files::preview(session, file).await,
        CalendarAction::Import(file, whose) => calendar_files::import(session, &file, whose).await,
        // An address is a secret, and a subscription is one person's.
        _ if session.audience.is_group() => Ok(Refusal::OnlyInPrivate.into()),
        CalendarAction::Offer(address) => {
            let Ok(address) = address.expose_secret().parse::<feeds::Address>() else {
                return Ok(Refusal::NoCalendarLink.into());
            };
            offer(session, &address).await
        }
        CalendarAction::KeepIn(id, whose) => keep_in(session, id, whose).await,
        CalendarAction::Dismiss(id)
            if own(session, id).await?.is_some_and(|one| one.is_confirmed) =>
        {
            show(session).await
        }
        CalendarAction::Dismiss(id) | CalendarAction::Unsubscribe(id) => {
            let Some(one) = own(session, id).await? else { return show(session).await };
            subscriptions::delete(&mut session.tx, &session.chat.audience, id).await?;
            if one.is_confirmed {
                session.log(Verb::Deleted, Object::Calendar, id.0, &one.name).await?;
                // Keeping the address for Undo would be keeping a secret for nothing.
                session.on_undo(Reversal::Impossible);
            }
            Ok(Change::Calendar(CalendarChange::Unsubscribed(one)).into())
        }
        CalendarAction::Refreshed(id, fetched) => refresh(session, id, fetched).await,
        CalendarAction::Publish if session.settings().http.public_url.is_none() => {
            show(session).await
        }
        CalendarAction::Publish => {
            let token = published::publish(&mut session.tx, &session.chat.audience).await?;
            Ok(Change::Calendar(CalendarChange::Published(token.into())).into())
        }
        CalendarAction::Revoke => {
            published::revoke(&mut session.tx, &session.chat.audience).await?;
            Ok(Change::Calendar(CalendarChange::Revoked).into())
        }
    }
}

pub(crate) async fn show(session: &mut Session) -> Result<Outcome> {
    if session.audience.is_group() {
        return Ok(Refusal::OnlyInPrivate.into());
    }
    let (tx, chat) = session.parts();
    let mut all = subscriptions::list(tx, &chat.audience).await?;
    all.retain(|one| one.is_confirmed);
    let is_published = published::token(tx, &chat.audience).await?.is_some();
    Ok(Shown::Calendars { all, is_published }.into())
}

async fn own(session: &mut Session, id: CalendarId) -> Result<Option<Subscription>> {
    let all = subscriptions::list(&mut session.tx, &session.chat.audience).await?;
    Ok(all.into_iter().find(|one| one.id == id && one.subscriber_id == session.audience.own()))
}

async fn offer(session: &mut Session, address: &feeds::Address) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    if let Some(known) = subscriptions::at_address(tx, &chat.audience, address.expose()).await? {
        return Ok(Refusal::AlreadySubscribed(known.name).into());
    }
    let all = subscriptions::list(tx, &chat.audience).await?;
    if all.iter().filter(|one| one.subscriber_id == chat.audience.own()).count()
        >= MAX_SUBSCRIPTIONS
    {
        return Ok(Refusal::TooManySubscriptions.into());
    }
    let offered =
        subscriptions::add(tx, &chat.audience, &Clean::new(address.host()), address.expose())
            .await?;
    Ok(Confirmation::Subscribe { offered, may_share: !session.others().await?.is_empty() }.into())
}

async fn keep_in(session: &mut Session, id: CalendarId, whose: Whose) -> Result<Outcome> {
    let Some(old) = own(session, id).await? else { return show(session).await };
    subscriptions::keep_in(&mut session.tx, &session.chat.audience, id, whose).await?;
    let verb = if old.is_confirmed { Verb::Changed } else { Verb::Added };
    session.log(verb, Object::Calendar, id.0, &old.name).await?;
    session.on_undo(match old.is_confirmed {
        true => Reversal::RelocatedCalendar(id, old.whose(&session.audience)),
        false => Reversal::AddedCalendar(id),
    });
    Ok(Change::Calendar(CalendarChange::Subscribed(own(session, id).await?.unwrap_or(old))).into())
}

/// `Unchanged` if there is nothing to tell the subscriber.
async fn refresh(session: &mut Session, id: CalendarId, fetched: Fetched) -> Result<Outcome> {
    let Some(mut one) = own(session, id).await? else { return Ok(Refusal::Unchanged.into()) };
    let (is_new, now) = (one.read_from.is_none(), session.now());
    let (cause, count) = match fetched {
        Fetched::Failed(cause) => (Some(cause), (0, 0)),
        Fetched::Unchanged => (None, (0, 0)),
        Fetched::Read(download) => {
            let count = (download.events.len(), download.skipped.len());
            (take_in(session, &mut one, download).await?, count)
        }
    };
    let (tx, chat) = session.parts();
    one.failing_since = cause.as_ref().map(|_| one.failing_since.unwrap_or(now));
    let is_overdue = one.failing_since.is_some_and(|since| is_new || now - since >= REPORT_AFTER);
    let is_news = is_overdue && !one.is_reported;
    one.is_reported = is_overdue;
    subscriptions::save(tx, &chat.audience, &one).await?;
    Ok(match cause {
        Some(cause) if is_news => Change::Calendar(CalendarChange::Failing(one, cause)).into(),
        None if is_new => Change::Calendar(CalendarChange::FirstRead {
            calendar: one,
            events: count.0,
            skipped: count.1,
        })
        .into(),
        _ => Refusal::Unchanged.into(),
    })
}

/// Returns why the last good copy stays, if it does.
async fn take_in(
    session: &mut Session,
    one: &mut Subscription,
    download: Download,
) -> Result<Option<FeedFault>> {
    let Download { name, events: wanted, is_empty, etag, days, skipped } = download;
    let (tx, chat) = session.parts();
    let mut known = subscriptions::events(tx, &chat.audience, one.id).await?;
    // What lies before the days that were read stays as history.
    let (span, zone) = (days.span(chat.prefs.zone), chat.prefs.zone);
    known.retain(|event| event.timing.occurrences(span.start, zone).next().is_some());
    if is_empty && !known.is_empty() {
        return Ok(Some(FeedFault::Emptied));
    }
    let mut difference = difference(known, wanted);
    // An event that can't be read this time has not been cancelled.
    difference.deleted.retain(|old| !skipped.contains(&old.title));
    // One that turns private changes its space, so it is stored anew.
    let is_private = |one: &Content| one.source.is_some_and(|source| source.is_private);
    let (replaced, updated): (Vec<_>, Vec<_>) =
        difference.changed.iter().partition(|(old, new)| is_private(old) != is_private(new));
    let gone = Vec::from_iter(
        difference.deleted.iter().chain(replaced.iter().map(|(old, _)| old)).map(|old| old.id),
    );
    if !gone.is_empty() {
        events::delete(tx, &chat.audience, &gone).await?;
    }
    for (old, new) in updated {
        events::update(tx, &chat.audience, old.id, new).await?;
    }
    let added = Vec::from_iter(difference.added.iter().chain(replaced.iter().map(|(_, new)| new)));
    subscriptions::add_events(tx, &chat.audience, one, &added).await?;
    (one.name, one.etag, one.read_from) =
        (name.unwrap_or(one.name.clone()), etag, Some(days.first));
    announce(session, one, &difference).await.map(|()| None)
}

/// Some calendars give new UIDs on every download, so events are first matched by all that they say,
/// and last by their title and day.
fn difference(mut known: Vec<Event>, mut wanted: Vec<Content>) -> Difference {
    let said = |one: &Content| {
        let flags = one.source.map(|source| (source.is_transparent, source.is_private));
        serde_json::json!((&one.title, &one.timing, &one.details, flags)).to_string()
    };
    let identity = |one: &Content| {
        serde_json::json!(one.source.map(|source| (source.uid, source.instance))).to_string()
    };
    let title_and_day = |one: &Content| {
        format!(
            "{:?} {}",
            one.timing.schedules.first().map(|first| first.first().date_naive()),
            one.title
        )
    };
    let unchanged = pair_up(&mut known, &mut wanted, said).len();
    let mut changed = pair_up(&mut known, &mut wanted, identity);
    changed.extend(pair_up(&mut known, &mut wanted, title_and_day));
    Difference { added: wanted, changed, deleted: known, unchanged }
}

/// Takes the pairs that have one key out of both lists.
fn pair_up(
    known: &mut Vec<Event>,
    wanted: &mut Vec<Content>,
    key: impl Fn(&Content) -> String,
) -> Vec<(Event, Content)> {
    let (mut by_key, mut pairs) = (HashMap::<String, Vec<Event>>::new(), Vec::new());
    for old in known.drain(..) {
        by_key.entry(key(&old)).or_default().push(old);
    }
    for new in std::mem::take(wanted) {
        match by_key.get_mut(&key(&new)).and_then(Vec::pop) {
            Some(old) => pairs.push((old, new)),
            None => wanted.push(new),
        }
    }
    known.extend(by_key.into_values().flatten());
    known.sort_by_key(|old| old.id);
    pairs
}

/// Tells those who see the calendar what has moved or gone in the next two days.
async fn announce(
    session: &mut Session,
    calendar: &Subscription,
    difference: &Difference,
) -> Result<()> {
    let (now, zone) = (session.now(), session.prefs.zone);
    let is_soon = |one: &Content| !one.timing.during(&(now..now + SOON), zone).is_empty();
    let moved = difference
        .changed
        .iter()
        .filter(|(old, new)| old.timing != new.timing && (is_soon(old) || is_soon(new)));
    let gone = difference.deleted.iter().filter(|old| is_soon(old));
    let all = Vec::from_iter(
        moved
            .map(|(old, new)| (&old.content, Some(new)))
            .chain(gone.map(|old| (&old.content, None))),
    );
    if all.is_empty() {
        return Ok(());
    }
    let is_open = |one: &Content| one.source.is_none_or(|source| !source.is_private);
    let is_shared = calendar.whose(&session.audience) == Whose::Family;
    let open = Vec::from_iter(
        all.iter()
            .copied()
            .filter(|(old, new)| is_shared && is_open(old) && new.is_none_or(is_open)),
    );
    for member in session.members().await? {
        let changes = if member.id == calendar.subscriber_id { &all } else { &open };
        if !changes.is_empty() {
            let chat = session.chat_of(&member).await?;
            news::send(session, &chat, &News::CalendarChanged { name: &calendar.name, changes })
                .await?;
        }
    }
    Ok(())
}
