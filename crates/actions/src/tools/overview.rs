//! Events, reminders and tasks as lines for a model: soonest first, each with its id and who sees it.

use std::collections::{HashMap, hash_map::Entry::Vacant};

use agenda::{
    calendar::{self, Entry},
    conflicts::Span,
    items::{self, Due, Filter, Item, Kind},
    occurrences::{self, Of},
    reminders::{self, Reminder},
};
use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use db::Result;
use memory::one_line;
use people::Whose;
use when::{Days, Schedule};

use super::ids::Id;
use crate::{Chat, Session, describe, errands, find};

/// Of each kind, so many are looked through.
const MAX_READ: u32 = 2000;
const MAX_DELIVERIES_READ: u32 = 100;
/// Of one series. Its rule tells the rest.
const MAX_OCCURRENCES: usize = 7;
/// A search with no period looks so far back, and gives so many of what it finds there.
const PAST_SEARCHED: TimeDelta = TimeDelta::days(366);
const MAX_PAST_FOUND: usize = 10;
const MAX_TITLE_CHARS: usize = 200;
/// Where the words are all that there is to a thing.
const MAX_TEXT_CHARS: usize = 3000;

/// Something that has no time comes last.
pub(super) type Line = (DateTime<Utc>, String);

#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    /// With none, all that is to come.
    pub(super) days: Option<Days>,
    pub(super) words: Option<&'a str>,
}

impl Wanted<'_> {
    pub(super) fn fits(self, text: &str) -> bool {
        self.words.is_none_or(|words| find::has_any_of(words, text))
    }

    fn span(self, chat: &Chat) -> Option<Span> {
        self.days.map(|days| days.span(chat.prefs.zone))
    }
}

/// The first `most` in order, and a last line that tells of the others.
pub(super) fn cut(mut lines: Vec<Line>, most: usize) -> Vec<String> {
    lines.sort_by_key(|(at, _)| *at);
    let more = lines.len().saturating_sub(most);
    let note = (more > 0).then(|| {
        format!("Cut: {more} more are not shown. `agenda` gives them for a shorter period, a kind or words.")
    });
    lines.into_iter().take(most).map(|(_, line)| line).chain(note).collect()
}

/// It stands first, so that it is never cut itself.
fn note(text: &str) -> Line {
    (DateTime::<Utc>::MIN_UTC, format!("Cut: {text}."))
}

fn time(chat: &Chat, at: DateTime<Utc>) -> String {
    chat.prefs.zone.local(at).format("%a %Y-%m-%d %H:%M").to_string()
}

fn stretch(chat: &Chat, span: &Span, is_all_day: bool) -> String {
    let (zone, day) = (chat.prefs.zone, "%a %Y-%m-%d");
    let days = Days::of(span, zone);
    match (is_all_day, days.count()) {
        (true, 1) => format!("{} all day", days.first.format(day)),
        (true, _) => format!("{} to {} all day", days.first.format(day), days.last.format(day)),
        (false, 1) => {
            format!("{}-{}", time(chat, span.start), zone.local(span.end).format("%H:%M"))
        }
        (false, _) => format!("{} to {}", time(chat, span.start), time(chat, span.end)),
    }
}

pub(super) fn seen_by(whose: Whose) -> &'static str {
    match whose {
        Whose::Own => "private",
        Whose::Couple => "seen by partner",
        Whose::Family => "seen by family",
    }
}

fn rules(chat: &Chat, schedules: &[Schedule], is_all_day: bool) -> Vec<String> {
    let rule = |schedule: &Schedule| match schedule {
        Schedule::Series(series) if is_all_day => Some(chat.calendar().series_of_days(series)),
        Schedule::Series(series) => Some(chat.calendar().series(series)),
        Schedule::Once(_) => None,
    };
    schedules.iter().filter_map(rule).map(|rule| format!("repeats {rule}")).collect()
}

