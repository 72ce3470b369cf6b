//! From a reading of someone's words to a stored time, by way of a question if one is needed.

use agenda::{
    assumed_times,
    event_details::Details,
    events::{Content, DAY_MINUTES, Event, EventId, MAX_MINUTES, Timing, USUAL_MINUTES},
    items::Due,
};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use db::Result;
use intent::EventPlan;
use people::Whose;
use sanitize::Clean;
use when::{
    AmbiguousDate, Correction, Edit, Moment, Phrasing, Reading, Request, Schedule, Undated,
};

use crate::{
    Change, EventDraft, Goal, OccurrenceAction, Origin, Outcome, Refusal, Session, Shown, Thing,
    TimeQuestion, cards, errands, events, items, lexicon::FOR_US, occurrences, reminders, sharing,
};

/// When something that exists is set for.
pub(crate) enum Times {
    /// With the clock on which an edit of them is read.
    Exact(Vec<Schedule>, Moment),
    /// An item with no time of day. One with no date counts as today's.
    Day(NaiveDate),
}

pub(crate) async fn add_reminder(
    session: &mut Session,
    reading: Reading,
    origin: Origin,
) -> Result<Outcome> {
    let origin = origin.asked_as(&reading, session.prefs.zone);
    schedule(session, &Goal::New(origin), reading).await
}

/// A model may keep an event personal by not letting it be shared, but only the message can share it.
pub(crate) async fn add_event(
    session: &mut Session,
    plan: EventPlan,
    may_be_shared: bool,
) -> Result<Outcome> {
    let whose = match may_be_shared || session.audience.is_group() {
        true => sharing::event(session, &plan.title, &plan.details).await?,
        false => Whose::Own,
    };
    add_event_for(session, plan, whose).await
}

/// For a place that the policy has chosen, or that the person has agreed to.
pub(crate) async fn add_event_for(
    session: &mut Session,
    plan: EventPlan,
    whose: Whose,
) -> Result<Outcome> {
    let minutes = plan.minutes.unwrap_or(USUAL_MINUTES);
    if !(1..=MAX_MINUTES).contains(&minutes) {
        return Ok(Refusal::ImpossibleLength.into());
    }
    let EventPlan { is_all_day, day, leads, .. } = plan;
    let title = FOR_US
        .before(&plan.title)
        .filter(|rest| whose == Whose::Family && !rest.is_empty())
        .unwrap_or(&plan.title);
    let mut details = Details::default();
    details.update(plan.details);
    let draft =
        EventDraft { title: Clean::new(title), minutes, whose, day, is_all_day, details, leads };
    match draft.day {
        Some(_) => Ok(TimeQuestion::EventHour(draft).into()),
        None => schedule(session, &Goal::Event(draft), plan.reading).await,
    }
}

pub(crate) async fn schedule(
    session: &mut Session,
    goal: &Goal,
    reading: Reading,
) -> Result<Outcome> {
    let request = match (reading, goal) {
        (Reading::Request(request), _) => request,
        (Reading::Ask(question), Goal::Errand(to, _)) => {
            return Ok(TimeQuestion::Doubt(goal.clone(), question.in_zone(to.zone)).into());
        }
        (Reading::Ask(question), _) => {
            return Ok(TimeQuestion::Doubt(goal.clone(), question).into());
        }
        (Reading::NotARequest, _) => return Ok(Refusal::NotFound.into()),
    };
    let asked_at = match goal {
        // What lasts for days may have begun.
        Goal::Event(draft) if draft.is_all_day => {
            session.prefs.zone.local(session.source.sent_at).and_utc()
                - TimeDelta::minutes(draft.minutes.into())
        }
        Goal::Event(draft) if draft.minutes >= DAY_MINUTES => {
            session.source.sent_at - TimeDelta::minutes(draft.minutes.into())
        }
        _ => session.source.sent_at,
    };
    let first = request.schedules.iter().filter_map(|schedule| schedule.next_after(asked_at)).min();
    // A button can be pressed after the time on it has gone by.
    let Some(first) = first else { return Ok(Refusal::TimeHasPassed.into()) };
    let phrasing = request.phrasing;
    let outcome = match goal {
        Goal::New(origin) => reminders::add(session, request, origin.clone()).await,
        Goal::Move(id) => {
            let subject = Some(Clean::new(request.subject)).filter(|subject| !subject.is_empty());
            reminders::reschedule(session, *id, request.schedules, subject).await
        }
        Goal::Errand(to, origin) => errands::add(session, to, request, origin).await,
        Goal::MoveErrand(id) => errands::reschedule(session, *id, request.schedules).await,
        Goal::Event(draft) => events::add(session, draft, request.schedules).await,
        Goal::MoveEvent(id) => events::reschedule(session, *id, request.schedules).await,
        Goal::Snooze(id) => {
            occurrences::act(session, *id, OccurrenceAction::SnoozeUntil(first)).await
        }
        Goal::ItemDue(_)
            if request.schedules.iter().any(|one| matches!(one, Schedule::Series(_))) =>
        {
            Ok(Refusal::Undated(Undated::Repeats).into())
        }
        Goal::ItemDue(id) => {
            items::change(session, *id, |fields| fields.due = Some(Due::At(first))).await
        }
    }?;
    note_phrasing(session, outcome, phrasing).await
}

