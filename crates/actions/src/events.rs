//! Adding, changing, sharing and deleting events, and telling the family of theirs.

use agenda::conflicts::Span;
use agenda::events::{self, Content, Event, EventId, Timing, USUAL_MINUTES, notices};
use chrono::NaiveTime;
use db::Result;
use intent::Sort;
use memory::action_log::{Object, Verb};
use people::Whose;
use when::{Lead, Schedule, Zone};

use crate::{
    Change, EventChange, EventDraft, EventNews, News, Outcome, Refusal, Session, Shown, Thing,
    clashes, couples, find,
    news::{self, About, Pace, Update},
    reversal::Reversal,
};

/// So many occurrences tell a move from another change.
const MAX_COMPARED: usize = 30;
const MAX_DROPPED_NAMED: usize = 4;

pub(crate) async fn get(session: &mut Session, id: EventId) -> Result<Option<Event>> {
    events::get(&mut session.tx, &session.chat.audience, id).await
}

/// In a closed group, an event that isn't found may well be the family's.
pub(crate) fn gone(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup.into() } else { Refusal::EventGone.into() }
}

/// The answer to any wish to change an event that a subscription brings.
pub(crate) fn read_only(event: &Event) -> Option<Outcome> {
    event.calendar_id.map(|_| Shown::Event(event.clone(), Some(Refusal::ReadOnlyCalendar)).into())
}

/// A question about whole days may have been answered with an hour.
fn are_whole_days(schedules: &[Schedule]) -> bool {
    schedules.iter().all(|schedule| match schedule {
        Schedule::Once(at) => at.time() == NaiveTime::MIN,
        Schedule::Series(series) => {
            (series.zone(), series.times()) == (Zone::UTC, &[NaiveTime::MIN])
        }
    })
}

fn by_the_clock(schedules: Vec<Schedule>, minutes: i32, was_all_day: bool) -> Timing {
    Timing {
        schedules,
        minutes: if was_all_day { USUAL_MINUTES } else { minutes },
        is_all_day: false,
    }
}

/// Adds the event even if it clashes. The family then hears of it later, once the person has had time to move it.
pub(crate) async fn add(
    session: &mut Session,
    draft: &EventDraft,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let timing = match draft.is_all_day && are_whole_days(&schedules) {
        true => Timing { schedules, minutes: draft.minutes, is_all_day: true },
        false => by_the_clock(schedules, draft.minutes, draft.is_all_day),
    };
    let content = Content {
        title: draft.title.clone(),
        timing,
        details: draft.details.clone(),
        source: None,
    };
    if let Some(known) = said_before(session, &content, draft.whose).await? {
        return restate(session, known, content, draft).await;
    }
    let (tx, chat) = session.parts();
    let event = events::add(tx, &chat.audience, draft.whose, &content).await?;
    if !draft.leads.is_empty() {
        let leads = with_leads(notices::leads(tx, &chat.audience, &event).await?, &draft.leads);
        notices::set(tx, &chat.audience, event.id, &leads).await?;
    }
    session.log(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    session.on_undo(Reversal::AddedEvent(event.id));
    let clashes = clashes::of(session, &event, None).await?;
    tell(session, None, Some(&event), clashes.is_some()).await?;
    Ok(Change::Event(event, EventChange::Added(clashes)).into())
}

async fn restate(
    session: &mut Session,
    known: Event,
    new: Content,
    draft: &EventDraft,
) -> Result<Outcome> {
    let (id, mut again) = (known.id, Content { timing: new.timing, ..known.content.clone() });
    let year = known.details.occasion.and_then(|occasion| occasion.year);
    again.details.update(new.details);
    again.details.occasion.iter_mut().for_each(|occasion| occasion.year = occasion.year.or(year));
    add_leads(session, &known, &draft.leads).await?;
    let is_now_shared = draft.whose != Whose::Own && known.whose(&session.audience) == Whose::Own;
    if again == known.content && draft.leads.is_empty() && !is_now_shared {
        return Ok(Shown::Event(known, Some(Refusal::AlreadyInTheCalendar)).into());
    }
    let changed = change(session, known, again).await?;
    if is_now_shared { keep_in(session, id, draft.whose).await } else { Ok(changed) }
}

/// The same birthday or the same whole days, which a second statement corrects rather than doubles.
async fn said_before(session: &mut Session, new: &Content, whose: Whose) -> Result<Option<Event>> {
    if !new.timing.is_all_day {
        return Ok(None);
    }
    for thing in find::things(session, &new.title, &[Sort::Event], false).await? {
        let Thing::Event(id) = thing else { continue };
        let old = get(session, id).await?;
        let is_same = |old: &Event| {
            let are_occasions = old.details.occasion.and(new.details.occasion).is_some();
            // A partner's "Mum's birthday" is another mother's.
            let is_own = old.author_id() == session.audience.speaker_id();
            // Neither one's details may reach the family on the other's ground.
            let personal = if whose == Whose::Own { &new.details } else { &old.details };
            old.calendar_id.is_none()
                && (old.whose(&session.audience) == Whose::Couple) == (whose == Whose::Couple)
                && (old.whose(&session.audience) == whose || personal.texts().next().is_none())
                && find::is_whole_name(&new.title, &old.title)
                && (old.timing == new.timing || (are_occasions && is_own))
        };
        if let Some(old) = old.filter(is_same) {
            return Ok(Some(old));
        }
    }
    Ok(None)
}

/// The `schedules` name hours, so an event of whole days stops being one.
pub(crate) async fn reschedule(
    session: &mut Session,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(gone(session)) };
    let timing = by_the_clock(schedules, old.timing.minutes, old.timing.is_all_day);
    retime(session, old, timing).await
}