pub(super) async fn events(session: &mut Session, wanted: Wanted<'_>) -> Result<Vec<Line>> {
    let (tx, chat) = session.parts();
    let (zone, now) = (chat.prefs.zone, chat.now());
    let fits = |entry: &Entry| entry.event.texts().any(|text| wanted.fits(text));
    let mut entries = match wanted.span(chat) {
        Some(span) => calendar::between(tx, &chat.audience, &span, zone).await?,
        None => calendar::upcoming(tx, &chat.audience, now, zone).await?,
    };
    entries.retain(fits);
    let mut notes = Vec::new();
    if wanted.days.is_none() && wanted.words.is_some() {
        let past = calendar::between(tx, &chat.audience, &(now - PAST_SEARCHED..now), zone).await?;
        let mut over = past.into_iter().rev().filter(|entry| entry.span.end <= now && fits(entry));
        entries.extend(over.by_ref().take(MAX_PAST_FOUND));
        notes.extend(over.next().map(|_| note("earlier events with these words need a period")));
    }
    let mut counts = HashMap::new();
    entries.retain(|entry| {
        *counts.entry(entry.event.id).and_modify(|count| *count += 1).or_insert(1)
            <= MAX_OCCURRENCES
    });
    if counts.values().any(|count| *count > MAX_OCCURRENCES) {
        notes.push(note(&format!(
            "of a series only {MAX_OCCURRENCES} occurrences are listed, and its rule gives the rest"
        )));
    }
    let line = |Entry { event, span }: Entry| {
        let (timing, details) = (&event.timing, &event.details);
        let title = one_line(&describe::event_title(chat, &event, Some(&span)), MAX_TITLE_CHARS);
        let mut parts = vec![format!(
            "{} event {}: {title}",
            Id::Event(event.id),
            stretch(chat, &span, timing.is_all_day)
        )];
        parts.extend(rules(chat, &timing.schedules, timing.is_all_day));
        let texts = [
            ("place", &details.place),
            ("who", &details.who),
            ("escort", &details.escort),
            ("note", &details.note),
        ];
        let labelled = |(name, text): (&str, &Option<_>)| {
            text.as_deref().map(|text| format!("{name}: {}", one_line(text, MAX_TITLE_CHARS)))
        };
        parts.extend(texts.into_iter().filter_map(labelled));
        parts.extend(event.calendar_id.map(|_| "from another calendar, read-only".to_owned()));
        parts.push(seen_by(event.whose(&chat.audience)).to_owned());
        (span.start, parts.join("; "))
    };
    Ok(entries.into_iter().map(line).chain(notes).collect())
}

/// When other members are busy with things of their own, of which nothing more may be known.
pub(super) async fn busy(session: &mut Session, days: Days) -> Result<Vec<Line>> {
    let (tx, chat) = session.parts();
    let zone = chat.prefs.zone;
    let busy = calendar::busy_members(tx, &chat.audience, &days.span(zone), zone).await?;
    let line = |(member, span): (_, Span)| {
        (
            span.start,
            format!(
                "{} is busy {} (private)",
                describe::name(&member),
                stretch(chat, &span, false)
            ),
        )
    };
    Ok(busy.into_iter().map(line).collect())
}

fn reminder_line(chat: &Chat, one: &Reminder, at: DateTime<Utc>, state: Option<&str>) -> Line {
    let subject = one_line(&describe::reminder_words(chat, one), MAX_TITLE_CHARS);
    let mut parts =
        vec![format!("{} reminder {}: {subject}", Id::Reminder(one.id), time(chat, at))];
    parts.extend(rules(chat, &one.schedules, false));
    parts.extend(
        one.errand.as_ref().map(|errand| format!("set by {}", one_line(&errand.asker_name, 64))),
    );
    let marks = [one.nag.then_some("nags"), one.paused.then_some("paused"), state];
    parts.extend(marks.into_iter().flatten().map(str::to_owned));
    (at, parts.join("; "))
}

