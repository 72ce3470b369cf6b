//! Events that are stated rather than asked for: "we're in Cornwall 2–9 April", «футбол в субботу 10-12».
//!
//! Nothing here asks the assistant for anything, so the time must be one that only an event has,
//! and the rest a name or a known way to say where someone is.

use when::{Dates, Days, EventWords, Moment, Reading, Request, Schedule, Stretch, Usually};
use words::Words;

use super::{EventPlan, extras::Extras};
use crate::{
    cutting::{around, is_short, trim, trim_end, without},
    lexicon::*,
};

const MAX_WORDS_IN_TITLE: usize = 8;
/// Further ahead, a date with no year is news of the past.
const MAX_DAYS_AHEAD: i64 = 320;
/// A longer "range of hours" is more likely a score.
const MAX_HOURS: i64 = 10;
const DAYS_IN_A_WEEK: i64 = 7;

pub(crate) fn read(text: &str, moment: Moment) -> Option<EventPlan> {
    // Spares most messages the rest.
    (is_short(text) && (text.contains(|c: char| c.is_ascii_digit()) || when::mentions_time(text)))
        .then_some(())?;
    let (words, Extras { details, leads }) = Extras::take(PLEASE.skip(text), false);
    let asked = PUTTING.after(&words);
    let words = trim(BEFORE_NEWS, asked.unwrap_or(&words));
    (!text.contains('?') && !when::has_request_verb(words)).then_some(())?;
    let event = when::read_event(words, moment);
    let event = match has_an_events_time(&event, words, !leads.is_empty(), moment) {
        true => event,
        false => absence(words, moment)?,
    };
    let Reading::Request(request) = &event.reading else { return None };
    let first = request.schedules.first()?.first().date_naive();
    let is_near = (first - moment.today()).num_days() <= MAX_DAYS_AHEAD
        || words.contains(&first.format("%Y").to_string());
    let is_routine = !event.is_all_day && !memory::facts::stated_routines(text).is_empty();
    let said = trim_end(BEFORE_A_DATE, trim(AROUND_A_TITLE, &request.subject));
    let title = trim(WE_HAVE, said).to_owned();
    (is_near && !is_routine && !title.is_empty() && is_title(said, &title)).then_some(())?;
    let EventWords { reading, minutes, is_all_day, .. } = event;
    Some(EventPlan { title, minutes, day: None, reading, is_all_day, details, leads })
}

fn has_an_events_time(event: &EventWords, text: &str, has_notice: bool, moment: Moment) -> bool {
    let (words, is_series) = (Words::of(text), event.reading.kind() == "recurring");
    let names_day = || is_series || when::find_dates(text, moment).is_some();
    if event.is_all_day {
        // "Gym Monday to Friday" is a habit.
        return text.contains(|c: char| c.is_ascii_digit())
            || [ALL_DAY, AWAY, TRAVELLING, IS_IN, NEXT]
                .into_iter()
                .any(|cues| words.contain(cues));
    }
    let has_hour = event.due.as_ref().is_some_and(|due| due.at.is_some());
    let runs_into_another_day = !is_series && event.due.is_none() && event.minutes.is_some();
    match Stretch::find(text, Usually::ByDay) {
        _ if runs_into_another_day => true,
        Some(hours) => hours.length().num_hours() <= MAX_HOURS && names_day(),
        None if is_series => words.contain(LESSONS) && is_counted(&event.reading),
        None => has_notice && has_hour && names_day(),
    }
}

fn is_counted(reading: &Reading) -> bool {
    let Reading::Request(request) = reading else { return false };
    matches!(&request.schedules[..], [Schedule::Series(series)] if matches!(series.end(), when::End::Count(_)))
}

