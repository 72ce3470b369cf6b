//! Moves or leaves out some occurrences of an event, a reminder or an errand, and asks which are meant.

use agenda::events::{Event, Timing, notices};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use intent::{Order, Reach};
use when::{Correction, Days, Edit, End, Moment, Schedule};

use crate::{
    Change, ChangeId, Choice, EventDraft, Goal, Outcome, Refusal, ReminderAction, Session, Thing,
    cards, errands, events, reminders,
    reversal::{self, Reversal},
    scheduling::{self, Times},
};

const SECOND: TimeDelta = TimeDelta::seconds(1);

/// Something with schedules.
struct Scheduled {
    goal: Goal,
    schedules: Vec<Schedule>,
    /// On the clock of the schedules.
    moment: Moment,
    event: Option<Event>,
}

impl Scheduled {
    async fn of(session: &mut Session, thing: Thing) -> Result<Option<Self>> {
        let (goal, event) = match thing {
            Thing::Reminder(id) => (Goal::Move(id), None),
            Thing::Errand(id) => (Goal::MoveErrand(id), None),
            Thing::Event(id) => (Goal::MoveEvent(id), events::get(session, id).await?),
            Thing::Item(_) | Thing::Occurrence(_) => return Ok(None),
        };
        Ok(match scheduling::times(session, &goal).await? {
            Some(Times::Exact(schedules, moment)) => Some(Self { goal, schedules, moment, event }),
            _ => None,
        })
    }

    fn is_all_day(&self) -> bool {
        self.event.as_ref().is_some_and(|event| event.timing.is_all_day)
    }

    fn is_occasion(&self) -> bool {
        self.event.as_ref().is_some_and(|event| event.details.occasion.is_some())
    }

    /// What is on today still counts, if it lasts whole days.
    fn since(&self) -> DateTime<Utc> {
        let today = Days::one(self.moment.today()).span(self.moment.zone);
        if self.is_all_day() { today.start - SECOND } else { self.moment.now }
    }

    fn after(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        next_after(&self.schedules, instant)
    }

    /// Whether more than one occurrence is to come. A birthday counts as one date.
    fn repeats(&self) -> bool {
        let is_series = self.schedules.iter().any(|one| matches!(one, Schedule::Series(_)));
        (is_series || self.event.is_some())
            && !self.is_occasion()
            && self.after(self.since()).and_then(|next| self.after(next)).is_some()
    }

    fn has_begun(&self) -> bool {
        self.schedules.iter().any(|schedule| schedule.first() <= self.since())
    }

    /// The first occurrence in the `reach` that is still to come.
    fn first_in(&self, reach: Reach) -> Option<DateTime<Utc>> {
        let span = |days: Days| days.span(self.moment.zone);
        let from = |days| self.after((span(days).start - SECOND).max(self.since()));
        match reach {
            Reach::Next | Reach::All => self.after(self.since()),
            Reach::On(days) => from(days).filter(|at| *at < span(days).end),
            Reach::From(day) => from(Days::one(day)),
        }
    }

    /// "To 5pm on the 28th" moves an event's occurrence of that day if it has one, and else its next.
    fn reach_of_date(&self, edit: &Edit) -> Option<Reach> {
        (edit.names_date() && self.event.is_some()).then_some(())?;
        let next = [Schedule::Once(self.first_in(Reach::Next)?)];
        let Some(Correction::Move(moved)) = edit.apply(&next, self.moment) else {
            return Some(Reach::Next);
        };
        let day = Days::one(self.day_of(moved.first()?.first()));
        let span = day.span(self.moment.zone);
        let was_skipped = |one: &Schedule| {
            let Schedule::Series(series) = one else { return false };
            Schedule::Series(series.without_skips())
                .next_after(span.start - SECOND)
                .is_some_and(|at| at < span.end)
        };
        match self.first_in(Reach::On(day)) {
            Some(_) => Some(Reach::On(day)),
            None => (!self.schedules.iter().any(was_skipped)).then_some(Reach::Next),
        }
    }

    fn day_of(&self, instant: DateTime<Utc>) -> chrono::NaiveDate {
        self.moment.zone.local(instant).date()
    }

    /// "This one, from now on, or all?" A reminder has no past to keep, and nor has what is yet to begin.
    async fn ask(
        &self,
        session: &mut Session,
        thing: Thing,
        edit: Option<Edit>,
    ) -> Result<Outcome> {
        let next = self.day_of(self.first_in(Reach::Next).unwrap_or(self.moment.now));
        let from_now = (self.event.is_some() && self.has_begun()).then_some(Reach::From(next));
        let reaches = [Reach::Next].into_iter().chain(from_now).chain([Reach::All]).collect();
        let shown = if let Outcome::Shown(shown) = cards::show(session, thing).await? {
            Some(*shown)
        } else {
            None
        };
        Ok(Choice::Reach { thing, shown, edit, next, reaches }.into())
    }

