//! Sends a chat what has fallen due. It needs neither the model nor Notion.

use std::sync::Arc;

use actions::{Action, Nags, Outcome, Period, Session, Shown, Subject, View, describe, perform};
use agenda::{
    Alarm,
    daily::{self, Notice, Slot},
    items::{self, Filter, Kind, notices},
    occurrences::{self, Happened, Occurrence, Of},
    reminders::{self, Reminder},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{
    Result,
    queue::{Finished, Lease},
};

use memory::action_log::Object;
use messenger::outbox;

use super::event_notices;
use crate::{
    Assistant, render,
    reply::{Reply, Topic},
    speak,
};

/// Later than this, a reminder counts as missed.
const LATE: TimeDelta = TimeDelta::minutes(2);
/// More than this at one time come as a list, since Telegram takes a second for each message.
const MAX_ONE_BY_ONE: usize = 5;
const LOOK_AGAIN: TimeDelta = TimeDelta::seconds(5);
const CHECK_CLOCK_EVERY: TimeDelta = TimeDelta::seconds(10);
const MAX_MISSES_COUNTED: usize = 1000;

type Wake = Option<DateTime<Utc>>;

/// An occurrence to announce now.
struct Due {
    occurrence: Occurrence,
    subject: Subject,
    is_late: bool,
}

pub(crate) async fn ring(
    assistant: Assistant,
    lease: Arc<Lease<Alarm>>,
) -> anyhow::Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.0).await?;
    let chat = session.chat();
    // The person's return wakes this job, and what was missed then comes as one message.
    if !session.audience().is_reachable() {
        return lease.finish(session.into_tx(), None).await;
    }
    // Likewise while Telegram is out of reach, or the reminders would pile up one by one.
    if outbox::is_stuck(session.tx(), chat.audience()).await? {
        let again = session.now() + LOOK_AGAIN;
        return lease.finish(session.into_tx(), Some(again)).await;
    }
    // A clock that is days ahead would use reminders and notices up before their time.
    if let Some(telegram) = assistant.telegram().filter(|_| !session.audience().is_in_terminal())
        && telegram.doubts(session.now())
    {
        let now = session.now();
        session.into_tx().commit().await?;
        let again = if telegram.confirms(now).await { now } else { now + CHECK_CLOCK_EVERY };
        return lease.finish(assistant.db().begin().await?, Some(again)).await;
    }
    let mut due = reminders_due(&mut session).await?;
    for Due { occurrence, is_late, .. } in &due {
        telemetry::REMINDER_LATENESS
            .with_label_values(&[if *is_late { "missed" } else { "on_time" }])
            .observe((session.now() - occurrence.due_at).as_seconds_f64());
    }
    due.extend(due_again(&mut session).await?);
    let next_item = items_due(&mut session, &mut due).await?;
    announce(&mut session, due).await?;
    let has_events = agenda::events::any_live(session.tx(), chat.audience()).await?;
    let next_event = if has_events { Some(event_notices::give(&mut session).await?) } else { None };
    let next_daily = daily_notices(&mut session, has_events).await?;
    let next_reminder = reminders::next_due(session.tx(), chat.audience()).await?;
    lease
        .finish(
            session.into_tx(),
            [next_reminder, next_item, next_event, next_daily].into_iter().flatten().min(),
        )
        .await
}

async fn reminders_due(session: &mut Session) -> Result<Vec<Due>> {
    let chat = session.chat();
    let now = session.now();
    let mut due = Vec::new();
    for mut reminder in reminders::due(session.tx(), chat.audience(), now).await? {
        let passed = std::iter::successors(reminder.next_at, |at| reminder.next_after(*at))
            .take_while(|at| *at <= now);
        let times = passed.take(MAX_MISSES_COUNTED).count();
        let due_at = reminder.next_at.unwrap_or(now);
        reminder.next_at = reminder.next_after(now);
        reminders::save(session.tx(), chat.audience(), &reminder).await?;
        report_overtaken(session, &reminder).await?;
        let occurrence =
            occurrences::open(session.tx(), chat.audience(), Of::Reminder(reminder.id), due_at)
                .await?;
        due.push(Due::new(occurrence, Subject::Reminder(reminder), due_at, times, now));
    }
    Ok(due)
}

