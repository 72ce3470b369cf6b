//! Birthdays and anniversaries: "Mum's birthday is 14 March", «у Маши др 5 февраля, ей будет 8».

use agenda::event_details::{Details, Occasion};
use chrono::Datelike;
use when::{Days, Moment, Reading, Request, Yearly};
use words::{Phrases, Words};

use super::{EventPlan, extras::Extras};
use crate::{
    cutting::{around, is_short, joined, tidy, trim, trim_end, without},
    lexicon::*,
};

const MAX_WORDS_IN_PERSON: usize = 4;
const MAX_AGE: i32 = 120;

#[derive(Clone, Copy)]
struct Age {
    years: i32,
    /// It is the age until the next birthday, rather than from it.
    is_present: bool,
    /// The words say that it is a birthday, as "turns 40" does.
    is_telling: bool,
}

/// From a statement, "remember…" or "add…".
pub(crate) fn read(text: &str, moment: Moment) -> Option<EventPlan> {
    let text = PLEASE.skip(text);
    let asked =
        [ADDING_AN_EVENT, SCHEDULING, PUTTING].into_iter().find_map(|verbs| verbs.after(text));
    let words = FACT_OPENING.skip(PLEASE.skip(asked.or(REMEMBER.after(text)).unwrap_or(text)));
    let plan =
        of_words(&super::without_calendar(words).unwrap_or_else(|| words.to_owned()), moment)?;
    Some(plan)
}

/// `text` holds no request.
pub(super) fn of_words(text: &str, moment: Moment) -> Option<EventPlan> {
    let cues = [BIRTHDAY, ANNIVERSARY, BORN, MARRIED, TURNS, WILL_BE];
    let words = Words::of(text);
    (is_short(text) && !text.contains('?') && cues.into_iter().any(|cues| words.contain(cues)))
        .then_some(())?;
    let (text, Extras { details, leads }) = Extras::take(text, true);
    let text = without(EVERY_YEAR, &text).unwrap_or(text);
    let with_age =
        ages(&text).find_map(|(age, rest)| Some((Some(age), Yearly::find(&rest, moment)?)));
    let (age, date) = with_age.or_else(|| Some((None, Yearly::find(&text, moment)?)))?;
    let (stated_year, rest) = take_year(&date.rest, moment);
    let (title, is_birthday) =
        title(trim(BEFORE_NEWS, &rest), age.is_some_and(|age| age.is_telling))?;
    let by_age = age.map(|Age { years, is_present, .. }| {
        date.next.year() - years - i32::from(is_present && date.next > moment.today())
    });
    let occasion = Some(Occasion { is_birthday, year: date.year.or(stated_year).or(by_age) });
    let (schedules, phrasing) = (vec![date.schedule], date.phrasing);
    let request = Request { subject: title.clone(), schedules, phrasing, ..Request::default() };
    Some(EventPlan {
        title,
        minutes: Some(Days::MINUTES),
        day: None,
        reading: Reading::Request(request),
        is_all_day: true,
        details: Details { occasion, ..details },
        leads,
    })
}

