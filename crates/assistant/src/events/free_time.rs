//! "When are we both free on Saturday?"

use agenda::conflicts::{free_within, waking_hours};
use chrono::{Datelike, Days, NaiveDate};
use db::Result;
use memory::Words;
use people::families;

use super::clashes::{self, Party};
use crate::{chat::Chat, reply::Reply};

const FREE: &str = "free|available|свободен|свободна|свободны|свободное|есть время|есть окно";
const WE: &str = "we|us|both|all|everyone|мы|нас|оба|обе|все|вдвоем";
/// With the words above and those of a day, all that such a question is made of.
const GLUE: &str = "when|what|time|are|am|is|do|have|will|be|i|of|on|at|the|this|next|today|tomorrow|day|after|week|weekend|\
    а|когда|во|сколько|я|у|меня|есть|время|окно|буду|будем|будет|в|на|эту|этот|этой|этих|эти|сегодня|завтра|послезавтра";
const STEMS: &str = "следующ*|недел*|выходн*";
const WEEKDAYS: [&str; 7] = [
    "monday|понедельник",
    "tuesday|вторник",
    "wednesday|среду",
    "thursday|четверг",
    "friday|пятницу",
    "saturday|субботу",
    "sunday|воскресенье",
];

/// `None` if that is not what the message asks.
pub(crate) async fn asked(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let (words, today) = (Words::of(text), chat.today());
    let is_question = text.ends_with('?') || words.start_with("when|are|am|когда");
    if !is_question || !words.contain(FREE) || !words.contain(&format!("{WE}|i|я|меня")) {
        return Ok(None);
    }
    let due = when::find_due(text.trim_end_matches('?'), chat.moment()).ok();
    let is_known = |word: Words| {
        [FREE, WE, GLUE].iter().chain(&WEEKDAYS).any(|cues| word.are(cues))
            || word.start_with(STEMS)
    };
    if !Words::of(due.as_ref().map_or(text, |due| &due.rest)).each().map(Words::of).all(is_known) {
        return Ok(None);
    }
    if let Some(notice) = chat.closed_notice().await? {
        return Ok(Some(notice));
    }
    let monday = today - Days::new(today.weekday().num_days_from_monday().into());
    let monday = monday + Days::new(if words.contain("next|следующ*") { 7 } else { 0 });
    let weekday = (0..)
        .zip(WEEKDAYS)
        .find(|(_, names)| words.contain(names))
        .map(|(number, _)| monday + Days::new(number));
    let (first, count) = match due.map(|due| due.date).or(weekday) {
        _ if words.contain("weekend|выходн*") => (monday + Days::new(5), 2),
        _ if words.contain("week|недел*") && weekday.is_none() => (monday, 7),
        Some(day) => (day, 1),
        None => (today, 3),
    };
    Ok(Some(Reply::lines(free_time(chat, first, count, words.contain(WE)).await?)))
}

pub(crate) async fn free_time(
    chat: &mut Chat,
    first: NaiveDate,
    days: usize,
    together: bool,
) -> Result<Vec<String>> {
    let (t, calendar, zone, now) = (chat.texts(), chat.calendar(), chat.standing.zone, chat.now());
    let others =
        if together { families::others(&mut chat.tx, &chat.audience).await? } else { Vec::new() };
    let (together, mut zones) = (!others.is_empty(), Vec::new());
    for other in &others {
        let home = chat.visit(other).await?;
        zones.extend(chat.standing.zone_is_chosen.then_some(chat.standing.zone));
        chat.come_back(home);
    }
    let mut lines = vec![if together { t.free_together() } else { t.free_alone() }];
    for day in first.iter_days().take(days).filter(|day| *day >= calendar.today) {
        let hours = waking_hours(day, zone);
        let hours = hours.start.max(now)..hours.end;
        let busy = clashes::busy(
            chat,
            &hours,
            if together { Party::Adults } else { Party::Speaker },
            None,
        )
        .await?;
        let mut taken: Vec<_> = busy
            .into_iter()
            .filter(|busy| together || !busy.is_anothers())
            .map(|busy| busy.span)
            .collect();
        let nights = (day - Days::new(2)).iter_days().take(4);
        let night = |day: NaiveDate, zone| {
            waking_hours(day, zone).end..waking_hours(day + Days::new(1), zone).start
        };
        taken.extend(nights.flat_map(|day| zones.iter().map(move |zone| night(day, *zone))));
        let free: Vec<_> =
            free_within(&hours, &taken).iter().map(|span| calendar.hours(span)).collect();
        lines.push(format!(
            "• {}: {}",
            calendar.long_date(day),
            if free.is_empty() { t.no_free_time() } else { free.join(", ") }
        ));
    }
    lines.extend(together.then(|| t.only_what_is_shared()));
    Ok(lines)
}
