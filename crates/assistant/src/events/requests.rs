//! «Запиши стоматолога завтра в 14:00», "schedule dentist tomorrow at 2pm".

use agenda::events::{self, Event, Timing, USUAL_MINUTES};
use chrono::NaiveDate;
use db::Result;
use memory::{
    Words,
    actions::{Object, Verb},
    facts::sharing::{self, Message},
};
use people::{Whose, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{AmbiguousDate, Doubt, Moment, Reading, Request, Stretch, Usually};

use super::{
    cards,
    news::{self, News},
};
use crate::{
    chat::Chat,
    command::after,
    press::OnEvent,
    questions::{self, Pending},
    reminders::{Goal, pursue, retime},
    reply::{Reply, Topic},
};

const OPENINGS: &str = "add an event|add event|new event|create an event|create event|add to my calendar|add to the calendar|\
    put in my calendar|put in the calendar|event:|добавь событие|создай событие|\
    новое событие|добавь в календарь|запиши в календарь|внеси в календарь|поставь в календарь|событие:";
/// These open other requests too, so they need a time.
const WEAK_OPENINGS: &str = "schedule|pencil in|book me in for|book me|запиши|запланируй|назначь";
const PUTTING: &str = "add|put|добавь|внеси|поставь|запиши";
const SHARED_CALENDAR: &str = "to our calendar|on our calendar|in our calendar|to the family calendar|on the family calendar|\
    in the family calendar|to the shared calendar|on the shared calendar|в наш календарь|в общий календарь|в семейный календарь";
const SOMEONE: &str = "me in for|me for|me|us in for|us for|us|меня|мне|нас|нам|что";
/// Said beside a title without being part of it.
const APPOINTMENT: &str = "appointment|appt|booking|запись|прием|визит";
const ALL_DAY: &str = "all day|whole day|весь день|целый день";

/// An event that has all but its time. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(crate) title: Clean,
    pub(crate) minutes: i32,
    pub(crate) whose: Whose,
    /// Set when the day was said without a time.
    pub(crate) day: Option<NamedDay>,
}

/// Stored, so the forms never change.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum NamedDay {
    Clear(NaiveDate),
    Ambiguous(AmbiguousDate),
}

impl NamedDay {
    fn date(self) -> NaiveDate {
        match self {
            Self::Clear(date) | Self::Ambiguous(AmbiguousDate { taken: date, .. }) => date,
        }
    }
}

/// What a request for an event says.
pub(super) struct Plan {
    pub(super) title: String,
    pub(super) minutes: Option<i32>,
    /// Set when the day was said without a time.
    pub(super) day: Option<NamedDay>,
    pub(super) reading: Reading,
}

impl Plan {
    /// `words` are those after the request's opening.
    pub(super) fn read(words: &str, moment: Moment) -> Self {
        let words = &without_calendar(words);
        let (text, minutes) = without_length(
            after(words, SOMEONE).filter(|_| !words.starts_with("US")).unwrap_or(words),
            moment,
        );
        let reading = as_request(&text, moment);
        let untimed = when::find_due(&text, moment)
            .ok()
            .filter(|due| due.at.is_none() && reading.kind() == "once");
        let title = untimed.as_ref().map_or(reading.subject(), |due| &due.rest);
        let title = after(title, "a|an").unwrap_or(title).to_owned();
        let day = untimed
            .map(|due| due.ambiguous_date.map_or(NamedDay::Clear(due.date), NamedDay::Ambiguous));
        Self { title, minutes, day, reading }
    }
}

/// `None` if the message asks for no event.
pub(crate) async fn requested(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let text = after(text, "please|пожалуйста").unwrap_or(text);
    match words_of(text, chat.moment()) {
        Some(words) => plan(chat, words, text).await.map(Some),
        None => change_by_name(chat, text).await,
    }
}

/// The words after the opening, if the text asks for a new event.
pub(super) fn words_of(text: &str, moment: Moment) -> Option<&str> {
    let text = after(text, "please|пожалуйста").unwrap_or(text);
    let is_other = || {
        Words::of(text).contain("remind*|напомн*|напомина*|is|was|looks|был|была|было|были")
            || text.ends_with('?')
            || text.split_whitespace().next().is_some_and(|opening| opening.ends_with(':'))
    };
    after(text, OPENINGS).or_else(|| put_on_shared_calendar(text)).or_else(|| {
        after(text, WEAK_OPENINGS).filter(|rest| !is_other() && names_a_time(rest, moment))
    })
}

/// "Put the MOT on our calendar for Friday", without its first word.
fn put_on_shared_calendar(text: &str) -> Option<&str> {
    after(text, PUTTING).filter(|rest| !text.ends_with('?') && without_calendar(rest) != *rest)
}