/// Each way to take an age out of the text. The number of «будет 5 февраля» is one, and leaves no date.
fn ages(text: &str) -> impl Iterator<Item = (Age, String)> {
    let number = |word: &str| tidy(word).parse().ok().filter(|years| (1..=MAX_AGE).contains(years));
    let after = move |(verbs, is_present, is_telling): (Phrases, bool, bool)| {
        let leading = verbs.after(text).map(|rest| ("", rest));
        leading.into_iter().chain(verbs.splits(text)).filter_map(move |(head, rest)| {
            let (years, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let counted = YEARS.after(rest);
            let age = Age {
                years: number(years)?,
                is_present,
                is_telling: is_telling || counted.is_some(),
            };
            Some((age, joined(trim_end(BEFORE_AN_AGE, head), counted.unwrap_or(rest))))
        })
    };
    // "Tom's 40th birthday".
    let ordinal = text.split(' ').find_map(|word| {
        let years =
            number(["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end))?)?;
        let (head, tail) = text.split_once(word)?;
        let age = Age { years, is_present: false, is_telling: false };
        BIRTHDAY.strip(tail).or(ANNIVERSARY.strip(tail)).map(|_| (age, joined(head, tail)))
    });
    [(TURNS, false, true), (WILL_BE, false, false), (IS_AGED, true, false)]
        .into_iter()
        .flat_map(after)
        .chain(ordinal)
}

/// The year of "…, born in 1955" or «1955 года рождения», and the text without it.
fn take_year(text: &str, moment: Moment) -> (Option<i32>, String) {
    let this_year = moment.today().year();
    let found = text.split([' ', '(', ')', ',']).find_map(|word| {
        let year =
            word.parse().ok().filter(|year| (this_year - MAX_AGE..=this_year).contains(year))?;
        let (head, tail) = text.split_once(word)?;
        let (head, tail) = (head.trim_end_matches('('), tail.trim_start_matches(')'));
        let is_named = around(BIRTHDAY, head).is_some();
        let head = trim_end(BEFORE_A_YEAR, head);
        let head = if is_named { trim_end(BEFORE_AN_AGE, trim_end(BORN, head)) } else { head };
        Some((Some(year), joined(head, AFTER_A_YEAR.skip(tail))))
    });
    found.unwrap_or_else(|| (None, text.to_owned()))
}

/// The usual word for a birthday in the language of `text`.
pub(crate) fn birthday_noun(text: &str) -> &'static str {
    if is_russian(text) { "день рождения" } else { "birthday" }
}

fn is_russian(text: &str) -> bool {
    text.contains(|c| ('а'..='я').contains(&c))
}

/// The title, and whether it is a birthday's. `None` unless the words are a person and the occasion.
fn title(text: &str, is_birthday: bool) -> Option<(String, bool)> {
    let text = trim(AROUND_AN_OCCASION, text);
    if let Some((head, tail)) = around(ANNIVERSARY, text) {
        let whose = [head, tail].map(|words| trim(AROUND_AN_OCCASION, trim(OURS, words)));
        return whose
            .iter()
            .all(|words| words.is_empty() || is_person(trim(OF_A_PERSON, words)))
            .then(|| (text.to_owned(), false));
    } else if let Some((head, tail)) = around(MARRIED, text) {
        let title = if is_russian(text) {
            "годовщина свадьбы"
        } else {
            "our wedding anniversary"
        };
        return (OURS.is(head) && tail.is_empty()).then(|| (title.to_owned(), false));
    }
    let named = around(BIRTHDAY, text);
    let (head, tail) = named.or_else(|| around(BORN, text)).or(is_birthday.then_some((text, "")))?;
    let [head, tail] = [head, tail].map(|words| trim(AROUND_AN_OCCASION, words));
    let said = if head.is_empty() { tail } else { tail.is_empty().then_some(head)? };
    let person = OF_A_PERSON.skip(said);
    let noun = birthday_noun(text);
    // "Birthday drinks".
    let may_be_a_thing = !is_russian(text)
        && head.is_empty()
        && person == said
        && !Words::of(person).contain(KIN)
        && !person.starts_with(char::is_uppercase);
    let title = match (is_russian(text), named.is_some()) {
        (true, _) if MYSELF.is(person) => format!("мой {noun}"),
        (false, _) if MYSELF.is(person) => format!("my {noun}"),
        _ if may_be_a_thing || !is_person(person) => return None,
        (true, true) if person == head => format!("{person} {noun}"),
        (true, _) if named.is_some() || person != said => format!("{noun} {person}"),
        (true, _) => format!("{noun}: {person}"),
        (false, true) if person == head => format!("{person} {noun}"),
        (false, _) => format!("{person}'s {noun}"),
    };
    Some((title, true))
}

fn is_person(text: &str) -> bool {
    let words = Words::of(text);
    (1..=MAX_WORDS_IN_PERSON).contains(&words.each().count())
        && !text.contains(|c: char| c.is_numeric() || c == ',')
        && ![NOT_IN_A_NAME, NO_PERSON, PREPOSITION].into_iter().any(|cues| words.contain(cues))
        && !when::has_talk(text)
        && !when::mentions_time(text)
}