/// `NotFound` if the thing is gone, or the edit makes no sense for its times.
pub(crate) async fn reschedule(session: &mut Session, goal: &Goal, edit: &Edit) -> Result<Outcome> {
    let correction = match times(session, goal).await? {
        Some(Times::Exact(old, moment)) => edit.apply(&old, moment),
        Some(Times::Day(day)) => edit.apply_to_day(day, session.moment()),
        None if session.is_closed() => return Ok(Refusal::ClosedGroup.into()),
        None => None,
    };
    match correction {
        Some(correction) => apply(session, goal, correction, edit.phrasing()).await,
        None => Ok(Refusal::NotFound.into()),
    }
}

pub(crate) async fn apply(
    session: &mut Session,
    goal: &Goal,
    correction: Correction,
    phrasing: Phrasing,
) -> Result<Outcome> {
    let reading = match (correction, goal) {
        (Correction::Move(schedules), _) => {
            Reading::Request(Request { schedules, phrasing, ..Request::default() })
        }
        (Correction::Ask(question), _) => {
            Reading::Ask(question).or_ambiguous(phrasing.ambiguous_date)
        }
        (Correction::Day(day), Goal::ItemDue(id)) => {
            let moved =
                items::change(session, *id, |fields| fields.due = Some(Due::On(day))).await?;
            return note_phrasing(session, moved, phrasing).await;
        }
        (Correction::Day(_), _) => Reading::NotARequest,
    };
    schedule(session, goal, reading).await
}

/// Moves it to the other date, keeping whatever else was corrected since.
pub(crate) async fn swap_date(
    session: &mut Session,
    goal: &Goal,
    date: AmbiguousDate,
) -> Result<Outcome> {
    match (times(session, goal).await?.and_then(|times| swapped(&times, date)), goal.thing()) {
        (Some(Correction::Move(schedules)), Some(Thing::Event(id)))
            if let Some(event) =
                events::get(session, id).await?.filter(|event| event.timing.is_all_day) =>
        {
            let timing = Timing { schedules, ..event.timing.clone() };
            events::retime(session, event, timing).await
        }
        (Some(swap), _) => {
            apply(
                session,
                goal,
                swap,
                Phrasing { ambiguous_date: Some(date), ..Phrasing::default() },
            )
            .await
        }
        (None, Some(thing)) => cards::show(session, thing).await,
        (None, None) => Ok(Refusal::Unchanged.into()),
    }
}

pub(crate) async fn ask_time(session: &mut Session, goal: Goal) -> Result<Outcome> {
    let Some(thing) = goal.thing() else { return Ok(Refusal::Unchanged.into()) };
    Ok(match cards::show(session, thing).await? {
        Outcome::Shown(shown) => TimeQuestion::New(goal, *shown).into(),
        refused => refused,
    })
}