/// The words that name the family's calendar are no part of a title.
fn without_calendar(text: &str) -> String {
    let gaps = text.match_indices(char::is_whitespace).map(|(at, _)| at);
    let mut cuts = [0].into_iter().chain(gaps).map(|at| text.split_at(at));
    cuts.find_map(|(head, rest)| Some(format!("{head} {}", after(rest, SHARED_CALENDAR)?)))
        .map_or_else(|| text.to_owned(), |rest| rest.trim().to_owned())
}

/// «Отмени ужин», "move the dentist to Friday". `None` unless exactly one event has that name.
async fn change_by_name(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    let moved = after(text, "move|reschedule|перенеси")
        .and_then(|rest| rest.split_once(" на ").or(rest.split_once(" to ")));
    let Some(name) =
        moved.map(|(name, _)| name).or_else(|| after(text, "cancel|delete|отмени|удали"))
    else {
        return Ok(None);
    };
    let (name, now) =
        (after(name, "the event|event|the|my|our|событие").unwrap_or(name), chat.now());
    let live = events::live(&mut chat.tx, &chat.audience, now).await?;
    match (only_named(&live, name), moved) {
        (Some(only), Some((_, time))) => retime(chat, &Goal::MoveEvent(only.id), time).await,
        (Some(only), None) => cards::act(chat, only.id, OnEvent::Delete).await.map(Some),
        (None, Some(_)) => Ok(None),
        // "Cancel swimming this Saturday".
        (None, None) => {
            let due = when::find_due(name, chat.moment()).ok();
            let series = due
                .and_then(|due| only_named(&live, &due.rest))
                .filter(|event| cards::is_series(event));
            let Some(event) = series else { return Ok(None) };
            cards::show(chat, event, Some(chat.texts().only_whole_series())).await.map(Some)
        }
    }
}

fn only_named<'a>(live: &'a [Event], name: &str) -> Option<&'a Event> {
    let named = |name: &str| -> Vec<&'a Event> {
        let is_telling = Words::of(name).each().any(|word| word.chars().count() > 3);
        live.iter()
            .filter(|event| is_telling && sharing::is_drawn_from(name, &event.title))
            .collect()
    };
    let mut found = named(name);
    if found.is_empty() {
        let words: Vec<_> =
            name.split_whitespace().filter(|word| !Words::of(word).are(APPOINTMENT)).collect();
        found = named(&words.join(" "));
    }
    if let [only] = found[..] { Some(only) } else { None }
}

/// `/event`.
pub(crate) async fn command(chat: &mut Chat, text: &str) -> Result<Reply> {
    if text.is_empty() { super::list(chat, 0).await } else { plan(chat, text, text).await }
}

fn names_a_time(text: &str, moment: Moment) -> bool {
    let (text, _) = without_length(text, moment);
    when::find_due(&text, moment).is_ok()
        || matches!(as_request(&text, moment), Reading::Request(_))
}

fn is_russian(text: &str) -> bool {
    text.contains(|c| matches!(c, 'А'..='я'))
}

fn as_request(text: &str, moment: Moment) -> Reading {
    when::read(
        &format!("{} {text}", if is_russian(text) { "напомни" } else { "remind me" }),
        moment,
    )
}

/// The text as a reminder would word it, with only the start of its time; and the minutes that the rest came to.
fn without_length(text: &str, moment: Moment) -> (String, Option<i32>) {
    let (text, minutes) = cut_length(text, moment);
    (with_plain_prepositions(&text), minutes)
}

