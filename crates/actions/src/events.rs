//! Adding, moving, sharing and deleting events, and telling the family of theirs.

use agenda::events::{self, Event, EventId, Timing};
use db::Result;
use memory::action_log::{Object, Verb};
use people::Whose;
use sanitize::Clean;
use when::Schedule;

use crate::{
    Change, EventChange, EventDraft, EventNews, News, Outcome, Refusal, Session, Shown, clashes,
    news::{self, About, Pace, Update},
    reversal::Reversal,
};

pub(crate) async fn get(session: &mut Session, id: EventId) -> Result<Option<Event>> {
    events::get(&mut session.tx, &session.chat.audience, id).await
}

/// In a closed group, an event that isn't found may well be the family's.
pub(crate) fn gone(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup.into() } else { Refusal::EventGone.into() }
}

/// Adds the event even if it clashes.
pub(crate) async fn add(
    session: &mut Session,
    draft: &EventDraft,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let (timing, (tx, chat)) = (Timing { schedules, minutes: draft.minutes }, session.parts());
    let event = events::add(tx, &chat.audience, draft.whose, &draft.title, &timing).await?;
    session.log(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    session.on_undo(Reversal::AddedEvent(event.id));
    tell(session, None, Some(&event)).await?;
    let clashes = clashes::of(session, &event).await?;
    Ok(Change::Event(event, EventChange::Added(clashes)).into())
}

pub(crate) async fn reschedule(
    session: &mut Session,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let Some((old, new)) = retime(session, id, schedules).await? else { return Ok(gone(session)) };
    let clashes = clashes::of(session, &new).await?;
    Ok(Change::Event(new, EventChange::Moved { old: Box::new(old), clashes }).into())
}

/// Takes back a move, unless it has been moved again. Clashes are not looked for.
pub(crate) async fn move_back(
    session: &mut Session,
    id: EventId,
    before: Vec<Schedule>,
    after: Option<Vec<Schedule>>,
) -> Result<Outcome> {
    let both = get(session, id).await?.zip(after);
    if both.is_some_and(|(current, after)| current.timing.schedules != after) {
        return Ok(Refusal::ChangedSince.into());
    }
    let Some((_, event)) = retime(session, id, before).await? else { return Ok(gone(session)) };
    Ok(Change::Event(event, EventChange::Restored).into())
}

/// The event as it was and as it is.
async fn retime(
    session: &mut Session,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Option<(Event, Event)>> {
    let Some(old) = get(session, id).await? else { return Ok(None) };
    let wanted = Timing { schedules, minutes: old.timing.minutes };
    let new = events::retime(&mut session.tx, &session.chat.audience, id, &wanted).await?;
    let Some(new) = new else { return Ok(None) };
    session.log(Verb::Changed, Object::Event, id.0, &new.title).await?;
    session.on_undo(Reversal::MovedEvent(
        id,
        old.timing.schedules.clone(),
        Some(new.timing.schedules.clone()),
    ));
    if old.timing != new.timing {
        tell(session, Some(&old), Some(&new)).await?;
    }
    Ok(Some((old, new)))
}

/// Gives it a new title and length. If it `is_withdrawn`, the family sees it deleted under the title that they knew.
pub(crate) async fn revise(
    session: &mut Session,
    old: Event,
    title: &Clean,
    minutes: i32,
    is_withdrawn: bool,
) -> Result<Outcome> {
    if is_withdrawn {
        if events::move_to(&mut session.tx, &session.chat.audience, old.id, Whose::Own)
            .await?
            .is_none()
        {
            return Ok(Refusal::Unchanged.into());
        }
        session.on_undo(Reversal::RelocatedEvent(old.id, Whose::Family, old.title.clone()));
        tell(session, Some(&old), None).await?;
    }
    let (timing, (tx, chat)) = (Timing { minutes, ..old.timing.clone() }, session.parts());
    events::rename(tx, &chat.audience, old.id, title).await?;
    let Some(new) = events::retime(tx, &chat.audience, old.id, &timing).await? else {
        return Ok(gone(session));
    };
    session.log(Verb::Changed, Object::Event, new.id.0, &new.title).await?;
    session.on_undo(Reversal::RevisedEvent(Box::new([old.clone(), new.clone()])));
    tell(session, Some(&old), Some(&new)).await?;
    Ok(Change::Event(new, EventChange::Revised { old_title: old.title, is_withdrawn }).into())
}

/// Takes back [`revise`], unless the event has been revised again, or shared under its new title.
pub(crate) async fn revert(session: &mut Session, [before, after]: [Event; 2]) -> Result<Outcome> {
    let Some(current) = get(session, after.id).await? else { return Ok(gone(session)) };
    let state = |one: &Event| (one.title.clone(), one.timing.minutes, one.whose(&session.audience));
    if state(&current) != state(&after) {
        return Ok(Refusal::ChangedSince.into());
    }
    revise(session, current, &before.title, before.timing.minutes, false).await
}

pub(crate) async fn keep_in(session: &mut Session, id: EventId, whose: Whose) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(gone(session)) };
    let was = old.whose(&session.audience);
    if session.audience.is_group() || was == whose {
        return Ok(Shown::Event(old, None).into());
    }
    let Some(moved) = events::move_to(&mut session.tx, &session.chat.audience, id, whose).await?
    else {
        return Ok(Shown::Event(old, Some(Refusal::OnlyItsAuthor)).into());
    };
    session.log(Verb::Changed, Object::Event, id.0, &moved.title).await?;
    session.on_undo(Reversal::RelocatedEvent(id, was, moved.title.clone()));
    match whose {
        Whose::Family => tell(session, None, Some(&moved)).await?,
        Whose::Own => news::withdraw(session, About::Event(id)).await?,
    }
    Ok(Change::Event(moved, EventChange::Relocated).into())
}

