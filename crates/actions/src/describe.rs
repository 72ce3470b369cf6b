//! Stored things as plain text in a chat's language, for people and for models alike.

use agenda::{
    conflicts::Span,
    event_details::Details,
    events::Content,
    items::{Due, Item, Priority, Repeat, completions::Completion},
    occurrences::{Happened, Occurrence, Step},
    reminders::Reminder,
};
use chrono::{Datelike, NaiveDate};
use memory::{
    action_log::Logged,
    one_line,
    preferences::{Entry, Scope},
};
use people::{Person, SpaceId};
use when::Schedule;

use crate::{Chat, Nags, Record, Subject};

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
        Schedule::Once(at) if (reminder.snoozed_until.or(next)).is_some() && *at <= chat.now() => {
            None
        }
        Schedule::Once(at) => (next != Some(*at)).then(|| calendar.long(*at)),
        Schedule::Series(_) if next.is_some() && schedule.next_after(chat.now()).is_none() => None,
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
pub fn item_line(chat: &Chat, item @ Item { number, fields, .. }: &Item) -> String {
    let marks = [
        fields.stage.is_finished().then_some("✅ "),
        (fields.priority == Some(Priority::High)).then_some("❗"),
        (fields.secret && item.shared().is_none()).then_some("🔒"),
        item.repeat.as_ref().map(|_| "🔁 "),
    ];
    let marks: String = marks.into_iter().flatten().collect();
    let due =
        fields.due.map(|due| format!(" — {}", chat.calendar().short_due(due))).unwrap_or_default();
    let tags: String = fields.tags.iter().take(5).map(|tag| format!(" #{tag}")).collect();
    let doer = doer(chat, item).map(|doer| format!(" ({doer})")).unwrap_or_default();
    format!("{number}. {marks}{}{due}{doer}{tags}", one_line(&fields.title, 120))
}

/// Whose job a shared task is.
pub fn doer(chat: &Chat, item: &Item) -> Option<String> {
    let (t, chore) = (chat.texts(), item.shared()?);
    let me = chat.audience.speaker_id().filter(|_| !chat.audience.is_group());
    let name = |member: SpaceId| one_line(chore.name_of(member).map_or("", |name| name), 64);
    Some(match (chore.parts.doer, chore.parts.turns.is_empty()) {
        (None, _) => t.for_anyone(),
        (doer, false) if doer == me => t.your_turn(),
        (Some(doer), false) => t.turn_of(name(doer)),
        (doer, true) if doer == me => chore
            .parts
            .asker
            .filter(|asker| Some(*asker) != me)
            .map_or(t.for_you(), |asker| t.for_you_from(name(asker))),
        (Some(doer), true) => t.for_member(name(doer)),
    })
}

/// Its title, its date and how it repeats: what is the same in every copy.
pub fn chore(chat: &Chat, item: &Item) -> Vec<String> {
    let (t, calendar, due) = (chat.texts(), chat.calendar(), item.fields.due);
    let repeat = item.repeat.as_ref().map(|repeat| match repeat {
        Repeat::AfterDays(days) => t.days_after_done(days),
        Repeat::AfterMonths(months) => t.months_after_done(months),
        Repeat::On(schedules) => {
            let rules = schedules.iter().filter_map(|schedule| match (schedule, due) {
                (Schedule::Series(series), Some(Due::At(_))) => Some(calendar.series(series)),
                (Schedule::Series(series), _) => Some(calendar.series_of_days(series)),
                (Schedule::Once(_), _) => None,
            });
            Vec::from_iter(rules).join("; ")
        }
    });
    let rest = [
        due.map(|due| calendar.long_due(due)),
        repeat.map(|rule| format!("🔁 {rule}")),
        doer(chat, item).map(|doer| format!("👤 {doer}")),
    ];
    [item.fields.title.truncated(3000).to_string()]
        .into_iter()
        .chain(rest.into_iter().flatten())
        .collect()
}

pub fn item(chat: &Chat, item @ Item { fields, .. }: &Item) -> String {
    let t = chat.texts();
    let tags: Vec<_> = fields.tags.iter().map(|tag| format!("#{tag}")).collect();
    let mut lines = chore(chat, item);
    lines.extend(fields.priority.map(|priority| t.priority(priority)));
    lines.extend((!tags.is_empty()).then(|| tags.join(" ")));
    lines.extend(
        fields.details.iter().map(|(detail, value)| format!("{}: {value}", t.detail(*detail))),
    );
    lines.extend((fields.secret && item.shared().is_none()).then(|| t.is_secret()));
    lines.join("\n")
}