    /// What is left with nothing to come is deleted, unless it is an event with a past.
    async fn store(self, session: &mut Session, schedules: Vec<Schedule>) -> Result<Outcome> {
        let is_over = next_after(&schedules, self.since()).is_none();
        match self.goal {
            Goal::MoveEvent(id) if schedules.is_empty() || (is_over && !self.has_begun()) => {
                events::delete(session, id).await
            }
            Goal::MoveEvent(_) if let Some(event) = self.event => {
                with_schedules(session, event, schedules).await
            }
            Goal::Move(id) if is_over => reminders::act(session, id, ReminderAction::Delete).await,
            Goal::Move(id) => reminders::reschedule(session, id, schedules, None).await,
            Goal::MoveErrand(id) if is_over => errands::call_off(session, id).await,
            Goal::MoveErrand(id) => errands::reschedule(session, id, schedules).await,
            _ => Ok(Refusal::NotFound.into()),
        }
    }
}

/// It keeps its length, and stays an event of whole days if it is one.
async fn with_schedules(
    session: &mut Session,
    event: Event,
    schedules: Vec<Schedule>,
) -> Result<Outcome> {
    let timing = Timing { schedules, ..event.timing.clone() };
    events::retime(session, event, timing).await
}

fn next_after(schedules: &[Schedule], instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
    schedules.iter().filter_map(|schedule| schedule.next_after(instant)).min()
}

fn missing(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup.into() } else { Refusal::NotFound.into() }
}

/// Whether the thing has an occurrence on the days that the `order` names, if it names any.
pub(crate) async fn comes_in(session: &mut Session, thing: Thing, order: &Order) -> Result<bool> {
    let (Order::MoveSome(reach @ Reach::On(_), _) | Order::DeleteSome(reach @ Reach::On(_))) =
        order
    else {
        return Ok(true);
    };
    Ok(Scheduled::of(session, thing).await?.is_some_and(|one| one.first_in(*reach).is_some()))
}

/// With no `reach`, it goes by the edit, or else asks.
pub(crate) async fn move_some(
    session: &mut Session,
    thing: Thing,
    reach: Option<Reach>,
    edit: Edit,
) -> Result<Outcome> {
    let Some(old) = Scheduled::of(session, thing).await? else { return Ok(missing(session)) };
    if let Some(refused) = old.event.as_ref().and_then(events::read_only) {
        return Ok(refused);
    }
    let reach = match reach {
        Some(reach @ Reach::On(_)) if old.first_in(reach).is_none() => {
            return Ok(Refusal::NotFound.into());
        }
        _ if !old.repeats() => Reach::All,
        Some(reach) => reach,
        None if edit.is_for_series() => Reach::All,
        None if let Some(reach) = old.reach_of_date(&edit) => reach,
        None => return old.ask(session, thing, Some(edit)).await,
    };
    let mut outcome = match old.event.clone() {
        Some(event) if old.is_all_day() || edit.days().is_some() => {
            move_days(session, &old, event, reach, &edit).await?
        }
        _ => move_hours(session, &old, reach, &edit).await?,
    };
    // "No, at 6" is then about the same occurrences.
    if let (Outcome::Done(done), Some(new)) = (&mut outcome, Scheduled::of(session, thing).await?) {
        let moved = new
            .schedules
            .iter()
            .find(|one| !old.schedules.contains(one) && matches!(one, Schedule::Once(_)));
        done.reach = match (reach, moved) {
            (Reach::Next | Reach::On(_), Some(one)) => {
                Reach::On(Days::one(new.day_of(one.first())))
            }
            _ => reach,
        };
    }
    Ok(outcome)
}

