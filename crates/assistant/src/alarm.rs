//! Sends a chat what has fallen due. It needs neither the model nor Notion.

use std::sync::Arc;

use agenda::{
    Alarm,
    daily::{self, Notice, Slot},
    items::{self, Filter, Kind, notices},
    occurrences::{self, Happened, Occurrence, Of},
    reminders,
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{
    Result,
    queue::{Finished, Lease},
};

use crate::{
    Assistant,
    chat::Chat,
    events::give_notice,
    items::{advance_notice, daily_notice},
    press::View,
    reminders::{Subject, catch_up, due_message},
    reply::Topic,
};
use memory::actions::{Object, Verb};
use messenger::outbox;

/// Later than this, a reminder counts as missed.
const LATE: TimeDelta = TimeDelta::minutes(2);
/// More than this at one time come as a list, since Telegram takes a second for each message.
const MOST_ONE_BY_ONE: usize = 5;
const LOOK_AGAIN: TimeDelta = TimeDelta::seconds(5);
const CHECK_CLOCK_EVERY: TimeDelta = TimeDelta::seconds(10);
const MOST_MISSES_COUNTED: usize = 1000;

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
    let mut chat = Chat::open(&assistant, lease.job.0).await?;
    // The person's return wakes this job, and what was missed then comes as one message.
    if !chat.audience.is_reachable() {
        return lease.finish(chat.tx, None).await;
    }
    // Likewise while Telegram is out of reach, or the reminders would pile up one by one.
    if outbox::is_stuck(&mut chat.tx, &chat.audience).await? {
        let again = chat.now() + LOOK_AGAIN;
        return lease.finish(chat.tx, Some(again)).await;
    }
    // A clock that is days ahead would use reminders and notices up before their time.
    if let Some(telegram) = assistant.telegram().filter(|_| !chat.audience.is_in_terminal())
        && telegram.doubts(chat.now())
    {
        let now = chat.now();
        chat.tx.commit().await?;
        let again = if telegram.confirms(now).await { now } else { now + CHECK_CLOCK_EVERY };
        return lease.finish(assistant.db.begin().await?, Some(again)).await;
    }
    let mut due = reminders_due(&mut chat).await?;
    for Due { occurrence, is_late, .. } in &due {
        telemetry::REMINDER_LATENESS
            .with_label_values(&[if *is_late { "missed" } else { "on_time" }])
            .observe((chat.now() - occurrence.due_at).as_seconds_f64());
    }
    due.extend(due_again(&mut chat).await?);
    let next_item = items_due(&mut chat, &mut due).await?;
    announce(&mut chat, due).await?;
    let now = chat.now();
    let events = agenda::events::live(&mut chat.tx, &chat.audience, now).await?;
    let next_event = give_notice(&mut chat, &events).await?;
    let next_daily = daily_notices(&mut chat, !events.is_empty()).await?;
    let next_reminder = reminders::next_due(&mut chat.tx, &chat.audience).await?;
    lease
        .finish(
            chat.tx,
            [next_reminder, next_item, next_event, next_daily].into_iter().flatten().min(),
        )
        .await
}

async fn reminders_due(chat: &mut Chat) -> Result<Vec<Due>> {
    let now = chat.now();
    let mut due = Vec::new();
    for mut reminder in reminders::due(&mut chat.tx, &chat.audience, now).await? {
        let passed = std::iter::successors(reminder.next_at, |at| reminder.next_after(*at))
            .take_while(|at| *at <= now);
        let times = passed.take(MOST_MISSES_COUNTED).count();
        let due_at = reminder.next_at.unwrap_or(now);
        reminder.next_at = reminder.next_after(now);
        reminders::save(&mut chat.tx, &chat.audience, &reminder).await?;
        let occurrence =
            occurrences::open(&mut chat.tx, &chat.audience, Of::Reminder(reminder.id), due_at)
                .await?;
        due.push(Due::new(occurrence, Subject::Reminder(reminder), due_at, times, now));
    }
    Ok(due)
}