/// When it is on next, and the rule of each series. What is over is left out, unless all is.
pub fn event_times(chat: &Chat, event: &Content) -> Vec<String> {
    const MAX_DATES: usize = 4;
    let (calendar, timing, zone) = (chat.calendar(), &event.timing, chat.prefs.zone);
    let since = timing.as_scheduled(chat.now(), zone) - timing.length();
    let mut live = Vec::from_iter(
        timing.schedules.iter().filter_map(|one| Some((one.next_after(since)?, one))),
    );
    live.sort_by_key(|(next, _)| *next);
    if live.is_empty() {
        let last = timing
            .last_before(chat.now(), zone)
            .or_else(|| Some(timing.span(timing.schedules.last()?.first(), zone)));
        return Vec::from_iter(last.map(|span| calendar.long_span(&span, timing.is_all_day)));
    }
    let lines = live.iter().take(MAX_DATES).flat_map(|(next, schedule)| {
        let rule = match schedule {
            Schedule::Once(_) => None,
            Schedule::Series(series) if timing.is_all_day => Some(calendar.series_of_days(series)),
            Schedule::Series(series) => Some(calendar.series(series)),
        };
        [calendar.long_span(&timing.span(*next, zone), timing.is_all_day)]
            .into_iter()
            .chain(rule.map(|rule| format!("🔁 {rule}")))
    });
    lines.chain(chat.texts().beyond(live.len(), MAX_DATES)).collect()
}

/// For the occurrence in `span`, with the age if that is known.
pub fn event_title(chat: &Chat, event: &Content, span: Option<&Span>) -> String {
    let t = chat.texts();
    let year = span.map(|span| chat.prefs.zone.local(span.start).year());
    let age = event.details.occasion.and_then(|occasion| {
        let years = year?.checked_sub(occasion.year?).filter(|years| *years > 0)?;
        Some(if occasion.is_birthday { t.turns(years) } else { t.years_together(years) })
    });
    match (&event.title, age) {
        (title, _) if title.is_empty() => t.busy(),
        (title, Some(age)) => format!("{title} ({age})"),
        (title, None) => title.to_string(),
    }
}

pub fn event(chat: &Chat, event: &Content) -> String {
    let (t, Details { place, note, who, escort, .. }) = (chat.texts(), &event.details);
    let next = event.timing.occurrences(chat.now(), chat.prefs.zone).next();
    let details = [
        place.as_ref().map(|place| format!("📍 {place}")),
        who.as_ref().map(|who| t.who_goes(who)),
        escort.as_ref().map(|escort| t.who_takes(escort)),
        note.as_ref().map(|note| format!("📝 {note}")),
    ];
    let lines =
        [event_title(chat, event, next.as_ref())].into_iter().chain(event_times(chat, event));
    Vec::from_iter(lines.chain(details.into_iter().flatten())).join("\n")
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

/// When a task was done, and when it is due.
pub fn completions(chat: &Chat, task: &Item, latest: &[Completion]) -> Vec<String> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let done =
        latest.iter().map(|one| match one.name.as_ref().filter(|_| task.shared().is_some()) {
            Some(name) => t.marked_done_by(calendar.short(one.done_at), one_line(name, 64)),
            None => t.marked_done(calendar.short(one.done_at)),
        });
    let unmarked = (latest.is_empty() && !task.fields.stage.is_finished()).then(|| t.not_marked());
    [item_line(chat, task)]
        .into_iter()
        .chain(done.chain(unmarked).map(|line| format!("• {line}")))
        .collect()
}

/// What was marked of a reminder's occurrences, which is all that the bot knows. Of the `members`, it names who marked each.
pub fn record(
    chat: &Chat,
    Record { reminder, readers, latest }: &Record,
    members: &[Person],
) -> Vec<String> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let line = |one: &Occurrence| {
        let by = members
            .iter()
            .find(|member| Some(member.id) == one.done_by)
            .filter(|_| reminder.errand.is_some());
        let state = match (one.history.last().filter(|_| one.done), by) {
            (Some(Step { what: Happened::Skipped, .. }), _) => t.marked_skipped(),
            (Some(step), Some(by)) => t.marked_done_by(calendar.short(step.at), name(by)),
            (Some(step), None) => t.marked_done(calendar.short(step.at)),
            (None, _) => t.not_marked(),
        };
        format!("• {} — {state}", calendar.short(one.due_at))
    };
    let words = one_line(&reminder_words(chat, reminder), 120);
    let heading = if readers.is_empty() { words } else { format!("{}: {words}", names(readers)) };
    let next = reminder
        .next_at
        .map(|at| if reminder.paused { t.is_paused() } else { t.next_time(calendar.short(at)) });
    [heading].into_iter().chain(latest.iter().map(line)).chain(next).collect()
}