async fn move_hours(
    session: &mut Session,
    old: &Scheduled,
    reach: Reach,
    edit: &Edit,
) -> Result<Outcome> {
    let (schedules, moment) = (&old.schedules[..], old.moment);
    let keeps_past = old.event.is_some() && old.repeats() && old.has_begun();
    let correction = match (reach, old.first_in(reach)) {
        (Reach::Next | Reach::On(_), Some(at)) => edit.apply_to_one(schedules, at, moment),
        (Reach::From(day), _) => edit.apply_from(schedules, day, moment),
        _ if !keeps_past => apply_to_all(old, edit, moment),
        // Words such as "tomorrow" and "every Friday" say nothing of the past.
        _ if edit.names_date() || edit.is_for_series() => {
            edit.apply_from(schedules, moment.today(), moment)
        }
        _ => {
            let first = schedules.iter().map(Schedule::first).min().unwrap_or(moment.now);
            apply_to_all(old, edit, Moment { now: first - SECOND, ..moment })
        }
    };
    let resized = old
        .event
        .clone()
        .zip(edit.minutes())
        .filter(|(event, minutes)| event.timing.minutes != *minutes);
    match (correction, resized) {
        (Some(Correction::Move(schedules)), Some((event, minutes))) if reach == Reach::All => {
            events::retime(session, event, Timing { schedules, minutes, is_all_day: false }).await
        }
        (Some(Correction::Move(all)), Some((event, minutes))) => {
            let is_old = |one: &Schedule| old.schedules.iter().any(|old| old.is_part_of_same(one));
            let (kept, moved) = all.into_iter().partition(is_old);
            part_with(session, event, kept, Timing { schedules: moved, minutes, is_all_day: false })
                .await
        }
        (Some(correction), _) => {
            scheduling::apply(session, &old.goal, correction, edit.phrasing()).await
        }
        (None, _) => Ok(Refusal::NotFound.into()),
    }
}

/// An event that was changed from some day on has several series, and each gets the edit.
fn apply_to_all(old: &Scheduled, edit: &Edit, moment: Moment) -> Option<Correction> {
    let is_parted = |one: &Schedule| matches!(one, Schedule::Series(series) if !series.skipped().is_empty() || matches!(series.end(), End::UntilTime(_)));
    let each = |one: &Schedule| match one {
        Schedule::Series(_) if one.next_after(moment.now).is_some() => {
            match edit.apply(std::slice::from_ref(one), moment)? {
                Correction::Move(moved) => Some(moved),
                _ => None,
            }
        }
        other => Some(vec![other.clone()]),
    };
    let applies =
        old.schedules.iter().any(is_parted) && !edit.is_for_series() && !edit.names_date();
    let moved =
        applies.then(|| old.schedules.iter().map(each).collect::<Option<Vec<_>>>()).flatten();
    moved
        .map(|moved| Correction::Move(moved.concat()))
        .or_else(|| edit.apply(&old.schedules, moment))
}

/// All occurrences of an event have one length, so those that get another become an event of their own.
async fn part_with(
    session: &mut Session,
    event: Event,
    kept: Vec<Schedule>,
    moved: Timing,
) -> Result<Outcome> {
    if kept.is_empty() || moved.schedules.is_empty() {
        let schedules = [kept, moved.schedules].concat();
        return events::retime(session, event, Timing { schedules, ..moved }).await;
    }
    let draft = EventDraft {
        title: event.title.clone(),
        minutes: moved.minutes,
        whose: event.whose(&session.audience),
        day: None,
        is_all_day: moved.is_all_day,
        details: event.details.clone(),
        leads: Vec::new(),
    };
    let (id, rest) = (event.id, with_schedules(session, event, kept).await?);
    let added = events::add(session, &draft, moved.schedules).await?;
    if let Some(Change::Event(new, _)) = added.change() {
        notices::copy(&mut session.tx, id, new.id).await?;
    }
    Ok(added.then([rest]))
}

/// For an event that lasts whole days, or is to.
async fn move_days(
    session: &mut Session,
    old: &Scheduled,
    event: Event,
    reach: Reach,
    edit: &Edit,
) -> Result<Outcome> {
    let Some(at) = old.first_in(reach).or(old.schedules.last().map(Schedule::first)) else {
        return Ok(Refusal::NotFound.into());
    };
    let kept = match reach {
        Reach::Next | Reach::On(_) => when::skip_one(&old.schedules, at),
        Reach::From(_) => when::end_before(&old.schedules, at),
        Reach::All => Vec::new(),
    };
    let (is_one, is_series) =
        (matches!(reach, Reach::Next | Reach::On(_)), event.timing.is_series());
    let day = match (edit.days(), edit.apply_to_day(old.day_of(at), session.moment())) {
        (Some(days), _) if is_one || !is_series => {
            return part_with(session, event, kept, Timing::whole_days(days)).await;
        }
        (None, Some(Correction::Day(day))) => day,
        (None, Some(hour)) if !is_series && event.timing.length() == TimeDelta::days(1) => {
            return match (hour, edit.minutes()) {
                (Correction::Move(schedules), Some(minutes)) => {
                    events::retime(session, event, Timing { schedules, minutes, is_all_day: false })
                        .await
                }
                (hour, _) => scheduling::apply(session, &old.goal, hour, edit.phrasing()).await,
            };
        }
        _ => return Ok(Refusal::NotFound.into()),
    };
    let rule =
        old.schedules.iter().rfind(|one| matches!(one, Schedule::Series(_))).filter(|_| !is_one);
    let moved = rule.map_or(Some(Schedule::whole_day(day)), |rule| rule.moved_to_day(day));
    let Some(moved) = moved else { return Ok(Refusal::NotFound.into()) };
    with_schedules(session, event, [kept, vec![moved]].concat()).await
}

