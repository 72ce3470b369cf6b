//! Reminders, and the list of them.

use actions::{Chat, Paged, ReminderChange, SetForOthers, describe};
use agenda::reminders::{Reminder, Upcoming};
use memory::one_line;
use when::Schedule;

use super::parts::{arrows, heading};
use crate::{
    press::{OnReminder, Press},
    reply::{Reply, Topic},
};

const MAX_SET_FOR_OTHERS: usize = 10;

pub(super) fn change(chat: &Chat, reminder: &Reminder, change: ReminderChange) -> Reply {
    let (t, id, described) = (chat.texts(), reminder.id, describe::reminder(chat, reminder));
    match change {
        ReminderChange::Added => Reply::lines(
            [t.reminder_set(described)].into_iter().chain(describe::assumed_zone(chat)),
        )
        .row([(t.change(), Press::Reminder(id, OnReminder::Show))])
        .made(Topic::Reminder(id)),
        ReminderChange::Changed { old, skipped } => {
            let is_moved = old.schedules != reminder.schedules;
            let before = [
                (old.subject != reminder.subject).then(|| describe::reminder_words(chat, &old)),
                is_moved.then(|| describe::reminder_times(chat, &old).join(" ")),
            ];
            let mut lines = vec![t.changed(described)];
            lines
                .extend(skipped.map(|at| t.skipped(chat.calendar().long(at))).or(t.before(before)));
            // "To 8pm this Monday" may have meant one day.
            lines.extend(
                when::is_moved_whole(&old.schedules, &reminder.schedules)
                    .then(|| t.whole_series_changed()),
            );
            card(chat, reminder, lines)
        }
        ReminderChange::Deleted => Reply::new(t.deleted(described)).about(Topic::Reminder(id)),
        ReminderChange::Restored => card(chat, reminder, vec![t.brought_back(described)]),
    }
}

pub(super) fn show(chat: &Chat, reminder: &Reminder, remark: Option<String>) -> Reply {
    card(chat, reminder, vec![remark.unwrap_or_else(|| describe::reminder(chat, reminder))])
}

/// The `lines`, with every button that applies to the reminder.
pub(super) fn card(chat: &Chat, reminder: &Reminder, lines: Vec<String>) -> Reply {
    let t = chat.texts();
    let button = |label, action| (label, Press::Reminder(reminder.id, action));
    let skippable = reminder.next_at.filter(|_| reminder.is_series() && !reminder.paused);
    let pause = if reminder.paused { t.resume() } else { t.pause() };
    let timing = [
        Some(button(t.move_it(), OnReminder::Move)),
        skippable.map(|at| button(t.skip_next(), OnReminder::Skip(at.timestamp()))),
        reminder.next_at.map(|_| button(pause, OnReminder::Paused(!reminder.paused))),
    ];
    let nag = if reminder.nag { t.stop_nagging() } else { t.nag() };
    Reply::lines(lines)
        .row(timing.into_iter().flatten())
        .row([button(nag, OnReminder::Nag(!reminder.nag))])
        .row([button(t.history(), OnReminder::Why), button(t.delete(), OnReminder::Delete)])
        .row([(t.to_list(), Press::Reminders(0))])
        .about(Topic::Reminder(reminder.id))
}

pub(super) fn list(chat: &Chat, own: &Paged<Upcoming>, for_others: &[SetForOthers]) -> Reply {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let for_others =
        (!for_others.is_empty() && own.page.number == 0).then(|| set_for_others(chat, for_others));
    if own.rows.is_empty() {
        return for_others.unwrap_or_else(|| Reply::new(t.no_reminders()));
    }
    let (mut lines, mut buttons) = (vec![heading(own.page, t.reminders())], Vec::new());
    for Upcoming { reminder, comes_at, .. } in &own.rows {
        let when = if reminder.paused { t.is_paused() } else { calendar.short(*comes_at) };
        let subject = one_line(&describe::reminder_words(chat, reminder), 100);
        lines.push(format!("• {subject} — {when}"));
        lines.extend(reminder.schedules.iter().filter_map(|schedule| match schedule {
            Schedule::Series(series) => Some(format!("    🔁 {}", calendar.series(series))),
            Schedule::Once(_) => None,
        }));
        buttons.push([(subject, Press::Reminder(reminder.id, OnReminder::Show))]);
    }
    Reply::lines(lines).rows(buttons).row(arrows(own.page, Press::Reminders)).then_maybe(for_others)
}

/// Each with a button that calls it off.
fn set_for_others(chat: &Chat, all: &[SetForOthers]) -> Reply {
    let (t, shown) = (chat.texts(), || all.iter().take(MAX_SET_FOR_OTHERS));
    let words = |one: &SetForOthers| {
        format!("{}: {}", describe::names(&one.readers), one_line(&one.words, 100))
    };
    let lines =
        shown().map(|one| format!("• {} — {}", words(one), chat.calendar().short(one.next_at)));
    Reply::lines(
        [t.set_for_others()]
            .into_iter()
            .chain(lines)
            .chain(t.beyond(all.len(), MAX_SET_FOR_OTHERS)),
    )
    .rows(shown().map(|one| [(format!("🗑 {}", words(one)), Press::CallOffErrand(one.id))]))
}
