//! An event's title, length, details and notices, and when it is.

use agenda::{
    calendar::Entry,
    event_details::Details,
    events::{Content, DAY_MINUTES, Event, MAX_MINUTES, Timing},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use intent::Length;
use people::Whose;
use sanitize::Clean;
use when::{Days, Lead, Request, Schedule, Zone};

use crate::{
    Change, EventChange, Origin, Outcome, Refusal, Session, Shown, events, reminders, sharing,
};

pub(crate) async fn rename(session: &mut Session, old: Event, title: Clean) -> Result<Outcome> {
    let new = Content { title, ..old.content.clone() };
    reword(session, old, new).await
}

pub(crate) async fn describe(
    session: &mut Session,
    old: Event,
    details: Details,
) -> Result<Outcome> {
    let mut new = old.content.clone();
    new.details.update(details);
    reword(session, old, new).await
}

/// New words for what is shared need no other ground, but can be vetoed.
async fn reword(session: &mut Session, old: Event, new: Content) -> Result<Outcome> {
    let added = Vec::from_iter(new.texts().filter(|text| old.texts().all(|known| known != *text)));
    if added.iter().any(|text| text.is_bare_secret()) {
        return Ok(Refusal::OnlyASecret.into());
    }
    if old.whose(&session.audience) != Whose::Own && !sharing::may_add(session, &added).await? {
        return Ok(Shown::Event(old, Some(Refusal::NotForTheFamily)).into());
    }
    events::change(session, old, new).await
}

pub(crate) async fn resize(session: &mut Session, old: Event, length: Length) -> Result<Outcome> {
    let Some(minutes) = minutes(&old.timing, length, session.now(), session.prefs.zone) else {
        return Ok(Refusal::NotFound.into());
    };
    if !(1..=MAX_MINUTES).contains(&minutes) {
        return Ok(Shown::Event(old, Some(Refusal::ImpossibleLength)).into());
    }
    let timing = Timing { minutes, ..old.timing.clone() };
    events::retime(session, old, timing).await
}

/// `None` if an event of whole days would get hours.
fn minutes(timing: &Timing, length: Length, now: DateTime<Utc>, zone: Zone) -> Option<i32> {
    let span = timing.occurrences(now, zone).next().or_else(|| timing.last_before(now, zone))?;
    let (start, days) = (zone.local(span.start), Days::of(&span, zone));
    let until = |end| i32::try_from((zone.instant(end) - span.start).num_minutes()).ok();
    let minutes = match length {
        Length::Minutes(minutes) => minutes,
        Length::By(minutes) => timing.minutes.checked_add(minutes)?,
        Length::UntilDay(last) if timing.is_all_day => {
            i32::try_from(Days { last, ..days }.count()).ok()?.checked_mul(DAY_MINUTES)?
        }
        Length::UntilDay(last) => until(last.and_time(zone.local(span.end).time()))?,
        Length::UntilTime(_) if timing.is_all_day => return None,
        // "At 6" after a start at 4pm is 18:00, and "at 1" after a start at 10pm is on the next day.
        Length::UntilTime(time) => {
            let ends = [0, 12, 24].map(|hours| days.last.and_time(time) + TimeDelta::hours(hours));
            let is_morning = time < chrono::NaiveTime::MIN + TimeDelta::hours(12);
            until(
                ends.into_iter()
                    .step_by(if is_morning { 1 } else { 2 })
                    .find(|end| *end > start)?,
            )?
        }
    };
    (!timing.is_all_day || minutes % DAY_MINUTES == 0).then_some(minutes)
}

/// With no `leads`, it takes the chat's notices of the event away.
pub(crate) async fn notify(session: &mut Session, event: Event, leads: &[Lead]) -> Result<Outcome> {
    if leads.is_empty() {
        return events::set_leads(session, event, &[]).await;
    }
    let (now, zone) = (session.now(), session.prefs.zone);
    if leads.iter().all(|lead| event.timing.next_notice(*lead, now, zone).is_none()) {
        return Ok(Shown::Event(event, Some(Refusal::TimeHasPassed)).into());
    }
    events::add_leads(session, &event, leads).await?;
    Ok(Change::Event(event, EventChange::Notices).into())
}

/// A reminder with a subject of its own, ahead of the event's next occurrence.
pub(crate) async fn remind_before(
    session: &mut Session,
    event: Event,
    leads: &[Lead],
    subject: Clean,
) -> Result<Outcome> {
    let times = leads
        .iter()
        .filter_map(|lead| event.timing.next_notice(*lead, session.now(), session.prefs.zone));
    let schedules = Vec::from_iter(times.map(|(at, _)| Schedule::Once(at)));
    if schedules.is_empty() {
        return Ok(Shown::Event(event, Some(Refusal::TimeHasPassed)).into());
    }
    reminders::add(
        session,
        Request { subject: subject.into_string(), schedules, ..Request::default() },
        Origin::default(),
    )
    .await
}

/// When each of them is next or, if it `is_past` or they are all over, was last.
pub(crate) fn when(session: &Session, found: Vec<Event>, is_past: bool) -> Outcome {
    let (now, zone) = (session.now(), session.prefs.zone);
    let entries = |is_past| {
        let entry = |event: &Event| {
            let span = match is_past {
                true => event.timing.last_before(now, zone),
                false => event.timing.occurrences(now, zone).next(),
            };
            Some(Entry { span: span?, event: event.clone().into() })
        };
        let mut all = Vec::from_iter(found.iter().filter_map(entry));
        all.sort_by_key(|entry| (entry.span.start - now).abs());
        (!all.is_empty()).then_some((all, is_past))
    };
    match entries(is_past).or_else(|| entries(!is_past)) {
        Some((all, false)) if all.len() == 1 => {
            Shown::Event(Event::clone(&all[0].event), None).into()
        }
        Some((entries, are_past)) => Shown::FoundEvents { entries, are_past }.into(),
        None => Refusal::NotFound.into(),
    }
}
