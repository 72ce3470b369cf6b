//! Lists of items: by kind, by words, and by day.

use agenda::{
    items::{self, Filter, Item, Kind},
    reminders,
};
use chrono::{Datelike, Days, NaiveDate, NaiveTime, TimeDelta};
use db::Result;
use memory::{Words, one_line};
use sanitize::Clean;

use super::cards;
use crate::{
    chat::Chat,
    command::after,
    events,
    press::{OnItem, Press, View},
    reply::{Page, Reply, Topic},
};

const MOST_PLANNED: u32 = 20;
/// Of the overdue and of the undated, which may be hundreds.
const MOST_OTHERS: u32 = 5;
const MOST_SEARCHED_FOR_SNOOZES: u32 = 200;

pub(crate) async fn list_typed(chat: &mut Chat, what: &str) -> Result<Reply> {
    const NAMES: [(&str, Kind); 4] = [
        ("tasks|task|all|задачи|дела|все", Kind::Task),
        ("ideas|idea|идеи", Kind::Idea),
        ("posts|post|посты", Kind::Post),
        ("journal|дневник", Kind::Journal),
    ];
    match NAMES.iter().find(|(names, _)| what.is_empty() || Words::of(what).are(names)) {
        Some((_, kind)) => show(chat, View::List(*kind, 0)).await,
        None => find(chat, what).await,
    }
}

pub(crate) async fn show(chat: &mut Chat, view: View) -> Result<Reply> {
    let t = chat.texts();
    let View::List(kind, page) = view else {
        return match by_day(chat, view, true).await? {
            Some(plans) => chat.noting_closed(plans).await,
            None => chat.unless_closed(Reply::new(t.nothing_planned())).await,
        };
    };
    let kinds = [kind];
    let filter = Filter::open(&kinds, chat.standing.zone);
    let page = Page::of(page, items::count(&mut chat.tx, &chat.audience, filter).await?);
    let shown = items::list(&mut chat.tx, &chat.audience, filter, page.skip(), Page::SIZE).await?;
    if shown.is_empty() {
        return Ok(Reply::new(t.empty_list(kind)));
    }
    let view = View::List(kind, page.number());
    let lines = [page.heading(t.list_heading(kind))]
        .into_iter()
        .chain(shown.iter().map(|item| cards::line(chat, item)));
    let rows = shown.iter().map(|item| {
        if kind == Kind::Journal { vec![open(item)] } else { tick_or_open(item, view) }
    });
    Ok(Reply::lines(lines)
        .rows(rows)
        .row(page.arrows(|number| Press::View(View::List(kind, number)))))
}

/// "What's on Friday?", «что в субботу?». `None` if the message says anything more.
pub(crate) async fn asked_about_plans(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    const ASKING: &str = "what's|what’s|whats|what is|what do i have|what do we have|what have i got|\
        что у меня|что у нас|что|какие у меня планы|какие у нас планы|какие планы|планы";
    let Some(rest) = after(text.trim_end_matches(['?', '.', ' ']), ASKING) else { return Ok(None) };
    let rest = after(rest, "planned for|planned on|planned|on for|on|for|на|во|в").unwrap_or(rest);
    if Words::of(rest).are("this week|the week|неделю|эту неделю|неделе|этой неделе")
    {
        return show(chat, View::Week).await.map(Some);
    }
    let wordings = [rest.to_owned(), format!("on {rest}"), format!("в {rest}")];
    let day = wordings.iter().find_map(|words| {
        when::find_due(words, chat.moment())
            .ok()
            .filter(|due| due.rest.is_empty() && due.at.is_none())
    });
    // A longer stretch would be shown as one day of it.
    match day.filter(|_| !Words::of(rest).contain("week*|month|year|недел*|выходн*|месяц*|год*"))
    {
        Some(due) => show(chat, View::Day(due.date)).await.map(Some),
        None => Ok(None),
    }
}

pub(crate) async fn find(chat: &mut Chat, words: &str) -> Result<Reply> {
    let (t, words) = (chat.texts(), Clean::new(words.trim_start_matches('#')));
    if words.is_empty() {
        return Ok(Reply::new(t.find_usage()));
    }
    let filter = Filter {
        words: Some(&words),
        with_finished: true,
        ..Filter::open(&Kind::ALL, chat.standing.zone)
    };
    let found = section(chat, t.found(), filter, MOST_PLANNED, |item| vec![open(item)]).await?;
    Ok(found.unwrap_or_else(|| Reply::new(t.nothing_found())))
}

/// The digest or the notice of tomorrow; `None` if it would be empty.
pub(crate) async fn daily_notice(chat: &mut Chat, view: View) -> Result<Option<Reply>> {
    by_day(chat, view, false).await
}

pub(crate) fn advance_notice(chat: &Chat, coming: &[Item]) -> Reply {
    let (t, shown) = (chat.texts(), &coming[..coming.len().min(MOST_PLANNED as usize)]);
    let lines = [t.coming_up()].into_iter().chain(shown.iter().map(|item| cards::line(chat, item)));
    let reply = Reply::lines(lines.chain(t.beyond(coming.len(), shown.len())));
    match shown {
        [Item { id, .. }] => reply
            .row([
                (t.done(), Press::Item(*id, OnItem::Done(true))),
                (t.change(), Press::Item(*id, OnItem::Show)),
            ])
            .about(Topic::Item(*id)),
        _ => reply.rows(shown.iter().map(|item| [open(item)])).about(Topic::Talk),
    }
}