pub(crate) async fn retime(session: &mut Session, old: Event, timing: Timing) -> Result<Outcome> {
    let new = Content { timing, ..old.content.clone() };
    change(session, old, new).await
}

/// Raises the clashes of whatever time it newly takes.
pub(crate) async fn change(session: &mut Session, old: Event, new: Content) -> Result<Outcome> {
    if let Some(refused) = read_only(&old) {
        return Ok(refused);
    }
    let Some(new) = save(session, &old, &new).await? else { return Ok(gone(session)) };
    let clashes = clashes::of(session, &new, Some(&old.timing)).await?;
    tell(session, Some(&old), Some(&new), clashes.is_some()).await?;
    let change = match old.timing == new.timing && old.content != new.content {
        true => EventChange::Revised { old_title: old.content.title, is_withdrawn: false },
        false => EventChange::Moved { old: Box::new(old), clashes },
    };
    Ok(Change::Event(new, change).into())
}

async fn save(session: &mut Session, old: &Event, new: &Content) -> Result<Option<Event>> {
    let saved = events::update(&mut session.tx, &session.chat.audience, old.id, new).await?;
    if let Some(new) = saved.as_ref().filter(|new| new.content != old.content) {
        session.log(Verb::Changed, Object::Event, new.id.0, &new.title).await?;
        session.on_undo(Reversal::ChangedEvent(Box::new([old.clone(), new.clone()])));
    }
    Ok(saved)
}

/// Makes a shared event personal and changes it. The family sees it deleted, in the words that they knew.
pub(crate) async fn withdraw_as(
    session: &mut Session,
    old: Event,
    new: Content,
) -> Result<Outcome> {
    let moved =
        events::move_to(&mut session.tx, &session.chat.audience, old.id, Whose::Own).await?;
    let Some(moved) = moved else { return Ok(Refusal::Unchanged.into()) };
    session
        .on_undo(Reversal::RelocatedEvent(Box::new(moved.clone()), old.whose(&session.audience)));
    tell(session, Some(&old), None, false).await?;
    let Some(new) = save(session, &moved, &new).await? else { return Ok(gone(session)) };
    Ok(Change::Event(
        new,
        EventChange::Revised { old_title: old.content.title, is_withdrawn: true },
    )
    .into())
}

