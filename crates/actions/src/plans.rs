//! What is on in some days: events, tasks, reminders and routines together.

use agenda::{
    calendar,
    items::{self, Filter, Kind},
    reminders,
};
use chrono::{Datelike, NaiveDate, TimeDelta};
use db::Result;
use memory::facts;
use when::Days;

use crate::{Period, Plans, Section, Session};

pub(crate) const MAX_PLANNED: u32 = 20;
const MAX_PLANNED_BY_DAY: u32 = 100;
/// Of the overdue and of the undated, which may be hundreds.
const MAX_OTHERS: u32 = 5;
const MAX_SEARCHED_FOR_SNOOZES: u32 = 200;
const MAX_DAYS: i64 = 366;
/// What comes on more days of a period than this is named once, and not under each day.
const MAX_TIMES_LISTED: usize = 7;

/// A button's data can be forged, and a model can name any days.
pub(crate) fn plausible(days: Days, today: NaiveDate) -> Days {
    match (2000..3000).contains(&days.first.year()) && days.first <= days.last {
        true => Days { last: days.last.min(days.first + TimeDelta::days(MAX_DAYS - 1)), ..days },
        false => Days::one(today),
    }
}

pub(crate) async fn read(session: &mut Session, period: Period) -> Result<Plans> {
    let (today, zone) = (session.today(), session.prefs.zone);
    let days = match period {
        Period::Today | Period::Digest => Days::one(today),
        Period::Tomorrow | Period::DayBefore => Days::one(today + TimeDelta::days(1)),
        Period::Week => Days { first: today, last: today + TimeDelta::days(6) },
        Period::Days(days) => plausible(days, today),
    };
    let (is_by_day, untimed) =
        (matches!(period, Period::Week | Period::Days(_)), period == Period::DayBefore);
    let open = Filter::open(&[Kind::Task, Kind::Post], zone);
    let planned =
        Filter { due_from: Some(days.first), due_through: Some(days.last), untimed, ..open };
    let planned =
        section(session, planned, if is_by_day { MAX_PLANNED_BY_DAY } else { MAX_PLANNED }).await?;
    let (events, overdue, undated, reminders, routines, regulars) = Default::default();
    let mut plans =
        Plans { period, days, events, planned, overdue, undated, reminders, routines, regulars };
    if !untimed {
        plans.events =
            calendar::between(&mut session.tx, &session.chat.audience, &days.span(zone), zone)
                .await?;
    }
    if matches!(period, Period::Today | Period::Digest) {
        let tasks = Filter { kinds: &[Kind::Task], ..open };
        plans.overdue =
            section(session, Filter { due_through: today.pred_opt(), ..tasks }, MAX_OTHERS).await?;
        plans.undated = section(session, Filter { unsorted: true, ..tasks }, MAX_OTHERS).await?;
    }
    if !matches!(period, Period::Digest | Period::DayBefore) {
        add_reminders(session, &mut plans).await?;
    }
    if is_by_day {
        add_routines(session, &mut plans).await?;
    }
    Ok(plans)
}

pub(crate) async fn section(
    session: &mut Session,
    filter: Filter<'_>,
    max: u32,
) -> Result<Section> {
    let (tx, chat) = session.parts();
    let items = items::list(tx, &chat.audience, filter, 0, max).await?;
    let total = match items.len() == max as usize {
        true => items::count(tx, &chat.audience, filter).await? as usize,
        false => items.len(),
    };
    Ok(Section { items, total })
}

async fn add_reminders(session: &mut Session, plans: &mut Plans) -> Result<()> {
    let (tx, chat) = session.parts();
    let (zone, second) = (chat.prefs.zone, TimeDelta::seconds(1));
    let span = plans.days.span(zone);
    for reminder in reminders::due(tx, &chat.audience, span.end).await? {
        let next = reminder.next_at.filter(|at| *at >= span.start);
        let first = next.or_else(|| reminder.next_after(span.start - second));
        let on_a_later_day =
            |at: &_| reminder.next_after(Days::one(zone.local(*at).date()).span(zone).end - second);
        let times = std::iter::successors(first, on_a_later_day).take_while(|at| *at < span.end);
        match Vec::from_iter(times.take(MAX_TIMES_LISTED + 1)) {
            times if times.len() > MAX_TIMES_LISTED => plans.regulars.push(reminder.subject),
            times => {
                plans.reminders.extend(times.into_iter().map(|at| (at, reminder.subject.clone())))
            }
        }
    }
    for one in reminders::upcoming(tx, &chat.audience, 0, MAX_SEARCHED_FOR_SNOOZES).await? {
        let at = one.reminder.snoozed_until.filter(|at| span.contains(at));
        plans.reminders.extend(at.map(|at| (at, one.reminder.subject)));
    }
    plans.reminders.sort();
    Ok(())
}

async fn add_routines(session: &mut Session, plans: &mut Plans) -> Result<()> {
    let (tx, chat) = session.parts();
    let span = plans.days.span(chat.prefs.zone);
    for fact in facts::routines(tx, &chat.audience).await? {
        let windows = fact.routine.iter().flat_map(|routine| routine.windows(span.clone()));
        let windows = windows
            .filter(|window| window.start >= span.start.max(fact.valid_from - TimeDelta::days(1)));
        match Vec::from_iter(windows.take(MAX_TIMES_LISTED + 1)) {
            windows if windows.len() > MAX_TIMES_LISTED => plans.regulars.push(fact.words.clone()),
            windows => plans
                .routines
                .extend(windows.into_iter().map(|window| (window, fact.words.clone()))),
        }
    }
    Ok(())
}
