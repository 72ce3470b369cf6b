//! Events, reminders and timers that are known by a noun, and visits that are only stated.

use when::{Doubt, Filter, Reading};
use words::Words;

use super::{Read, beside, by, cues::*, is_plain_statement, marked};
use crate::{
    Intent, Rule, Scene,
    accounting::points_elsewhere,
    addressing::{opens_a_subject, split_time},
    changes::notices::Notice,
    cutting::{around, joined, tidy, trim, without},
    events,
    grammar::{Role, Sentence},
    lexicon::{ALL_DAY, BEFORE_ALL_DAY, JOINING, NONE_OF, REPORTING, WAKING},
    loose,
    rules::Found,
};

/// More words than this are a sentence, and no name.
const MAX_WORDS_IN_TITLE: usize = 9;

fn is_timed(reading: &Reading) -> bool {
    match reading {
        Reading::Ask(question) => matches!(question.doubt, Doubt::AmOrPm | Doubt::WhichDay),
        other => *other != Reading::NotARequest,
    }
}

/// An event, if the words have a name and a time.
pub(crate) fn event(words: &str, scene: &Scene) -> Option<Read> {
    (when::mentions_time(words) && is_plain_statement(words)).then_some(())?;
    let intent = events::add_stated(words, scene.moment);
    let Intent::AddEvent(plan) = &intent else { return None };
    let is_name = !points_elsewhere(&plan.title)
        && REPORTING.strip(&plan.title).is_none()
        && !WAKING.is(&plan.title)
        && !loose::ARROWS.iter().any(|arrow| plan.title.ends_with(arrow))
        && plan.title.split(' ').count() <= MAX_WORDS_IN_TITLE
        && !when::has_request_verb(&plan.title)
        && (plan.title.is_ascii() || !when::is_errand(&plan.title));
    let has_hour = plan.day.is_none() && is_timed(&plan.reading);

    (is_name
        && (has_hour
            || (plan.day.is_some()
                && !plan.title.contains(char::is_numeric)
                && names_an_occasion(words))))
    .then_some((Rule::Event, Found::sure(intent)))
}

/// "Calendar yoga tonight 7pm", "book in lunch with Priya Friday 12.30".
pub(super) fn by_calendar(text: &str, scene: &Scene) -> Option<Read> {
    let kept_free = || without(KEPT_FREE, KEEPING_FREE.after(text)?);
    // "Put in a good word" and "put in for leave" are idioms.
    let put_in = || {
        PUTTING_IN
            .after(text)
            .filter(|words| names_an_occasion(words) || BEFORE_A_NOUN.strip(words).is_none())
    };
    let words = beside(CALENDAR_NOUN, CALENDAR_NOUN_LATE, text).or_else(put_in).map(str::to_owned);
    // "…, put it in as all day".
    let before_a_length = || {
        let (head, tail) = [CALENDAR_NOUN_LATE, ADDING_LATE]
            .into_iter()
            .find_map(|cues| cues.splits(text).next())?;
        let length = BEFORE_ALL_DAY.skip(tail);
        ALL_DAY.is(length).then(|| joined(head, length))
    };
    let words = words.or_else(kept_free).or_else(before_a_length)?;
    // "Block out all of Friday for the conference".
    let all_day = ALL_DAY.each().find(|phrase| phrase.is_ascii() == words.is_ascii());
    let whole = WHOLE_OF.after(&words).zip(all_day).map(|(rest, all_day)| joined(rest, all_day));
    event(whole.as_deref().unwrap_or(&words), scene)
}

/// «В среду к врачу в 9, запиши и предупреди за час».
pub(super) fn with_a_notice(text: &str, scene: &Scene) -> Option<Read> {
    let (words, notice) = Notice::take(text, false).filter(|(_, notice)| notice.note.is_none())?;
    let readers = [by_calendar, marked::by_verb, placed, visit, attended];
    let (rule, mut found) = readers.iter().find_map(|reader| reader(tidy(words), scene))?;
    let Intent::AddEvent(plan) = &mut found.intent else { return None };
    plan.leads = notice.leads;
    Some((rule, found))
}

/// Whether the words are only a late verb, and perhaps a notice: «запиши и предупреди за час».
pub(crate) fn only_asks_for_an_event(words: &str) -> bool {
    [NOTING_LATE, ADDING_LATE, CALENDAR_NOUN_LATE]
        .into_iter()
        .filter_map(|verbs| verbs.after(words))
        .any(|rest| Notice::read(JOINING.skip(rest), false).is_some())
}

/// "Make sure I ring Mum at 6pm".
pub(super) fn making_sure(text: &str, scene: &Scene) -> Option<Read> {
    let words = MAKING_SURE.after(text).filter(|words| words.contains(char::is_numeric))?;
    let reading = when::read_around("", "", words, scene.moment);
    let is_errand = !words.is_ascii() || when::is_errand(reading.subject());
    (is_errand && is_plain_statement(words)).then(|| reminder(reading))?
}

pub(crate) fn names_an_occasion(words: &str) -> bool {
    let words = Words::of(words);
    words.contain(APPOINTMENT) || words.contain(GATHERING)
}

