//! "When are we both free on Saturday?"

use agenda::conflicts::{free_within, waking_hours};
use chrono::{Datelike, Days, NaiveDate};
use db::Result;
use memory::Words;
use people::families;

use super::clashes::{self, Party};
use crate::{chat::Chat, reply::Reply};

const FREE: &str = "free|available|свобод*|есть время|есть окно|окошк*";
const WE: &str = "we|us|both|all|everyone|мы|нас|оба|обе|все|вдвоем";
const ONESELF: &str = "i|my|я|меня";
const MOST_WORDS: usize = 12;

/// `None` if that is not what the message asks.
pub(crate) async fn asked(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let (words, today) = (Words::of(text), chat.today());
    let is_asked = words.start_with("when|what time|are we|am i|когда|во сколько|а когда")
        && words.contain(FREE);
    if !is_asked
        || words.each().count() > MOST_WORDS
        || !(words.contain(WE) || words.contain(ONESELF))
    {
        return Ok(None);
    }
    let weekday = u64::from(today.weekday().num_days_from_monday());
    let later = Days::new(if words.contain("next|следующ*") { 7 } else { 0 });
    let named = when::find_due(text.trim_end_matches('?'), chat.moment()).ok().map(|due| due.date);
    let (first, count) = match named {
        _ if words.contain("weekend|выходн*") => {
            (today - Days::new(weekday) + Days::new(5) + later, 2)
        }
        _ if words.contain("week|недел*") => (today - Days::new(weekday) + later, 7),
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
    let together = together && families::members(&mut chat.tx, &chat.audience).await?.len() > 1;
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
        let taken: Vec<_> = busy
            .into_iter()
            .filter(|busy| together || !busy.is_anothers())
            .map(|busy| busy.span)
            .collect();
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