/// In a reminder «на пятницу» and "for Friday" belong to the subject, as with tickets. Here they say when.
fn with_plain_prepositions(text: &str) -> String {
    const WEEKDAYS: &str = "monday|tuesday|wednesday|thursday|friday|saturday|sunday|понедельник|вторник|среду|четверг|пятницу|субботу|\
        воскресенье|следующ*|эту|этот|ближайш*";
    const MONTHS: &str = "jan*|feb*|mar*|apr*|may|jun*|jul*|aug*|sep*|oct*|nov*|dec*|янв*|фев*|март*|апр*|мая|июн*|июл*|авг*|сен*|окт*|ноя*|дек*";
    let words: Vec<_> = text.split_whitespace().collect();
    let reworded = words.iter().enumerate().map(|(index, word)| {
        let (on, at) = match word.to_lowercase().as_str() {
            "на" => ("в", "в"),
            "for" => ("on", "at"),
            _ => return *word,
        };
        let [next, then] =
            [1, 2].map(|ahead| words.get(index + ahead).copied().unwrap_or_default());
        let is = |word, cues| Words::of(word).start_with(cues);
        let is_number = next.starts_with(|c: char| c.is_ascii_digit());
        match () {
            () if is(next, WEEKDAYS) => on,
            () if is(next, "today|tonight|tomorrow|next|this|сегодня|завтра|послезавтра")
                || (is_number && is(then, MONTHS)) =>
            {
                ""
            }
            () if is_number
                && (next.contains([':', 'm'])
                    || is(then, "am|pm|a m|p m|час*|утра|дня|вечера")
                    || (at == "в" && then.is_empty())) =>
            {
                at
            }
            () => word,
        }
    });
    reworded.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn cut_length(text: &str, moment: Moment) -> (String, Option<i32>) {
    let (words, start, length) =
        match (Stretch::find(text, Usually::ByDay), when::find_length(text, moment)) {
            (Some(stretch), _) => {
                let start = match is_russian(text) {
                    true => stretch.start.format("в %H:%M").to_string(),
                    false => stretch.start.format("at %-I:%M%P").to_string(),
                };
                (stretch.words.clone(), start, stretch.length())
            }
            (None, Some((length, words))) => (words, String::new(), length),
            (None, None) => return (text.to_owned(), None),
        };
    let rest = [text[..words.start].trim_end(), &start, text[words.end..].trim_start()].join(" ");
    (rest, i32::try_from(length.num_minutes().max(1)).ok())
}

async fn plan(chat: &mut Chat, words: &str, message: &str) -> Result<Reply> {
    let (t, Plan { title, minutes, day, reading }) =
        (chat.texts(), Plan::read(words, chat.moment()));
    if title.is_empty() || when::is_only_time(&title) {
        return Ok(Reply::new(t.event_usage()));
    }
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let message = Message { text: message, others: &others, in_group: chat.audience.is_group() };
    let whose = sharing::event(&title, message).whose();
    let draft =
        Draft { title: Clean::new(title), minutes: minutes.unwrap_or(USUAL_MINUTES), whose, day };
    match draft.day {
        Some(day) => {
            let question =
                t.event_at_what_time(&draft.title, chat.calendar().long_date(day.date()));
            questions::ask(chat, Pending::Time(Goal::Event(draft)), question, Vec::new()).await
        }
        None => pursue(chat, &Goal::Event(draft), reading).await,
    }
}

/// The answer to "at what time?". `None` if it is no time.
pub(crate) async fn time_typed(
    chat: &mut Chat,
    draft: &Draft,
    text: &str,
) -> Result<Option<Reply>> {
    let (moment, typed) = (chat.moment(), text);
    let words = Words::of(after(text, "for the|for|the|на").unwrap_or(text));
    if words.are(ALL_DAY) {
        let (again, why) =
            (Pending::Time(Goal::Event(draft.clone())), chat.texts().no_all_day_events());
        return questions::ask(chat, again, why, Vec::new()).await.map(Some);
    }
    let (text, minutes) = without_length(text, moment);
    let at = if text.starts_with(|c: char| c.is_ascii_digit()) { "at " } else { "" };
    let on_the_day = draft.day.and_then(|day| {
        when::read_time(&format!("{} {at}{text}", day.date().format("%-d %B %Y")), moment)
    });
    let Some(mut reading) = on_the_day.or_else(|| when::read_time(&text, moment)) else {
        return Ok(None);
    };
    // The date that was put before their words is not theirs to be asked about.
    if let Reading::Ask(when::Question { doubt: Doubt::Unplaced(words), .. }) = &mut reading {
        typed.clone_into(words);
    }
    if let Some(NamedDay::Ambiguous(date)) = draft.day {
        reading = reading.or_ambiguous(Some(date));
    }
    let draft = Draft { minutes: minutes.unwrap_or(draft.minutes), ..draft.clone() };
    pursue(chat, &Goal::Event(draft), reading).await.map(Some)
}

pub(crate) async fn create(chat: &mut Chat, draft: &Draft, request: Request) -> Result<Reply> {
    let timing = Timing { schedules: request.schedules, minutes: draft.minutes };
    let event =
        events::add(&mut chat.tx, &chat.audience, draft.whose, &draft.title, &timing).await?;
    chat.did(Verb::Added, Object::Event, event.id.0, &event.title).await?;
    let lines =
        [cards::saved(chat, &event).await?].into_iter().chain(chat.assumed_zone()).collect();
    news::tell(chat, &event, News::Added).await?;
    Ok(cards::checked(chat, &event, lines, None).await?.made(Topic::Event(event.id)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_an_event_lasts_from_a_minute_to_a_day() {
        let samples = [
            "dentist for Friday from 2 to 3:30pm",
            "стоматолога на 15 марта на полтора часа",
            "ужин на завтра 19:00–21:00",
            "call tomorrow at 5pm for 90 minutes",
        ];
        let moment = crate::fuzz::moment();
        fuzzer::Fuzzer::text(samples).slow(2).run(|text| {
            let (_, minutes) = without_length(text, moment);
            assert!(minutes.is_none_or(|minutes| (1..=24 * 60).contains(&minutes)));
            minutes.is_some() && names_a_time(text, moment)
        });
    }
}