/// Takes back what differs between `before` and `after`, unless that has changed again, or the event
/// has been shared without its earlier words. Clashes are not looked for.
pub(crate) async fn revert(session: &mut Session, [before, after]: [Event; 2]) -> Result<Outcome> {
    let Some(current) = get(session, after.id).await? else { return Ok(gone(session)) };
    let mut new = current.content.clone();
    let mut is_changed_since = !before.texts().eq(after.texts())
        && current.whose(&session.audience) != after.whose(&session.audience);
    macro_rules! take_back {
        ($($field:ident),*) => {$(
            if before.$field != after.$field {
                is_changed_since |= new.$field != after.$field;
                new.$field = before.$field.clone();
            }
        )*};
    }
    take_back!(title, timing, details);
    if is_changed_since {
        return Ok(Refusal::ChangedSince.into());
    }
    put_back(session, current, new).await
}

/// For the Undo buttons of the first release, which kept only the earlier schedules.
pub(crate) async fn move_back(
    session: &mut Session,
    id: EventId,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let Some(current) = get(session, id).await? else { return Ok(gone(session)) };
    let timing = by_the_clock(schedules, current.timing.minutes, current.timing.is_all_day);
    let new = Content { timing, ..current.content.clone() };
    put_back(session, current, new).await
}

async fn put_back(session: &mut Session, current: Event, new: Content) -> Result<Outcome> {
    let Some(event) = save(session, &current, &new).await? else { return Ok(gone(session)) };
    tell(session, Some(&current), Some(&event), false).await?;
    Ok(Change::Event(event, EventChange::Restored).into())
}

/// The person has seen the clash and keeps the time, so the family's news needn't wait any longer.
pub(crate) async fn confirm(session: &mut Session, id: EventId) -> Result<Outcome> {
    let Some(event) = get(session, id).await? else { return Ok(gone(session)) };
    tell(session, Some(&event), Some(&event), false).await?;
    Ok(Shown::Event(event, None).into())
}

fn with_leads(mut leads: Vec<Lead>, more: &[Lead]) -> Vec<Lead> {
    leads.splice(..0, more.iter().copied());
    leads.truncate(notices::MAX_LEADS);
    leads.sort_by_key(|lead| std::cmp::Reverse(*lead));
    leads.dedup();
    leads
}

/// Adds to the chat's own notices of it. The rest of the family has theirs.
pub(crate) async fn add_leads(session: &mut Session, event: &Event, more: &[Lead]) -> Result<()> {
    if more.is_empty() {
        return Ok(());
    }
    let old = notices::leads(&mut session.tx, &session.chat.audience, event).await?;
    set_leads(session, event.clone(), &with_leads(old, more)).await.map(drop)
}

pub(crate) async fn set_leads(
    session: &mut Session,
    event: Event,
    leads: &[Lead],
) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    let old = notices::leads(tx, &chat.audience, &event).await?;
    notices::set(tx, &chat.audience, event.id, leads).await?;
    session.log(Verb::Changed, Object::Event, event.id.0, &event.title).await?;
    session.on_undo(Reversal::ChangedLeads(event.id, old));
    Ok(Change::Event(event, EventChange::Notices).into())
}

pub(crate) async fn keep_in(session: &mut Session, id: EventId, whose: Whose) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(gone(session)) };
    let was = old.whose(&session.audience);
    if session.audience.is_group() || was == whose {
        return Ok(Shown::Event(old, None).into());
    }
    if whose == Whose::Couple && !couples::form(session).await? {
        return Ok(Refusal::NoPartner.into());
    }
    let Some(moved) = events::move_to(&mut session.tx, &session.chat.audience, id, whose).await?
    else {
        return Ok(
            read_only(&old).unwrap_or(Shown::Event(old, Some(Refusal::OnlyItsAuthor)).into())
        );
    };
    session.log(Verb::Changed, Object::Event, id.0, &moved.title).await?;
    session.on_undo(Reversal::RelocatedEvent(Box::new(moved.clone()), was));
    news::withdraw(session, About::Event(id)).await?;
    tell(session, None, Some(&moved), false).await?;
    Ok(Change::Event(moved, EventChange::Relocated).into())
}