/// With no `reach`, it asks if there is a choice. `NotFound` if nothing comes in the reach.
pub(crate) async fn delete_some(
    session: &mut Session,
    thing: Thing,
    reach: Option<Reach>,
) -> Result<Outcome> {
    let Some(old) = Scheduled::of(session, thing).await? else { return Ok(missing(session)) };
    let reach = match reach {
        // The date in "delete Mum's birthday on 14 March" only names it.
        Some(reach @ Reach::On(days))
            if old.is_occasion() && days.count() == 1 && old.first_in(reach).is_some() =>
        {
            Reach::All
        }
        Some(reach) => reach,
        None if old.repeats() => return old.ask(session, thing, None).await,
        None => Reach::All,
    };
    let rest = match (reach, old.first_in(reach)) {
        (Reach::All, _) => Vec::new(),
        (_, None) => return Ok(Refusal::NotFound.into()),
        (Reach::Next, Some(at)) => when::skip_one(&old.schedules, at),
        (Reach::On(days), Some(at)) => {
            let span = days.span(old.moment.zone);
            let has_come = old.after(span.start - SECOND) != Some(at);
            when::skip(&old.schedules, &(if has_come { at } else { span.start }..span.end))
        }
        (Reach::From(_), Some(at)) => when::end_before(&old.schedules, at),
    };
    old.store(session, rest).await
}

/// Brings back what was skipped of the time to come. `None` if nothing was, or it is paused with no end.
pub(crate) async fn resume(session: &mut Session, thing: Thing) -> Result<Option<Outcome>> {
    if let Thing::Reminder(id) = thing
        && reminders::get(session, id).await?.is_some_and(|reminder| reminder.paused)
    {
        return Ok(None);
    }
    let Some(old) = Scheduled::of(session, thing).await? else { return Ok(None) };
    let schedules = when::resume(&old.schedules, old.since());
    if schedules == old.schedules {
        Ok(None)
    } else {
        old.store(session, schedules).await.map(Some)
    }
}

/// "This Sunday only", after a `change` that moved a whole series: the rest goes back to its earlier times.
pub(crate) async fn narrow(
    session: &mut Session,
    change: ChangeId,
    reach: Reach,
) -> Result<Outcome> {
    let record = reversal::get(session, change).await?;
    let steps = record
        .filter(|one| one.made_by == session.audience.speaker_id())
        .and_then(|one| one.reversals);
    let moved = steps.into_iter().flatten().find_map(|step| match step {
        Reversal::ChangedEvent(both) => {
            Some((Thing::Event(both[0].id), both[0].timing.schedules.clone()))
        }
        Reversal::MovedSeries(id, before, _) => Some((Thing::Reminder(id), before)),
        Reversal::MovedErrand(id, before, _) => Some((Thing::Errand(id), before.schedules)),
        _ => None,
    });
    let Some((thing, before)) = moved else { return Ok(Refusal::NotFound.into()) };
    let Some(new) = Scheduled::of(session, thing).await? else { return Ok(missing(session)) };
    let at = new.first_in(reach).filter(|_| when::is_moved_whole(&before, &new.schedules));
    let (Some(at), Reach::Next | Reach::On(_)) = (at, reach) else {
        return Ok(Refusal::NotFound.into());
    };
    // The occurrence that it stands for is the nearest of the earlier ones.
    let earlier =
        std::iter::successors(next_after(&before, new.since()), |one| next_after(&before, *one));
    let mut nearest = None;
    for one in earlier {
        if nearest.is_some_and(|known: DateTime<Utc>| (known - at).abs() <= (one - at).abs()) {
            break;
        }
        nearest = Some(one);
    }
    let Some(replaced) = nearest else { return Ok(Refusal::NotFound.into()) };
    new.store(session, [when::skip_one(&before, replaced), vec![Schedule::Once(at)]].concat()).await
}
