//! "What did you do yesterday?", answered from the action log.

use chrono::{Days, NaiveDate, NaiveTime};
use db::Result;
use memory::{Words, actions, one_line};

use crate::{
    chat::Chat,
    reply::{Reply, Trace},
};

const MOST_SHOWN: u32 = 40;
const ASKING: &str = "what did you do|what have you done|what were you doing|what did you get done|что ты делал|\
    что ты сделал|что ты делала|что ты сделала|чем ты занимался|что вы делали|что вы сделали|что ты вчера делал|\
    что ты вчера сделал|что ты сегодня делал|что ты сегодня сделал|что ты позавчера делал";

/// `None` if that is not what the message asks.
pub(crate) async fn asked_about_a_day(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let words = Words::of(text);
    let is_filler = |word: &str| {
        Words::of(word)
            .are("the|day|before|yesterday|today|for|me|all|позавчера|вчера|сегодня|для|меня")
    };
    let is_only_that = words.start_with(ASKING) && words.each().skip(4).all(is_filler);
    let days =
        [("day before yesterday|позавчера", 2), ("yesterday|вчера", 1), ("today|сегодня", 0)];
    let Some((_, ago)) = days.into_iter().find(|(names, _)| is_only_that && words.contain(names))
    else {
        return Ok(None);
    };
    Ok(Some(
        Reply::lines(actions_on(chat, chat.today() - Days::new(ago)).await?)
            .leaving(Trace::Heading),
    ))
}

pub(crate) async fn actions_on(chat: &mut Chat, day: NaiveDate) -> Result<Vec<String>> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let midnight = |day: NaiveDate| chat.standing.zone.instant(day.and_time(NaiveTime::MIN));
    let period = midnight(day)..midnight(day.succ_opt().unwrap_or(day));
    let done = actions::during(&mut chat.tx, &chat.audience, period, MOST_SHOWN).await?;
    let Some(total) = done.first().map(|first| first.total) else {
        return Ok(vec![t.did_nothing(calendar.long_date(day))]);
    };
    let mut lines = vec![t.what_i_did(calendar.long_date(day))];
    lines.extend(done.iter().map(|entry| {
        let (time, what) =
            (calendar.time(entry.at), t.action(entry.action.verb, entry.action.object));
        match one_line(&entry.action.words, 100) {
            words if words.is_empty() || !chat.standing.chat_memory => format!("{time} {what}"),
            words => format!("{time} {what}: {words}"),
        }
    }));
    lines.extend(t.beyond(usize::try_from(total).unwrap_or_default(), done.len()));
    Ok(lines)
}