fn reminder(reading: Reading) -> Option<Read> {
    is_timed(&reading).then_some((Rule::Reminder, Found::sure(Intent::AddReminder(reading))))
}

/// Something to do at an hour: the «в 18 позвонить маме» after «запомни».
pub(super) fn errand(words: &str, scene: &Scene) -> Option<Read> {
    let due = when::find_due(words, scene.moment).ok()?;
    (due.at.is_some() && when::is_errand(&due.rest))
        .then(|| reminder(when::read_around("", "", words, scene.moment)))?
}

/// "I have to be up at 5.45 tomorrow", «подъём в 7».
pub(super) fn rising(text: &str, scene: &Scene) -> Option<Read> {
    let (head, tail) = around(RISING, text).filter(|_| is_plain_statement(text))?;
    let time = joined(NEEDING.skip(TO_ONESELF.skip(head)), tail);
    let subject = tidy(&text[head.len()..text.len() - tail.len()]);
    time.contains(char::is_numeric)
        .then(|| reminder(when::read_parts(subject, &time, false, scene.moment)?))?
}

/// «Мне бы завтра в 8 напоминание про обеды», "two alarms tomorrow 6am and 6.20am": beside the noun
/// there is only a wish before, and a time and a subject.
pub(super) fn by_noun(text: &str, scene: &Scene) -> Option<Read> {
    let (head, tail) =
        around(REMINDER_NOUNS, WISHING.skip(text)).filter(|_| is_plain_statement(text))?;
    let reading = when::read_around(head, "", tail, scene.moment);
    let is_set_off =
        reading.subject().is_empty() || opens_a_subject(split_time(tail, scene.moment).1);
    ((head.is_empty() || when::is_only_time(head)) && is_set_off && text.contains(char::is_numeric))
        .then(|| reminder(reading))?
}

/// "Put the dentist in for Friday 10am", «поставь на пятницу на 15 стрижку», «поставь 10 минут на макароны».
pub(super) fn placed(text: &str, scene: &Scene) -> Option<Read> {
    let rest = PLACING.after(text)?;
    if text.is_ascii() {
        let (name, time) = PLACED_FOR.splits(rest).next()?;
        return event(&joined(AROUND_A_VISIT.skip(name), time), scene);
    }
    let bare_timer = || {
        when::read_minutes(rest)
            .filter(|_| Words::of(rest).contain(MINUTES))
            .and_then(|_| countdown(rest, scene))
    };
    if names_an_occasion(rest) {
        event(rest, scene)
    } else {
        cooking(rest, scene).or_else(bare_timer)
    }
}

/// "Pasta 10 mins".
pub(super) fn cooking(text: &str, scene: &Scene) -> Option<Read> {
    (text.contains(char::is_numeric) && Words::of(text).contain(MINUTES)).then_some(())?;
    countdown(text, scene).filter(|(_, found)| {
        matches!(&found.intent, Intent::AddReminder(reading) if memory::goods::is_known(reading.subject()))
    })
}

/// "Boiler man coming tomorrow at 8am", «у Маши в пятницу в 17 собрание». It takes a day and an hour.
pub(super) fn visit(text: &str, scene: &Scene) -> Option<Read> {
    let words = Words::of(text);
    let is_named = words.contain(APPOINTMENT) || words.contain(GATHERING);
    ((is_named || words.contain(COMING)) && has_day_and_hour(text, scene)).then_some(())?;
    // "I'm coming tomorrow at 8" is said to a person, and "book a vet for Friday at 3" is to be done.
    let is_stated = words.contain(COMING) || words.contain(HAVING);
    let is_talk =
        (words.start_with(SPEAKER) && !(is_named && is_stated)) || words.start_with(NONE_OF);
    (!is_talk && !when::is_errand(text) && is_plain_statement(text)).then_some(())?;
    let (rule, mut found) = event(text, scene)?;
    let Intent::AddEvent(plan) = &mut found.intent else { return None };
    // A plumber is all of a title, while "Gran" by herself says too little.
    let verbs: &[_] = if words.contain(APPOINTMENT) { &[COMING, HAVING] } else { &[HAVING] };
    let title = verbs
        .iter()
        .fold(plan.title.clone(), |title, verbs| without(*verbs, &title).unwrap_or(title));
    let title = trim(AROUND_A_VISIT, &title);
    // "The surgery closes tomorrow at 6" has a verb of its own.
    let name = without(COMING, title).unwrap_or_else(|| title.to_owned());
    (!name.is_empty() && !when::has_talk(&name) && (is_stated || is_name(title))).then_some(())?;
    plan.title = title.to_owned();
    Some((rule, found))
}

/// "Mia has swimming every Saturday 9:30am". With a range of hours it is a routine, which is a fact.
pub(super) fn lesson(text: &str, scene: &Scene) -> Option<Read> {
    may_be_a_lesson(text).then(|| visit(text, scene))?.filter(|(_, found)| {
        matches!(&found.intent, Intent::AddEvent(plan) if plan.reading.kind() == "recurring")
    })
}

