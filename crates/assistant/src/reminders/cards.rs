//! How reminders are shown. Every word comes from the stored row.

use agenda::reminders::{self, Reminder, Upcoming};
use db::Result;
use memory::one_line;
use when::Schedule;

use super::{Nags, errands};
use crate::{
    chat::Chat,
    press::{OnReminder, Press},
    reply::{Page, Reply, Topic},
};

pub(super) fn subject(chat: &Chat, reminder: &Reminder) -> String {
    if reminder.subject.is_empty() {
        chat.texts().no_subject()
    } else {
        reminder.subject.to_string()
    }
}

/// When it comes next, and the rule of each series.
pub(super) fn timing(chat: &Chat, reminder: &Reminder) -> Vec<String> {
    let calendar = chat.calendar();
    let next = reminder.next_at.filter(|_| reminder.is_series());
    let schedules = reminder.schedules.iter().filter_map(|schedule| match schedule {
        Schedule::Once(at) if reminder.snoozed_until.is_some() && *at <= chat.now() => None,
        Schedule::Once(at) => (next != Some(*at)).then(|| calendar.long(*at)),
        Schedule::Series(series) => Some(format!("🔁 {}", calendar.series(series))),
    });
    let snooze = reminder.snoozed_until.map(|until| format!("💤 {}", calendar.long(until)));
    snooze.into_iter().chain(next.map(|at| calendar.long(at))).chain(schedules).collect()
}

pub(crate) fn describe(chat: &Chat, reminder: &Reminder) -> String {
    let t = chat.texts();
    let mut lines =
        Vec::from_iter((!reminder.subject.is_empty()).then(|| reminder.subject.to_string()));
    lines.extend(timing(chat, reminder));
    lines.extend(Nags::of(reminder).map(|nags| t.will_nag(nags.every.num_minutes(), nags.most)));
    lines.extend(reminder.paused.then(|| t.is_paused()));
    lines.join("\n")
}

/// `text`, with every button that applies to the reminder.
pub(super) fn card(chat: &Chat, reminder: &Reminder, text: String) -> Reply {
    let t = chat.texts();
    let button = |label, action| (label, Press::Reminder(reminder.id, action));
    let skippable = reminder.next_at.filter(|_| reminder.is_series() && !reminder.paused);
    let pause = if reminder.paused { t.resume() } else { t.pause() };
    let timing = [
        Some(button(t.move_it(), OnReminder::Move)),
        skippable.map(|at| button(t.skip_next(), OnReminder::Skip(at.timestamp()))),
        reminder.next_at.map(|_| button(pause, OnReminder::Paused(!reminder.paused))),
    ];
    Reply::new(text)
        .row(timing.into_iter().flatten())
        .row([button(
            if reminder.nag { t.stop_nagging() } else { t.nag() },
            OnReminder::Nag(!reminder.nag),
        )])
        .row([button(t.history(), OnReminder::Why), button(t.delete(), OnReminder::Delete)])
        .row([(t.to_list(), Press::Reminders(0))])
        .about(Topic::Reminder(reminder.id))
}

pub(crate) async fn list(chat: &mut Chat, page: u32) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let for_others = errands::set_for_others(chat).await?;
    let Some(Upcoming { total, .. }) =
        reminders::upcoming(&mut chat.tx, &chat.audience, 0, 1).await?.pop()
    else {
        return Ok(for_others.unwrap_or_else(|| Reply::new(t.no_reminders())));
    };
    let page = Page::of(page, total);
    let mut lines = vec![page.heading(t.reminders())];
    let mut buttons = Vec::new();
    let shown = reminders::upcoming(&mut chat.tx, &chat.audience, page.skip(), Page::SIZE).await?;
    for Upcoming { reminder, comes_at, .. } in shown {
        let when = if reminder.paused { t.is_paused() } else { calendar.short(comes_at) };
        let subject = one_line(&subject(chat, &reminder), 100);
        lines.push(format!("• {subject} — {when}"));
        lines.extend(reminder.schedules.iter().filter_map(|schedule| match schedule {
            Schedule::Series(series) => Some(format!("    🔁 {}", calendar.series(series))),
            Schedule::Once(_) => None,
        }));
        buttons.push([(subject, Press::Reminder(reminder.id, OnReminder::Show))]);
    }
    Ok(Reply::lines(lines)
        .rows(buttons)
        .row(page.arrows(Press::Reminders))
        .then_maybe(for_others.filter(|_| page.number() == 0)))
}