/// A new occurrence ends the nags of the last one, which have then run out too.
async fn report_overtaken(session: &mut Session, reminder: &Reminder) -> Result<()> {
    if !reminder.nag || reminder.errand.is_none() {
        return Ok(());
    }
    let (tx, chat) = session.parts();
    let last = occurrences::last_that_came(tx, chat.audience(), reminder.id).await?;
    match last.filter(|last| last.again_at.is_some() && !last.snoozed) {
        Some(last) => actions::report_unanswered(session, reminder, &last).await,
        None => Ok(()),
    }
}

async fn due_again(session: &mut Session) -> Result<Vec<Due>> {
    let chat = session.chat();
    let now = session.now();
    let mut due = Vec::new();
    for mut occurrence in occurrences::due_again(session.tx(), chat.audience()).await? {
        let again_at = occurrence.again_at.take().unwrap_or(now);
        let is_nag = !occurrence.snoozed;
        match Subject::of(session, occurrence.of())
            .await?
            .filter(|subject| subject.still_stands(&occurrence))
        {
            Some(Subject::Reminder(reminder))
                if is_nag
                    && Nags::of(&reminder).is_some_and(|nags| occurrence.nags >= nags.most) =>
            {
                actions::report_unanswered(session, &reminder, &occurrence).await?;
            }
            Some(_) if is_nag && session.outside_quiet_hours(now) > now => {
                occurrence.again_at = Some(session.outside_quiet_hours(now));
            }
            Some(subject) => {
                if is_nag {
                    occurrence.note(now, Happened::Nagged);
                }
                due.push(Due::new(occurrence, subject, again_at, 1, now));
                continue;
            }
            None => {}
        }
        occurrences::save(session.tx(), chat.audience(), &occurrence).await?;
    }
    Ok(due)
}

/// Timed tasks and posts: a notice ahead, and an occurrence when due.
async fn items_due(session: &mut Session, due: &mut Vec<Due>) -> Result<Wake> {
    let chat = session.chat();
    let (now, before) = (session.now(), session.prefs().notice_before);
    let (mut ahead, mut wakes) = (Vec::new(), Vec::new());
    for timed in notices::unsettled(session.tx(), chat.audience(), now + before).await? {
        let id = timed.item.id;
        // Another member's job is announced to them.
        if !timed.item.is_for(chat.audience().speaker_id()) {
            match timed.due_at <= now {
                true => notices::settle(session.tx(), chat.audience(), id).await?,
                false => wakes.push(timed.due_at),
            }
            continue;
        }
        let warning = Some(timed.due_at - before).filter(|at| *at > timed.noticed_until);
        let warning = warning.map(|at| session.outside_quiet_hours(at.max(now)));
        if timed.due_at <= now {
            if session.prefs().task_notices {
                let occurrence =
                    occurrences::open(session.tx(), chat.audience(), Of::Item(id), timed.due_at)
                        .await?;
                due.push(Due::new(occurrence, Subject::Item(timed.item), timed.due_at, 1, now));
            }
        } else if warning.is_some_and(|at| at <= now) {
            wakes.push(timed.due_at);
            ahead.push(timed.item);
        } else {
            wakes.extend(warning.into_iter().chain([timed.due_at]));
            continue;
        }
        notices::settle(session.tx(), chat.audience(), id).await?;
    }
    if session.prefs().task_notices && !ahead.is_empty() {
        speak::say(session, render::items::coming_up(session, &ahead).about(Topic::Unasked))
            .await?;
        for item in &ahead {
            session.log_sent(Object::Item, item.id.0, &item.fields.title).await?;
        }
    }
    Ok(wakes.into_iter().min())
}

