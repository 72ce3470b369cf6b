//! Finds the dated things in a forwarded notice.

use sanitize::Clean;
use when::{Days, Moment, Reading, Request, Schedule};
use words::Words;

use crate::{
    EventPlan,
    cutting::{around, tidy, trim, trim_end},
    lexicon::*,
};

/// A longer notice is read up to here.
const MAX_SENTENCES: usize = 60;
const MAX_BYTES_IN_SENTENCE: usize = 600;
const MAX_WORDS_IN_TITLE: usize = 10;
/// Further ahead, a date with no year is news of the past.
const MAX_DAYS_AHEAD: i64 = 320;
/// Of the places where a sentence with several dates may be parted.
const MAX_CUTS: usize = 8;

/// Each dated thing in a forwarded notice, with the words that state it. What is cancelled or past
/// is left out, and what has moved has its new date.
pub fn dated_in(notice: &str, moment: Moment) -> Vec<(Clean, EventPlan)> {
    let mut found: Vec<(Clean, EventPlan)> = Vec::new();
    // A line that is only a date, or says "back on 12 Jan", is about what was named before it.
    let mut topic = String::new();
    let sentences =
        sentences(notice).take(MAX_SENTENCES).filter(|one| one.len() <= MAX_BYTES_IN_SENTENCE);
    for clause in sentences.flat_map(|sentence| clauses(sentence, moment)) {
        let off = around(CALLED_OFF_NEWS, clause).filter(|_| around(MOVED_NEWS, clause).is_none());
        if off.is_some() || !when::mentions_time(clause) {
            topic = title(&untimed(
                off.map_or(clause, |(head, tail)| if head.is_empty() { tail } else { head }),
            ));
            continue;
        }
        let Some(mut plan) = moved(clause, moment).or_else(|| plan(clause, moment)) else {
            continue;
        };
        if plan.title.is_empty() || RESUMING.is(&plan.title) {
            plan.title.clone_from(&topic);
        }
        topic.clone_from(&plan.title);
        let is_new =
            found.iter().all(|(_, old)| (&old.title, &old.reading) != (&plan.title, &plan.reading));
        if is_new && !plan.title.is_empty() {
            found.push((Clean::new(clause), plan));
        }
    }
    found
}

/// A full stop ends a sentence only before a capital or a date, and not after «каб.» or "Dr.".
fn sentences(notice: &str) -> impl Iterator<Item = &str> {
    notice
        .split(['\n', ';', '!', '?', '•'])
        .flat_map(|line| {
            let stops = line.match_indices(". ").map(|(at, _)| at).filter(|at| {
                let last = line[..*at].rsplit(' ').next().unwrap_or_default();
                !ABBREVIATION.is(last)
                    && !line[at + 1..].trim_start().starts_with(char::is_lowercase)
            });
            stops
                .chain([line.len()])
                .scan(0, move |start, end| Some(tidy(&line[std::mem::replace(start, end)..end])))
        })
        .filter(|sentence| !sentence.is_empty())
}

/// Parts a sentence at a comma or an "and" that has a named thing with its own day on either side.
fn clauses(sentence: &str, moment: Moment) -> Vec<&str> {
    let stands_alone = |words: &str| {
        when::find_dates(words, moment).is_some_and(|(_, rest)| !title(&untimed(&rest)).is_empty())
    };
    let commas = sentence.match_indices(", ").map(|(at, _)| at);
    let mut cuts =
        Vec::from_iter(commas.chain(JOINING.splits(sentence).map(|(head, _)| head.len())));
    cuts.sort_unstable();
    cuts.truncate(MAX_CUTS);
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (index, cut) in cuts.iter().copied().enumerate() {
        let next =
            cuts[index + 1..].iter().copied().find(|end| *end > cut + 1).unwrap_or(sentence.len());
        if stands_alone(&sentence[start..cut])
            && stands_alone(JOINING.skip(tidy(&sentence[cut..next])))
        {
            clauses.push(JOINING.skip(tidy(&sentence[start..cut])));
            start = cut;
        }
    }
    clauses.push(JOINING.skip(tidy(&sentence[start..])));
    clauses
}

