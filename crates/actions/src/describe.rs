//! Stored things as plain text in a chat's language, for people and for models alike.

use agenda::{
    conflicts::Span,
    events::Event,
    items::{Item, Priority},
    reminders::Reminder,
};
use chrono::NaiveDate;
use memory::{
    action_log::Logged,
    one_line,
    preferences::{Entry, Scope},
};
use people::Person;
use when::Schedule;

use crate::{Chat, Nags, Subject};

/// A name for a sentence. Someone who has never written from Telegram has only an id.
pub fn name(person: &Person) -> String {
    if person.name.is_empty() { person.user_id.to_string() } else { one_line(&person.name, 64) }
}

pub fn names(people: &[Person]) -> String {
    people.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// With their id, since an owner may know two people of one name.
pub fn user(person: &people::Audience) -> String {
    format!("{} ({})", one_line(person.name(), 64), person.chat_id()).trim_start().to_owned()
}

pub fn reminder_words(chat: &Chat, reminder: &Reminder) -> String {
    if reminder.subject.is_empty() {
        chat.texts().no_subject()
    } else {
        reminder.subject.to_string()
    }
}

pub fn subject(chat: &Chat, subject: &Subject) -> String {
    match subject {
        Subject::Reminder(reminder) => reminder_words(chat, reminder),
        Subject::Item(item) => item.fields.title.to_string(),
    }
}

/// When it comes next, and the rule of each series.
pub fn reminder_times(chat: &Chat, reminder: &Reminder) -> Vec<String> {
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

pub fn reminder(chat: &Chat, reminder: &Reminder) -> String {
    let t = chat.texts();
    let mut lines =
        Vec::from_iter((!reminder.subject.is_empty()).then(|| reminder.subject.to_string()));
    lines.extend(reminder_times(chat, reminder));
    lines.extend(Nags::of(reminder).map(|nags| t.will_nag(nags.every.num_minutes(), nags.most)));
    lines.extend(reminder.paused.then(|| t.is_paused()));
    lines.join("\n")
}

/// A line for confirmations, until the person has chosen a zone.
pub fn assumed_zone(chat: &Chat) -> Option<String> {
    (!chat.prefs.zone_is_chosen).then(|| chat.texts().zone_assumed(chat.prefs.zone))
}

/// With the number that `/done`, `/edit` and `/delete` take.
pub fn item_line(chat: &Chat, Item { number, fields, .. }: &Item) -> String {
    let marks = [
        fields.stage.is_finished().then_some("✅ "),
        (fields.priority == Some(Priority::High)).then_some("❗"),
        fields.secret.then_some("🔒"),
    ];
    let marks: String = marks.into_iter().flatten().collect();
    let due =
        fields.due.map(|due| format!(" — {}", chat.calendar().short_due(due))).unwrap_or_default();
    let tags: String = fields.tags.iter().take(5).map(|tag| format!(" #{tag}")).collect();
    format!("{number}. {marks}{}{due}{tags}", one_line(&fields.title, 120))
}

pub fn item(chat: &Chat, Item { fields, .. }: &Item) -> String {
    let t = chat.texts();
    let tags: Vec<_> = fields.tags.iter().map(|tag| format!("#{tag}")).collect();
    let mut lines = vec![fields.title.truncated(3000).to_string()];
    lines.extend(fields.due.map(|due| chat.calendar().long_due(due)));
    lines.extend(fields.priority.map(|priority| t.priority(priority)));
    lines.extend((!tags.is_empty()).then(|| tags.join(" ")));
    lines.extend(
        fields.details.iter().map(|(detail, value)| format!("{}: {value}", t.detail(*detail))),
    );
    lines.extend(fields.secret.then(|| t.is_secret()));
    lines.join("\n")
}

pub fn event_times(chat: &Chat, event: &Event) -> Vec<String> {
    let (calendar, length) = (chat.calendar(), event.timing.length());
    let lines = |schedule: &Schedule| {
        let (start, rule) = match schedule {
            Schedule::Once(at) => (Some(*at), None),
            Schedule::Series(series) => {
                (schedule.next_after(chat.now()), Some(format!("🔁 {}", calendar.series(series))))
            }
        };
        let hours = |start| format!("{}–{}", calendar.long(start), calendar.time(start + length));
        start.map(hours).into_iter().chain(rule)
    };
    event.timing.schedules.iter().flat_map(lines).collect()
}

pub fn event(chat: &Chat, event: &Event) -> String {
    [vec![event.title.to_string()], event_times(chat, event)].concat().join("\n")
}

pub fn preference(chat: &Chat, entry: &Entry, max_value_chars: usize) -> String {
    let t = chat.texts();
    let marks = [
        (entry.scope == Scope::Project).then(|| t.project_scope()),
        (!entry.active).then(|| t.inactive()),
    ];
    let marks: String = marks.into_iter().flatten().map(|mark| format!(" ({mark})")).collect();
    format!("{} — {}{marks}", entry.key, one_line(&entry.value_human, max_value_chars))
}

pub fn free_time(chat: &Chat, days: &[(NaiveDate, Vec<Span>)], together: bool) -> Vec<String> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let line = |(day, free): &(NaiveDate, Vec<Span>)| {
        let hours: Vec<_> = free.iter().map(|span| calendar.hours(span)).collect();
        let hours = if hours.is_empty() { t.no_free_time() } else { hours.join(", ") };
        format!("• {}: {hours}", calendar.long_date(*day))
    };
    let heading = if together { t.free_together() } else { t.free_alone() };
    let caveat = together.then(|| t.only_what_is_shared());
    [heading].into_iter().chain(days.iter().map(line)).chain(caveat).collect()
}

pub fn action_log(chat: &Chat, day: NaiveDate, done: &[Logged]) -> Vec<String> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let Some(total) = done.first().map(|first| first.total) else {
        return vec![t.did_nothing(calendar.long_date(day))];
    };
    let mut lines = vec![t.what_i_did(calendar.long_date(day))];
    lines.extend(done.iter().map(|Logged { at, action, .. }| {
        let (time, what) = (calendar.time(*at), t.action(action.verb, action.object));
        match one_line(&action.words, 100) {
            words if words.is_empty() || !chat.prefs.chat_memory => format!("{time} {what}"),
            words => format!("{time} {what}: {words}"),
        }
    }));
    lines.extend(t.beyond(usize::try_from(total).unwrap_or_default(), done.len()));
    lines
}
