//! A period, day by day: its events, routines, reminders and dated tasks.

use std::collections::BTreeMap;

use actions::{Chat, Period, Plans, describe};
use agenda::{calendar::Entry, items::Due};
use chrono::{DateTime, NaiveDate, Utc};
use memory::one_line;
use when::Days;

use super::{
    events,
    items::tick_or_open,
    parts::{noting_closed, unless_closed},
};
use crate::{
    press::{Listing, Press},
    reply::Reply,
};

const MAX_LINES: usize = 120;
const MAX_LINE_CHARS: usize = 100;
const MAX_TASK_BUTTONS: usize = 20;
/// A picture of a week has room for no more days.
const WEEK: i64 = 7;

/// Each day's lines, with the time to sort them by. What has none comes first.
type Lines = BTreeMap<NaiveDate, Vec<(Option<DateTime<Utc>>, String)>>;

pub(super) fn show(chat: &Chat, plans: &Plans) -> Reply {
    let (t, calendar, days) = (chat.texts(), chat.calendar(), plans.days);
    let (all, mut lines, mut shown) = (lines(chat, plans), Vec::new(), 0);
    let total =
        all.values().map(Vec::len).sum::<usize>() + plans.planned.total - plans.planned.items.len();
    if total == 0 && plans.regulars.is_empty() {
        return unless_closed(chat, Reply::new(t.nothing_planned_for(calendar.days(days))));
    }
    lines.extend((days.count() > 1).then(|| {
        if plans.period == Period::Week { t.heading_week() } else { calendar.days(days) }
    }));
    for (day, mut of_day) in all {
        if shown >= MAX_LINES {
            break;
        }
        of_day.sort_by_key(|(at, _)| *at);
        of_day.truncate(MAX_LINES - shown);
        shown += of_day.len();
        lines.push(format!(
            "{}{}",
            if lines.is_empty() { "" } else { "\n" },
            calendar.long_date(day)
        ));
        lines.extend(of_day.into_iter().map(|(_, line)| line));
    }
    lines.extend(t.beyond(total, shown));
    let regulars = plans.regulars.iter().map(|words| or_bell(chat, words));
    lines.extend(super::parts::section(t, t.on_many_days(), regulars));

    let listing = if plans.period == Period::Week {
        Listing::Week
    } else {
        Listing::Days(days.first, days.count())
    };
    let ticks =
        plans.planned.items.iter().take(MAX_TASK_BUTTONS).map(|item| tick_or_open(item, listing));
    let picture = match days.count() {
        2..=WEEK => Some(Press::Week(days.first)),
        _ => (days == Days::month_of(days.first)).then_some(Press::Month(days.first)),
    };
    noting_closed(
        chat,
        Reply::lines(lines).rows(ticks).row(picture.map(|press| (t.as_picture(), press))),
    )
}

fn or_bell(chat: &Chat, words: &str) -> String {
    if words.is_empty() { chat.texts().no_subject() } else { one_line(words, MAX_LINE_CHARS) }
}

fn lines(chat: &Chat, plans: &Plans) -> Lines {
    let (calendar, zone, mut all) = (chat.calendar(), chat.prefs().zone, Lines::new());
    let mut add = |day: NaiveDate, at, line| {
        all.entry(day.max(plans.days.first)).or_default().push((at, line))
    };
    let day_of = |at| zone.local(at).date();
    for entry @ Entry { event, span } in &plans.events {
        let title = one_line(&describe::event_title(chat, event, Some(span)), MAX_LINE_CHARS);
        let time = match (event.timing.is_all_day, Days::of(span, zone).count()) {
            (true, 1) => String::new(),
            (false, ..=2)
                if day_of(span.start) >= plans.days.first
                    && event.timing.length().num_days() == 0 =>
            {
                format!("{} ", calendar.clock_span(span))
            }
            (is_all_day, _) => format!("{}: ", calendar.short_span(span, is_all_day)),
        };
        let at = (!event.timing.is_all_day).then_some(span.start);
        add(
            day_of(span.start),
            at,
            format!("{} {time}{title}{}", events::mark(chat, entry), events::aside(event)),
        );
    }
    for (span, words) in &plans.routines {
        let line = format!("🕒 {} {}", calendar.clock_span(span), one_line(words, MAX_LINE_CHARS));
        add(day_of(span.start), Some(span.start), line);
    }
    for (at, subject) in &plans.reminders {
        add(
            day_of(*at),
            Some(*at),
            format!("⏰ {} {}", calendar.time(*at), or_bell(chat, subject)),
        );
    }
    for item in &plans.planned.items {
        let (due, mut undated) =
            (item.fields.due.unwrap_or(Due::On(plans.days.first)), item.clone());
        undated.fields.due = None;
        let time = due.instant().map(|at| format!("{} ", calendar.time(at))).unwrap_or_default();
        add(
            due.date(zone),
            due.instant(),
            format!("☐ {time}{}", describe::item_line(chat, &undated)),
        );
    }
    all
}
