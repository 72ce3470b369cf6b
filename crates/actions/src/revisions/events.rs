//! An event follows the edit of the message that made it.

use agenda::events::{Content, Event, EventId, Timing};
use db::Result;
use intent::{EventPlan, Intent, MessageEdit};
use people::Whose;
use sanitize::Clean;

use crate::{Goal, Outcome, Session, events, goal::AsAsked, scheduling, sharing};

pub(super) async fn follow(
    session: &mut Session,
    id: EventId,
    old: Option<Intent>,
    plan: EventPlan,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    let Some(event) = events::get(session, id).await? else { return Ok(None) };
    let before = if let Some(Intent::AddEvent(before)) = &old { Some(before) } else { None };
    let (zone, title) = (session.prefs.zone, Clean::new(&plan.title));
    let times = |plan: &EventPlan| AsAsked::of(&plan.reading, zone).times;
    let is_retitled = !title.is_empty() && before.is_none_or(|old| old.title != plan.title);
    let title = if is_retitled { title } else { event.title.clone() };
    let minutes = plan.minutes.filter(|_| before.is_none_or(|old| old.minutes != plan.minutes));
    let is_moved = !times(&plan).contains(&event.timing.schedules)
        && before.is_none_or(|old| times(old) != times(&plan));
    // A day alone would move it to a default hour.
    if is_moved && plan.day.is_some() {
        return Ok(None);
    }
    if plan.is_all_day != event.timing.is_all_day
        || before.is_some_and(|old| (&old.details, &old.leads) != (&plan.details, &plan.leads))
    {
        return Ok(None);
    }
    let minutes = minutes.unwrap_or(event.timing.minutes);
    let revised = revise(session, event, title, minutes, edit).await?;
    if !is_moved {
        return Ok(revised);
    }
    let moved = scheduling::schedule(session, &Goal::MoveEvent(id), plan.reading).await?;
    Ok(Some(match revised {
        Some(revised) => revised.then([moved]),
        None => moved,
    }))
}

pub(super) async fn retitle(
    session: &mut Session,
    id: EventId,
    title: Clean,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    let Some(event) = events::get(session, id).await? else { return Ok(None) };
    let minutes = event.timing.minutes;
    revise(session, event, title, minutes, edit).await
}

async fn revise(
    session: &mut Session,
    old: Event,
    title: Clean,
    minutes: i32,
    edit: MessageEdit<'_>,
) -> Result<Option<Outcome>> {
    let is_withdrawn = loses_its_ground(session, &old, &title, edit).await?;
    if !is_withdrawn && (&title, minutes) == (&old.title, old.timing.minutes) {
        return Ok(None);
    }
    let new =
        Content { title, timing: Timing { minutes, ..old.timing.clone() }, ..old.content.clone() };
    let revised = match is_withdrawn {
        true => events::withdraw_as(session, old, new).await?,
        false => events::change(session, old, new).await?,
    };
    Ok(revised.change().is_some().then_some(revised))
}

/// Whether a shared event would not have been shared in its new words.
async fn loses_its_ground(
    session: &mut Session,
    event: &Event,
    title: &Clean,
    edit: MessageEdit<'_>,
) -> Result<bool> {
    if event.whose(&session.audience) == Whose::Own || edit.is_numeric() {
        return Ok(false);
    }
    // The Share button is a ground for the title that it was pressed for.
    let needs_a_ground = match edit.old {
        _ if *title != event.title => true,
        Some(old) => {
            sharing::event_asked_in(session, &event.title, &event.details, old).await? != Whose::Own
        }
        None => false,
    };
    Ok(needs_a_ground
        && sharing::event(session, title, &event.details).await? != event.whose(&session.audience))
}
