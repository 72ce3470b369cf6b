//! "When are we both free on Saturday?"

use chrono::{Datelike, Days};
use when::Moment;
use words::{Phrases, Words};

use crate::{View, lexicon::*};

const WEEKDAYS: [Phrases; 7] = [MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY];
/// Shown when no day is named.
const USUAL_DAYS: usize = 3;

pub(crate) fn read(text: &str, moment: Moment) -> Option<View> {
    let (words, today) = (Words::of(text), moment.today());
    let is_question = text.ends_with('?') || words.start_with(ASKING_WHEN);
    (is_question && words.contain(FREE) && (words.contain(WE) || words.contain(I))).then_some(())?;
    let due = when::find_due(text.trim_end_matches('?'), moment).ok();
    let is_known = |word: Words| {
        let lists = [FREE, WE, FREE_TIME_GLUE, NEXT, WEEK, WEEKEND];
        lists.into_iter().chain(WEEKDAYS).any(|phrases| word.are(phrases))
    };
    let rest = Words::of(due.as_ref().map_or(text, |due| &due.rest));
    rest.each().map(Words::of).all(is_known).then_some(())?;

    let monday = today - Days::new(today.weekday().num_days_from_monday().into());
    let monday = monday + Days::new(if words.contain(NEXT) { 7 } else { 0 });
    let weekday = (0..).zip(WEEKDAYS).find(|(_, names)| words.contain(*names));
    let weekday = weekday.map(|(number, _)| monday + Days::new(number));
    let (first, days) = match due.map(|due| due.date).or(weekday) {
        _ if words.contain(WEEKEND) => (monday + Days::new(5), 2),
        _ if words.contain(WEEK) && weekday.is_none() => (monday, 7),
        Some(day) => (day, 1),
        None => (today, USUAL_DAYS),
    };
    Some(View::FreeTime { first, days, together: words.contain(WE) })
}