/// "School is closed on Friday", «я в отпуске до 12 января»: the words themselves say that it takes whole days.
fn absence(text: &str, moment: Moment) -> Option<EventWords> {
    let words = Words::of(text);
    (words.contain(AWAY) || words.contain(TRAVELLING) || words.contain(IS_IN)).then_some(())?;
    let (dates, subject) = when::find_dates(text, moment)?;
    let today = moment.today();
    let is_away = is_absence(&subject);
    let is_weekend = words.contain(WEEKEND) && (words.contain(TRAVELLING) || words.contain(IS_IN));
    let names_place = IS_IN
        .splits(&format!(". {subject}"))
        .any(|(_, place)| place.starts_with(char::is_uppercase));
    let days = match dates {
        // A trip "next week" is on some day of it, and "away for two weeks" has no start.
        Dates::On(days) if !(is_away || is_weekend || (names_place && days.count() > 1)) => {
            return None;
        }
        Dates::On(days)
            if days.first == today
                && days.count() > 1
                && !words.contain(WEEKEND)
                && !words.contain(WEEK_AT_HAND) =>
        {
            return None;
        }
        Dates::On(days) if days.count() <= DAYS_IN_A_WEEK => days,
        Dates::Until { day, .. } if is_away || names_place => Days { first: today, last: day },
        _ => return None,
    };
    (days.last >= today && days.count() <= Days::MAX_COUNT && !when::mentions_time(&subject))
        .then_some(())?;
    let (schedules, phrasing) =
        (vec![Schedule::whole_day(days.first)], when::Phrasing::of(text, moment));
    let reading = Reading::Request(Request { subject, schedules, phrasing, ..Request::default() });
    let minutes = Some(i32::try_from(days.count()).ok()? * Days::MINUTES);
    Some(EventWords { reading, due: None, minutes, is_all_day: true })
}

/// Who or what is away or closed, and perhaps where: not "throw away the milk" or «заявление на отпуск».
fn is_absence(text: &str) -> bool {
    around(AWAY, text).is_some_and(|(who, rest)| {
        let has_preposition = Words::of(OF_A_PERSON.skip(who)).contain(PREPOSITION);
        let is_place = Words::of(rest).start_with(PREPOSITION) || AWAY.is(rest);
        !has_preposition && (rest.is_empty() || is_place)
    })
}

/// `said` is the `title` with the "we're in" or «у нас» that may open it.
fn is_title(said: &str, title: &str) -> bool {
    let is_short = title.split_whitespace().count() <= MAX_WORDS_IN_TITLE;
    let mut cues = [AWAY, TRAVELLING, IS_IN].into_iter();
    if let Some(rest) = cues.find_map(|cues| without(cues, said)) {
        let rest = Words::of(&without(AWAY, &rest).unwrap_or(rest));
        // "No school" is a cue, and any other "no" denies.
        let plain = Words::of(&without(AWAY, said).unwrap_or_else(|| said.to_owned()));
        let own = Vec::from_iter(rest.each().filter(|word| !BEING.is(word))).join(" ");
        return is_short
            && !plain.contain(NOT_IN_A_NAME)
            && !when::has_talk(&own)
            && !when::mentions_time(title);
    }
    // A place, a name and "camping" may end as verbs do.
    let words: Vec<_> = title.split_whitespace().collect();
    let is_noun = |at: &usize| {
        let word = words[*at];
        let follows_preposition = *at > 0 && PREPOSITION.is(words[at - 1]);
        let is_name = *at > 0 && word.starts_with(char::is_uppercase);
        !(PREPOSITION.is(word)
            || POSSESSIVE.is(word)
            || follows_preposition
            || is_name
            || word.ends_with("ing"))
    };
    let nouns = Vec::from_iter((0..words.len()).filter(is_noun).map(|at| words[at])).join(" ");
    let is_label = if nouns.is_empty() {
        !PREPOSITION.is(words[0]) || said != title
    } else {
        when::is_label(&nouns)
    };
    is_short
        && is_label
        && title.contains(char::is_alphabetic)
        && !when::has_talk(title)
        && !Words::of(title).contain(NOT_IN_A_NAME)
        && !Words::of(title).start_with(WANTED)
        && !when::mentions_time(title)
}