async fn due_again(chat: &mut Chat) -> Result<Vec<Due>> {
    let now = chat.now();
    let mut due = Vec::new();
    for mut occurrence in occurrences::due_again(&mut chat.tx, &chat.audience).await? {
        let again_at = occurrence.again_at.take().unwrap_or(now);
        let is_nag = !occurrence.snoozed;
        match Subject::of(chat, &occurrence)
            .await?
            .filter(|subject| subject.still_stands(&occurrence))
        {
            Some(_) if is_nag && chat.outside_quiet_hours(now) > now => {
                occurrence.again_at = Some(chat.outside_quiet_hours(now));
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
        occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
    }
    Ok(due)
}

/// Timed tasks and posts: a notice ahead, and an occurrence when due.
async fn items_due(chat: &mut Chat, due: &mut Vec<Due>) -> Result<Wake> {
    let (now, before) = (chat.now(), chat.settings.reminders.before);
    let (mut ahead, mut wakes) = (Vec::new(), Vec::new());
    for timed in notices::unsettled(&mut chat.tx, &chat.audience, now + before).await? {
        let id = timed.item.id;
        let warning = Some(timed.due_at - before).filter(|at| *at > timed.noticed_until);
        let warning = warning.map(|at| chat.outside_quiet_hours(at.max(now)));
        if timed.due_at <= now {
            if chat.standing.task_notices {
                let occurrence =
                    occurrences::open(&mut chat.tx, &chat.audience, Of::Item(id), timed.due_at)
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
        notices::settle(&mut chat.tx, &chat.audience, id).await?;
    }
    if chat.standing.task_notices && !ahead.is_empty() {
        chat.say(advance_notice(chat, &ahead).about(Topic::Unasked)).await?;
        for item in &ahead {
            chat.did(Verb::Sent, Object::Item, item.id.0, &item.fields.title).await?;
        }
    }
    Ok(wakes.into_iter().min())
}

async fn announce(chat: &mut Chat, due: Vec<Due>) -> Result<()> {
    let (late, on_time): (Vec<_>, Vec<_>) = due.into_iter().partition(|due| due.is_late);
    for (group, most_one_by_one) in [(late, 1), (on_time, MOST_ONE_BY_ONE)] {
        let list = group
            .first()
            .map(|first| first.occurrence.id)
            .filter(|_| group.len() > most_one_by_one);
        for Due { mut occurrence, subject, is_late } in group {
            let nags = subject.nags().filter(|nags| occurrence.nags < nags.most);
            occurrence.again_at =
                nags.map(|nags| chat.outside_quiet_hours(chat.now() + nags.every));
            (occurrence.snoozed, occurrence.catch_up) = (false, list);
            subject.log(chat, Verb::Sent).await?;
            occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
            if list.is_none() {
                chat.say(due_message(chat, &occurrence, &subject, is_late).urgent()).await?;
            }
        }
        if let Some(list) = list {
            let message = catch_up(chat, list).await?;
            chat.say(message.urgent()).await?;
        }
    }
    Ok(())
}

async fn daily_notices(chat: &mut Chat, has_events: bool) -> Result<Wake> {
    let (zone, quiet_hours) = (chat.standing.zone, chat.standing.quiet_hours);
    let open = Filter::open(&[Kind::Task, Kind::Post], zone);
    let wanted = chat.standing.task_notices
        && (has_events || items::any(&mut chat.tx, &chat.audience, open).await?);
    let mut wakes = Vec::new();
    for (notice, at, view) in [
        (Notice::Digest, chat.standing.digest_at, View::Digest),
        (Notice::DayBefore, chat.settings.reminders.day_before_at, View::Tomorrow),
    ] {
        let slot = wanted.then_some(Slot { at, zone, quiet_hours });
        let (is_due, plan) = daily::advance(&mut chat.tx, &chat.audience, notice, slot).await?;
        wakes.extend(plan.next_at);
        if is_due && let Some(mut message) = daily_notice(chat, view).await? {
            message.message.silent = notice == Notice::Digest && chat.standing.digest_is_silent;
            chat.say(message).await?;
            chat.did(Verb::Sent, Object::Digest, 0, "").await?;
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
