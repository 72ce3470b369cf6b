//! What is on in a day or a week: events, tasks and reminders together.

use agenda::{
    calendar,
    conflicts::Span,
    items::{self, Filter, Kind},
    reminders,
};
use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime, TimeDelta, Utc};
use db::Result;
use sanitize::Clean;

use crate::{Period, Plans, Section, Session};

pub(crate) const MAX_PLANNED: u32 = 20;
/// Of the overdue and of the undated, which may be hundreds.
const MAX_OTHERS: u32 = 5;
const MAX_SEARCHED_FOR_SNOOZES: u32 = 200;

pub(crate) async fn read(session: &mut Session, period: Period) -> Result<Plans> {
    let (today, zone) = (session.today(), session.prefs.zone);
    // A button's data can be forged.
    let period = match period {
        Period::Day(day) if !(2000..3000).contains(&day.year()) => Period::Today,
        period => period,
    };
    let (first, last) = match period {
        Period::Today | Period::Digest => (today, today),
        Period::Tomorrow | Period::DayBefore => (today + Days::new(1), today + Days::new(1)),
        Period::Week => (today, today + Days::new(6)),
        Period::Day(day) => (day, day),
    };
    let midnight = |day: NaiveDate| zone.instant(day.and_time(NaiveTime::MIN));
    let (days, untimed) =
        (midnight(first)..midnight(last + Days::new(1)), period == Period::DayBefore);
    let open = Filter::open(&[Kind::Task, Kind::Post], zone);
    let planned = Filter { due_from: Some(first), due_through: Some(last), untimed, ..open };
    let planned = section(session, planned, MAX_PLANNED).await?;
    let (events, overdue, undated, reminders) = Default::default();
    let mut plans = Plans { period, events, planned, overdue, undated, reminders };
    if !untimed {
        plans.events = calendar::between(&mut session.tx, &session.chat.audience, &days).await?;
    }
    if matches!(period, Period::Today | Period::Digest) {
        let tasks = Filter { kinds: &[Kind::Task], ..open };
        plans.overdue =
            section(session, Filter { due_through: today.pred_opt(), ..tasks }, MAX_OTHERS).await?;
        plans.undated = section(session, Filter { unsorted: true, ..tasks }, MAX_OTHERS).await?;
    }
    if !matches!(period, Period::Digest | Period::DayBefore) {
        plans.reminders = reminders_during(session, &days).await?;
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

async fn reminders_during(
    session: &mut Session,
    days: &Span,
) -> Result<Vec<(DateTime<Utc>, Clean)>> {
    let ((tx, chat), mut coming) = (session.parts(), Vec::new());
    for reminder in reminders::due(tx, &chat.audience, days.end).await? {
        let next = reminder.next_at.filter(|at| *at >= days.start);
        let at = next.or_else(|| reminder.next_after(days.start - TimeDelta::seconds(1)));
        coming.extend(at.filter(|at| *at < days.end).map(|at| (at, reminder.subject)));
    }
    for one in reminders::upcoming(tx, &chat.audience, 0, MAX_SEARCHED_FOR_SNOOZES).await? {
        let at = one.reminder.snoozed_until.filter(|at| days.contains(at));
        coming.extend(at.map(|at| (at, one.reminder.subject)));
    }
    coming.sort();
    Ok(coming)
}