pub(crate) async fn delete(session: &mut Session, id: EventId) -> Result<Outcome> {
    let Some(event) = events::delete(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(gone(session));
    };
    session.log(Verb::Deleted, Object::Event, id.0, &event.title).await?;
    session.on_undo(Reversal::DeletedEvent(Box::new(event.clone())));
    tell(session, Some(&event), None).await?;
    Ok(Change::Event(event, EventChange::Deleted).into())
}

pub(crate) async fn restore(session: &mut Session, old: &Event) -> Result<Outcome> {
    let Some(event) = events::restore(&mut session.tx, &session.chat.audience, old).await? else {
        return Ok(gone(session));
    };
    session.log(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    session.on_undo(Reversal::AddedEvent(event.id));
    tell(session, None, Some(&event)).await?;
    Ok(Change::Event(event, EventChange::Restored).into())
}

/// Tells the rest of the family, if the event is theirs. `None` stands for not being in their calendar.
async fn tell(session: &mut Session, old: Option<&Event>, new: Option<&Event>) -> Result<()> {
    let shared = new.or(old).filter(|event| event.whose(&session.audience) == Whose::Family);
    let (Some(event), Some(by)) = (shared, session.audience.speaker()) else { return Ok(()) };
    let state = |event: &Event| serde_json::json!((&event.title, &event.timing)).to_string();
    let pace = if session.audience.is_group() { Pace::Seen } else { Pace::AfterWait };
    let update = Update {
        about: About::Event(event.id),
        before: old.map(state),
        after: new.map(state),
        pace,
    };
    let is_revised = old.is_some_and(|old| old.timing.schedules == event.timing.schedules);
    let members = session.members().await?;
    let news = |has_heard| {
        let what = match (new, has_heard) {
            (None, _) => EventNews::Deleted,
            (_, false) => EventNews::Added,
            _ if is_revised => EventNews::Changed,
            _ => EventNews::Moved,
        };
        News::Event { event, by: &by, what }
    };
    news::tell(session, &members, &update, news).await
}