/// Follows up how a new time was put: notes an hour that was read in an assumed zone, and offers
/// the other reading of "03/02".
pub(crate) async fn note_phrasing(
    session: &mut Session,
    mut outcome: Outcome,
    phrasing: Phrasing,
) -> Result<Outcome> {
    let Outcome::Done(done) = &mut outcome else { return Ok(outcome) };
    let is_all_day = matches!(&done.change, Change::Event(event, _) if event.timing.is_all_day);
    let is_assumed = !session.prefs.zone_is_chosen && !phrasing.counts_from_now && !is_all_day;
    let goal = match &done.change {
        _ if !is_assumed && phrasing.ambiguous_date.is_none() => return Ok(outcome),
        Change::Reminder(reminder, _) => Goal::Move(reminder.id),
        Change::Errand(errand, _) => Goal::MoveErrand(errand.id),
        Change::Event(event, _) => Goal::MoveEvent(event.id),
        Change::Item(item, _) => Goal::ItemDue(item.id),
        _ => return Ok(outcome),
    };
    let Some(times) = times(session, &goal).await? else { return Ok(outcome) };
    if let (true, Times::Exact(schedules, moment)) = (is_assumed, &times) {
        assumed_times::note(&mut session.tx, &session.chat.audience, schedules, moment.zone)
            .await?;
    }
    // A model may have taken either order.
    let mut ways = phrasing.ambiguous_date.into_iter().flat_map(|date| [date, date.reversed()]);
    done.other_date = ways.find(|date| swapped(&times, *date).is_some()).map(|date| (goal, date));
    Ok(outcome)
}

fn swapped(times: &Times, date: AmbiguousDate) -> Option<Correction> {
    match times {
        Times::Exact(schedules, moment) => date.swap(schedules, *moment).map(Correction::Move),
        Times::Day(day) => (*day == date.taken).then_some(Correction::Day(date.other)),
    }
}

/// `None` if it is gone, or yet to be made.
pub(crate) async fn times(session: &mut Session, goal: &Goal) -> Result<Option<Times>> {
    let mut moment = session.moment();
    let schedules = match goal.thing() {
        None => None,
        Some(Thing::Errand(id)) => errands::get(session, id).await?.and_then(|errand| {
            if let [only] = &errand.copies[..] {
                moment.zone = only.zone.unwrap_or(moment.zone);
            }
            errand.copies.into_iter().next().map(|copy| copy.reminder.schedules)
        }),
        Some(Thing::Event(id)) => events::get(session, id).await?.map(
            |Event { content: Content { timing, .. }, .. }| {
                moment = Moment {
                    now: timing.as_scheduled(moment.now, moment.zone),
                    zone: timing.clock(moment.zone),
                };
                timing.schedules
            },
        ),
        Some(Thing::Occurrence(id)) => occurrences::get(session, id).await?.map(|(one, _)| {
            vec![Schedule::Once(one.again_at.filter(|_| one.snoozed).unwrap_or(one.due_at))]
        }),
        Some(Thing::Reminder(id)) => reminders::get(session, id).await?.map(|mut one| {
            one.adopt_snooze();
            one.schedules
        }),
        Some(Thing::Item(id)) => {
            let item = items::get(session, id).await?;
            match item.map(|item| item.fields.due.unwrap_or(Due::On(session.today()))) {
                Some(Due::On(day)) => return Ok(Some(Times::Day(day))),
                Some(Due::At(instant)) => Some(vec![Schedule::Once(instant)]),
                None => None,
            }
        }
    };
    Ok(schedules.map(|old| Times::Exact(old, moment)))
}

/// To a free slot that was offered. A series takes the slot's time of day.
pub(crate) async fn move_event_to(
    session: &mut Session,
    id: EventId,
    at: DateTime<Utc>,
) -> Result<Outcome> {
    let Some(event) = events::get(session, id).await? else { return Ok(events::gone(session)) };
    let correction = match event.timing.schedules[..] {
        _ if at <= session.now() => None,
        [Schedule::Once(_)] => Some(Correction::Move(vec![Schedule::Once(at)])),
        _ => Edit::at(session.prefs.zone.local(at).time())
            .apply(&event.timing.schedules, session.moment()),
    };
    match correction {
        Some(correction) => {
            apply(session, &Goal::MoveEvent(id), correction, Phrasing::default()).await
        }
        None => Ok(Shown::Event(event, Some(Refusal::TimeHasPassed)).into()),
    }
}