pub(super) async fn reminders(session: &mut Session, wanted: Wanted<'_>) -> Result<Vec<Line>> {
    let (span, mut lines) = (wanted.span(session), Vec::new());
    let is_within = |at: &DateTime<Utc>| span.as_ref().is_none_or(|span| span.contains(at));
    let first_within = |reminder: &Reminder, next: DateTime<Utc>| match &span {
        Some(span) if next < span.start => reminder.next_after(span.start - TimeDelta::seconds(1)),
        _ => Some(next),
    };
    for one in errands::set_for_others(session).await? {
        let names = describe::names(&one.readers);
        let copy = errands::get(session, one.id).await?.and_then(|mut errand| errand.copies.pop());
        let Some(copy) = copy.filter(|_| wanted.fits(&format!("{names} {}", one.words))) else {
            continue;
        };
        let Some(at) = first_within(&copy.reminder, one.next_at).filter(is_within) else {
            continue;
        };
        let (id, words) = (Id::Errand(one.id), one_line(&one.words, MAX_TITLE_CHARS));
        let line = [format!("{id} reminder for {names} {}: {words}", time(session, at))];
        lines.push((
            at,
            [&line[..], &rules(session, &copy.reminder.schedules, false)].concat().join("; "),
        ));
    }
    let (tx, chat) = session.parts();
    for one in reminders::upcoming(tx, &chat.audience, 0, MAX_READ).await? {
        let (reminder, first) = (&one.reminder, first_within(&one.reminder, one.comes_at));
        // A series takes one line, with its rule.
        let count = if span.is_none() || reminder.is_series() { 1 } else { MAX_OCCURRENCES };
        let times = std::iter::successors(first, |at| reminder.next_after(*at)).take(count);
        let times = times.filter(|at| is_within(at) && wanted.fits(&reminder.subject));
        lines.extend(times.map(|at| reminder_line(chat, reminder, at, None)));
    }
    if span.as_ref().is_none_or(|span| span.start > chat.now()) {
        return Ok(lines);
    }
    let mut known = HashMap::new();
    let latest = occurrences::latest(tx, &chat.audience, None, MAX_DELIVERIES_READ).await?;
    let oldest = latest.get(MAX_DELIVERIES_READ as usize - 1).map(|came| came.due_at);
    let unread = oldest.filter(|at| span.as_ref().is_some_and(|span| span.start < *at));
    lines.extend(
        unread.map(|at| {
            note(&format!("reminders that came before {} are not listed", time(chat, at)))
        }),
    );
    for came in latest {
        let (Of::Reminder(id), true) = (came.of(), is_within(&came.due_at)) else { continue };
        if let Vacant(place) = known.entry(id) {
            place.insert(reminders::get(tx, &chat.audience, id).await?);
        }
        let state = if came.done { "has come, marked done" } else { "has come, not marked done" };
        let reminder = known.get(&id).into_iter().flatten().filter(|one| wanted.fits(&one.subject));
        lines.extend(reminder.map(|one| reminder_line(chat, one, came.due_at, Some(state))));
    }
    Ok(lines)
}

/// A period takes what is due in it, done or not, and if it holds today, what is overdue too.
pub(super) async fn items(
    session: &mut Session,
    wanted: Wanted<'_>,
    kind: Kind,
) -> Result<Vec<Line>> {
    let (tx, chat) = session.parts();
    let (kinds, today) = ([kind], chat.today());
    let open = Filter::open(&kinds, chat.prefs.zone);
    let days = wanted.days.filter(|_| kind != Kind::Idea);
    let (due_from, due_through) = days.map(|days| (days.first, days.last)).unzip();
    let with_finished = days.is_some() || wanted.words.is_some() || kind == Kind::Journal;
    let filter = Filter { due_from, due_through, with_finished, ..open };
    let mut found = items::list(tx, &chat.audience, filter, 0, MAX_READ).await?;
    if kind == Kind::Task && days.is_some_and(|days| days.first == today) {
        let overdue = Filter { due_through: today.pred_opt(), ..open };
        found.extend(items::list(tx, &chat.audience, overdue, 0, MAX_READ).await?);
    }
    found.retain(|Item { fields, .. }| {
        [&fields.title].into_iter().chain(&fields.tags).any(|text| wanted.fits(text))
    });
    Ok(found.iter().map(|item| item_line(chat, item)).collect())
}

fn item_line(chat: &Chat, item @ Item { kind, fields, .. }: &Item) -> Line {
    let name = |value| serde_json::Value::as_str(&value).unwrap_or_default().to_owned();
    let (at, due) = match fields.due {
        Some(Due::At(at)) => (at, format!(" {}", time(chat, at))),
        Some(Due::On(day)) => (
            chat.prefs.zone.instant(day.and_time(NaiveTime::MIN)),
            day.format(" %a %Y-%m-%d").to_string(),
        ),
        None => (DateTime::<Utc>::MAX_UTC, String::new()),
    };
    let title =
        one_line(&fields.title, if *kind == Kind::Task { MAX_TITLE_CHARS } else { MAX_TEXT_CHARS });
    let mut parts =
        vec![format!("{} {}{due}: {title}", Id::Item(item.number), name(serde_json::json!(kind)))];
    parts.extend(
        (*kind == Kind::Task || fields.stage != Default::default())
            .then(|| name(serde_json::json!(fields.stage))),
    );
    parts.extend(
        fields.priority.map(|priority| format!("{} priority", name(serde_json::json!(priority)))),
    );
    parts.extend(item.repeat.as_ref().map(|_| "repeats".to_owned()));
    parts.extend(describe::doer(chat, item).map(|doer| format!("shared, {doer}")));
    parts.extend(fields.tags.iter().map(|tag| format!("#{}", one_line(tag, 64))));
    let detail = |(detail, value): (_, &sanitize::Clean)| {
        format!("{} {}", name(serde_json::json!(detail)), one_line(value, MAX_TITLE_CHARS))
    };
    parts.extend(fields.details.iter().map(detail));
    // With no period, the journal's latest entries are the ones to keep.
    (if *kind == Kind::Journal { DateTime::<Utc>::MAX_UTC } else { at }, parts.join("; "))
}