/// "Your appointment on 14 January has been moved to 21 January at 11:00".
fn moved(clause: &str, moment: Moment) -> Option<EventPlan> {
    let (name, rest) = around(MOVED_NEWS, clause)?;
    let rest = MOVE_TO
        .splits(rest)
        .map(|(_, time)| time)
        .find(|time| when::mentions_time(time))
        .or(MOVE_TO.after(rest))?;
    Some(EventPlan { title: title(&untimed(name)), ..plan(rest, moment)? })
}

fn plan(clause: &str, moment: Moment) -> Option<EventPlan> {
    let event = when::read_event(clause, moment);
    let due = event.due.clone().or_else(|| when::find_due(clause, moment).ok());
    let (reading, minutes, is_all_day) = match (event.reading, due) {
        (reading @ Reading::Request(_), _) if event.is_all_day => (reading, event.minutes, true),
        (_, Some(due)) => {
            // An hour with no day is that of some other sentence.
            when::find_dates(clause, moment).is_some().then_some(())?;
            let start = due.at.map_or(Schedule::whole_day(due.date), Schedule::Once);
            let minutes = if due.at.is_some() { event.minutes } else { Some(Days::MINUTES) };
            let phrasing = when::Phrasing::of(clause, moment);
            (
                Reading::Request(Request {
                    schedules: vec![start],
                    phrasing,
                    ..Request::default()
                }),
                minutes,
                due.at.is_none(),
            )
        }
        (reading @ Reading::Request(_), None) if reading.kind() == "recurring" => {
            (reading, event.minutes, false)
        }
        _ => return None,
    };
    let Reading::Request(request) = &reading else { return None };
    let first = request.schedules.first()?.first().date_naive();
    let is_near = (first - moment.today()).num_days() <= MAX_DAYS_AHEAD
        || clause.contains(&first.format("%Y").to_string());
    let (title, details, leads) = (title(&untimed(clause)), Default::default(), Vec::new());
    is_near.then_some(EventPlan { title, minutes, day: None, reading, is_all_day, details, leads })
}

/// The words without their times, and without the "is on" that led up to those.
fn untimed(words: &str) -> String {
    let (mut kept, mut start) = (Vec::new(), 0);
    for time in when::time_words(words).into_iter().filter(|time| !time.is_faint) {
        // The time grammar takes the verb of "term starts on Monday" too.
        let date = STARTING_OR_ENDING.strip(&words[time.bytes.clone()]);
        let end = date.map_or(time.bytes.start, |date| time.bytes.end - date.len());
        kept.push(trim_end(BEFORE_A_NOTICES_DATE, &words[start..end]));
        start = time.bytes.end;
    }
    // What a comma sets off after the date is a detail.
    let rest = &words[start..];
    let is_detail = rest.starts_with(',') && kept.iter().any(|words| !title(words).is_empty());
    kept.extend((!is_detail).then(|| tidy(rest)));
    kept.retain(|words| !words.is_empty());
    kept.join(" ")
}

fn title(words: &str) -> String {
    let is_salutation = |head: &str| Words::of(head).start_with(SALUTATION);
    let words = words
        .split_once([',', ':'])
        .filter(|(head, _)| is_salutation(head))
        .map_or(words, |(_, rest)| rest);
    let mut words = tidy(words);
    while let Some(rest) = OPENING_A_NOTICE.after(words) {
        words = tidy(rest);
    }
    let words = trim(BEFORE_A_NOTICES_DATE, words);
    let head = words.split(", ").next().filter(|_| !is_salutation(words)).unwrap_or_default();
    Vec::from_iter(head.split_whitespace().take(MAX_WORDS_IN_TITLE)).join(" ")
}