async fn by_day(chat: &mut Chat, view: View, was_asked_for: bool) -> Result<Option<Reply>> {
    let (t, today) = (chat.texts(), chat.today());
    let open = Filter::open(&[Kind::Task, Kind::Post], chat.standing.zone);
    let (first, last, heading) = match view {
        View::Tomorrow => (today + Days::new(1), today + Days::new(1), t.heading_tomorrow()),
        View::Week => (today, today + Days::new(6), t.heading_week()),
        View::Day(day) if (2000..3000).contains(&day.year()) => {
            (day, day, chat.calendar().long_date(day))
        }
        _ => (today, today, t.heading_today()),
    };
    // Timed ones have notices of their own.
    let untimed = view == View::Tomorrow && !was_asked_for;
    let planned = Filter { due_from: Some(first), due_through: Some(last), untimed, ..open };
    let mut sections = vec![(heading, planned, MOST_PLANNED)];
    if matches!(view, View::Today | View::Digest) {
        let tasks = Filter { kinds: &[Kind::Task], ..open };
        sections.push((
            t.heading_overdue(),
            Filter { due_through: today.pred_opt(), ..tasks },
            MOST_OTHERS,
        ));
        sections.push((t.heading_undated(), Filter { unsorted: true, ..tasks }, MOST_OTHERS));
    }

    let midnight = |day: NaiveDate| chat.standing.zone.instant(day.and_time(NaiveTime::MIN));
    let days = midnight(first)..midnight(last + Days::new(1));
    let mut parts =
        Vec::from_iter(if untimed { None } else { events::between(chat, &days).await? });
    for (heading, filter, most) in sections {
        parts.extend(section(chat, heading, filter, most, |item| tick_or_open(item, view)).await?);
    }
    if view != View::Digest && was_asked_for {
        parts.extend(reminders_between(chat, first, last).await?);
    }
    Ok(parts.into_iter().reduce(Reply::then))
}

/// `None` if nothing matches.
async fn section(
    chat: &mut Chat,
    heading: String,
    filter: Filter<'_>,
    most: u32,
    buttons: impl Fn(&Item) -> Vec<(String, Press)>,
) -> Result<Option<Reply>> {
    let shown = items::list(&mut chat.tx, &chat.audience, filter, 0, most).await?;
    let mut lines: Vec<_> =
        [heading].into_iter().chain(shown.iter().map(|item| cards::line(chat, item))).collect();
    if shown.len() == most as usize {
        let total = items::count(&mut chat.tx, &chat.audience, filter).await?;
        lines.extend(chat.texts().beyond(total as usize, shown.len()));
    }
    Ok((!shown.is_empty()).then(|| Reply::lines(lines).rows(shown.iter().map(buttons))))
}

/// Each reminder's first occurrence within these local days, and the snoozes that end in them.
async fn reminders_between(
    chat: &mut Chat,
    first: NaiveDate,
    last: NaiveDate,
) -> Result<Option<Reply>> {
    let (t, zone) = (chat.texts(), chat.standing.zone);
    let [from, until] =
        [first, last + Days::new(1)].map(|day| zone.instant(day.and_time(NaiveTime::MIN)));
    let mut coming = Vec::new();
    for reminder in reminders::due(&mut chat.tx, &chat.audience, until).await? {
        let at = reminder
            .next_at
            .filter(|at| *at >= from)
            .or_else(|| reminder.next_after(from - TimeDelta::seconds(1)));
        coming.extend(at.filter(|at| *at < until).map(|at| (at, reminder.subject)));
    }
    for one in
        reminders::upcoming(&mut chat.tx, &chat.audience, 0, MOST_SEARCHED_FOR_SNOOZES).await?
    {
        let at = one.reminder.snoozed_until.filter(|at| (from..until).contains(at));
        coming.extend(at.map(|at| (at, one.reminder.subject)));
    }
    coming.sort();
    let line = |(at, subject): &(_, Clean)| {
        let subject = if subject.is_empty() { t.no_subject() } else { one_line(subject, 100) };
        format!("• {subject} — {}", chat.calendar().short(*at))
    };
    let lines =
        [t.reminders()].into_iter().chain(coming.iter().take(MOST_PLANNED as usize).map(line));
    Ok((!coming.is_empty())
        .then(|| Reply::lines(lines.chain(t.beyond(coming.len(), MOST_PLANNED as usize)))))
}

fn open(item: &Item) -> (String, Press) {
    (format!("{}. {}", item.id, item.fields.title), Press::Item(item.id, OnItem::Show))
}

fn tick_or_open(item: &Item, view: View) -> Vec<(String, Press)> {
    vec![
        (format!("✓ {}", item.fields.title), Press::Tick(item.id, view)),
        (format!("✎ {}", item.id), Press::Item(item.id, OnItem::Show)),
    ]
}