async fn announce(session: &mut Session, due: Vec<Due>) -> Result<()> {
    let chat = session.chat();
    let (late, on_time): (Vec<_>, Vec<_>) = due.into_iter().partition(|due| due.is_late);
    for (group, most_one_by_one) in [(late, 1), (on_time, MAX_ONE_BY_ONE)] {
        let list = group
            .first()
            .map(|first| first.occurrence.id)
            .filter(|_| group.len() > most_one_by_one);
        for Due { mut occurrence, subject, is_late } in group {
            let asker = match &subject {
                Subject::Reminder(one) if one.nag => actions::asker_of(session, one).await?,
                _ => None,
            };
            // The last nag gets its time for an answer too, before the asker is told.
            occurrence.again_at = subject.nags().and_then(|nags| {
                let next = session.now() + nags.every;
                match occurrence.nags < nags.most {
                    true => Some(session.outside_quiet_hours(next)),
                    false => asker.is_some().then_some(next),
                }
            });
            (occurrence.snoozed, occurrence.catch_up) = (false, list);
            let (object, id, words) = subject.log_entry();
            session.log_sent(object, id, words).await?;
            occurrences::save(session.tx(), chat.audience(), &occurrence).await?;
            if list.is_none() {
                let warning = asker.map(|asker| {
                    Reply::new(session.texts().asker_will_be_told(describe::name(&asker)))
                });
                let message = render::deliveries::due(session, &occurrence, &subject, is_late);
                speak::say(session, message.then_maybe(warning).urgent()).await?;
            }
        }
        if let Some(list) = list
            && let Outcome::Shown(shown) =
                perform(session, Action::Show(View::CatchUp(list, 0))).await?
            && let Shown::CatchUp(page) = *shown
        {
            // It is about every occurrence, so that `/why` finds its delivery for each.
            let message = render::deliveries::catch_up(session, &page);
            let message =
                page.all.iter().fold(message, |reply, one| reply.about(Topic::Occurrence(one.id)));
            speak::say(session, message.urgent()).await?;
        }
    }
    Ok(())
}

async fn daily_notices(session: &mut Session, has_events: bool) -> Result<Wake> {
    let chat = session.chat();
    let (zone, quiet_hours) = (session.prefs().zone, session.prefs().quiet_hours);
    let open = Filter::open(&[Kind::Task, Kind::Post], zone);
    let wanted = session.prefs().task_notices
        && (has_events || items::any(session.tx(), chat.audience(), open).await?);
    let mut wakes = Vec::new();
    for (notice, at, period) in [
        (Notice::Digest, session.prefs().digest_at, Period::Digest),
        (Notice::DayBefore, session.settings().reminders.day_before_at, Period::DayBefore),
    ] {
        let slot = wanted.then_some(Slot { at, zone, quiet_hours });
        let (is_due, plan) = daily::advance(session.tx(), chat.audience(), notice, slot).await?;
        wakes.extend(plan.next_at);
        if is_due
            && let Outcome::Shown(shown) =
                perform(session, Action::Show(View::Plans(period))).await?
            && matches!(&*shown, Shown::Plans(plans) if !render::has_no_plans(plans))
        {
            let mut message = render::outcome(session, Outcome::Shown(shown)).await?;
            message.message.silent = notice == Notice::Digest && session.prefs().digest_is_silent;
            speak::say(session, message).await?;
            session.log_sent(Object::Digest, 0, "").await?;
        }
    }
    Ok(wakes.into_iter().min())
}

impl Due {
    fn new(
        mut occurrence: Occurrence,
        subject: Subject,
        at: DateTime<Utc>,
        times: usize,
        now: DateTime<Utc>,
    ) -> Self {
        let is_late = now - at > LATE;
        if is_late {
            occurrence.note(now, Happened::Missed { times });
        }
        Self { occurrence, subject, is_late }
    }
}