pub(crate) async fn delete(session: &mut Session, id: EventId) -> Result<Outcome> {
    let Some(event) = get(session, id).await? else { return Ok(gone(session)) };
    if let Some(refused) = read_only(&event) {
        return Ok(refused);
    }
    events::delete(&mut session.tx, &session.chat.audience, &[id]).await?;
    session.log(Verb::Deleted, Object::Event, id.0, &event.title).await?;
    session.on_undo(Reversal::DeletedEvent(Box::new(event.clone())));
    tell(session, Some(&event), None, false).await?;
    Ok(Change::Event(event, EventChange::Deleted).into())
}

pub(crate) async fn restore(session: &mut Session, old: &Event) -> Result<Outcome> {
    let Some(event) = events::restore(&mut session.tx, &session.chat.audience, old).await? else {
        return Ok(gone(session));
    };
    session.log(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    session.on_undo(Reversal::AddedEvent(event.id));
    tell(session, None, Some(&event), false).await?;
    Ok(Change::Event(event, EventChange::Restored).into())
}

/// Tells the rest of the family, if the event is theirs. `None` stands for not being in their calendar.
async fn tell(
    session: &mut Session,
    old: Option<&Event>,
    new: Option<&Event>,
    clashes: bool,
) -> Result<()> {
    let shared = new.or(old).filter(|event| event.whose(&session.audience) != Whose::Own);
    let (Some(event), Some(by)) = (shared, session.audience.speaker()) else { return Ok(()) };
    let state = |event: &Event| news::state(&(&event.title, &event.timing, &event.details));
    let pace = match (session.audience.is_group(), clashes) {
        (true, _) => Pace::Seen,
        (false, true) => Pace::AfterAnswer,
        (false, false) => Pace::AfterWait,
    };
    let update = Update {
        about: About::Event(event.id),
        before: old.map(state),
        after: new.map(state),
        pace,
    };
    let zone = session.prefs.zone;
    let starts = |event: &Event| {
        let coming = event.timing.occurrences(session.now(), zone).take(MAX_COMPARED);
        Vec::from_iter(coming)
    };
    let (before, after) = (old.map(starts).unwrap_or_default(), starts(event));
    // Each list is cut, so only the stretch that both cover is compared.
    let only_in = |one: &[Span], other: &[Span]| {
        let is_compared = |span: &Span| {
            other.len() < MAX_COMPARED || other.last().is_some_and(|last| span.start < last.start)
        };
        Vec::from_iter(
            one.iter()
                .filter(|span| {
                    is_compared(span) && other.iter().all(|known| known.start != span.start)
                })
                .cloned(),
        )
    };
    let (has_moved, mut dropped) = (!only_in(&after, &before).is_empty(), only_in(&before, &after));
    let is_in_part = old.is_some_and(|old| {
        old.timing.is_series()
            && !when::is_moved_whole(&old.timing.schedules, &event.timing.schedules)
    });
    dropped.truncate(if is_in_part { MAX_DROPPED_NAMED } else { 0 });
    let members = session.sharing(event.whose(&session.audience)).await?;
    let news = |has_heard| {
        let what = match (new, has_heard) {
            (None, _) => EventNews::Deleted,
            (_, false) => EventNews::Added,
            _ if has_moved => EventNews::Moved,
            _ => EventNews::Changed,
        };
        News::Event { event, by: &by, what, dropped: if has_heard { &dropped } else { &[] } }
    };
    news::tell(session, &members, &update, news).await
}