pub(super) fn may_be_a_lesson(text: &str) -> bool {
    let words = Words::of(text);
    (words.contain(HAVING) || words.contain(WHOSE))
        && names_an_occasion(text)
        && when::Stretch::find(text, when::Usually::ByDay).is_none()
}

fn has_day_and_hour(text: &str, scene: &Scene) -> bool {
    text.contains(char::is_numeric) && {
        let filter = Filter::read(text, false, scene.moment);
        !filter.hours.is_empty() && (filter.days.is_some() || filter.is_partial)
    }
}

/// An event that is known by its verb: "we're going to the theatre on Friday at 7", «завтра в 15
/// встречаюсь с риелтором». It takes a day and an hour.
pub(super) fn attended(text: &str, scene: &Scene) -> Option<Read> {
    // "We were at the doctor's" has happened.
    let arranged = around(ARRANGED, text).filter(|(head, _)| !head.is_ascii() || head.is_empty());
    let unbooked = arranged.map(|(head, tail)| joined(head, tail));
    let words = unbooked.as_deref().unwrap_or(text);
    // "The play is on Friday", but not "the heating is on tomorrow".
    let is_dated = || IS_ON.splits(text).any(|(_, rest)| NO_DATE.strip(rest).is_none());
    let is_cued = unbooked.is_some() || Words::of(text).contain(ATTENDING) || is_dated();
    (is_cued && has_day_and_hour(words, scene)).then_some(())?;
    let (rule, mut found) = event(words, scene)?;
    let Intent::AddEvent(plan) = &mut found.intent else { return None };
    plan.title = trim(AROUND_A_VISIT, &plan.title).to_owned();
    let name = without(ATTENDING, &plan.title).unwrap_or_else(|| plan.title.clone());
    let is_name = !name.is_empty() && !when::has_talk(&name) && !when::is_errand(&plan.title);
    (is_name && !Words::of(text).start_with(NONE_OF)).then_some((rule, found))
}

/// «У Маши танцы» is one, though a note can't open so.
fn is_name(title: &str) -> bool {
    when::is_label(title)
        || WHOSE
            .after(title)
            .and_then(|rest| rest.split_once(' '))
            .is_some_and(|(_, name)| !when::has_talk(name) && name.split(' ').nth(3).is_none())
}

/// "Pocket money reminder on the 1st of every month 9am".
pub(super) fn by_reminder(text: &str, scene: &Scene) -> Option<Read> {
    let (head, tail) = REMINDER_NOUN.splits(text).next().filter(|_| is_plain_statement(text))?;
    // A fire alarm is a thing, and no request.
    Sentence::of(text).has(Role::Alarm | Role::Reminder).then_some(())?;
    let words = joined(trim(AROUND_A_SUBJECT, head), tail);
    let reading = when::read_around("", "", &words, scene.moment);
    let is_name = !when::has_talk(reading.subject()) || when::is_errand(reading.subject());
    let is_label =
        is_name && (when::is_label(head) || when::is_errand(head) || when::is_only_time(head));
    (is_timed(&reading) && is_label && !reading.subject().is_empty())
        .then_some((Rule::Reminder, Found::sure(Intent::AddReminder(reading))))
}

/// "Jake needs reminding tomorrow about his boots".
pub(super) fn for_a_member(text: &str, scene: &Scene) -> Option<Read> {
    let (name, rest) = NEEDS_REMINDING.splits(text).next().filter(|_| !text.contains('?'))?;
    let full = match name.is_ascii() {
        true if SPEAKER.is(name) => format!("remind me {rest}"),
        true => format!("remind {name} {rest}"),
        false => format!("напомни {name} {rest}"),
    };
    let rules: &[_] = if SPEAKER.is(name) { &[Rule::Reminder] } else { &[Rule::Errand] };
    (!Words::of(name).contain(DOUBTING)).then(|| by(rules, &full, scene))?
}

/// "Timer 12 min pasta", "eggs 6 minute timer", «засеки 8 минут яйца».
pub(super) fn timer(text: &str, scene: &Scene) -> Option<Read> {
    let (head, tail) = around(TIMER_NOUN, text).filter(|_| is_plain_statement(text))?;
    countdown(&joined(head, tail), scene)
}

/// A length of time and a label.
fn countdown(words: &str, scene: &Scene) -> Option<Read> {
    let (place, minutes) = when::time_words(words).into_iter().find_map(|time| {
        let length = trim(AROUND_A_TIMER, words.get(time.bytes.clone())?);
        Some((time.bytes, when::read_minutes(length)?))
    })?;
    let sides = [&words[..place.start], &words[place.end..]].map(|side| trim(AROUND_A_TIMER, side));
    let label = joined(sides[0], sides[1]);
    let is_name = || when::is_label(&label) || memory::goods::is_known(&label);
    (label.is_empty() || is_name() || when::is_errand(&label)).then_some(())?;
    let reading = when::read_parts(&label, &format!("in {minutes} minutes"), false, scene.moment)?;
    Some((Rule::NewThing, Found::sure(Intent::AddReminder(reading))))
}
