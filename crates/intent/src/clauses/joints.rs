//! The places in a message where another request may begin, going by the words around them.

use super::{reminders::closing_time, sequels::names_a_list};
use crate::{
    grammar,
    hurried::cues::{
        ADDING_LATE, APPOINTMENT, CALENDAR_NOUN, COMING, NEEDING, RUNNING_ON, STILL_NEEDING,
        SURE_TASK_NOUN, TASK_NOUN, TIMER_NOUN, WANTING, WANTING_LATE,
    },
    lexicon::*,
};

const MAX_JOINTS: usize = 16;
/// A time that opens a clause shows within so many words.
const MAX_WORDS_BEFORE_TIME: usize = 3;
/// A time and the "remind me" after it take no more words.
const MAX_WORDS_IN_OPENING: usize = 8;
const MARKS: [char; 5] = [',', ';', '.', '!', '?'];

pub(super) struct Joint {
    /// Where the clause before it ends, in bytes.
    pub(super) end: usize,
    /// Where the next one starts.
    pub(super) start: usize,
    pub(super) cue: Cue,
    pub(super) has_mark: bool,
    pub(super) has_full_stop: bool,
    /// "And", «а».
    pub(super) has_word: bool,
    pub(super) is_new_line: bool,
    /// "Also", «а ещё».
    pub(super) says_another: bool,
}

/// How the words after a joint open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    /// "Remind me…", "add…"
    Request,
    /// «Купи…», which can't continue a subject.
    Imperative,
    /// "Buy…", which can.
    RequestOrSubject,
    /// A question to the assistant.
    Question,
    /// "At 2pm to…", or a line with a time in it.
    Time,
    /// "Call the vet", "it went off": anything but goods.
    Sentence,
    /// A request with nothing to set it off, or one that is known only by a noun or a want.
    RunOn,
}

pub(super) fn find(text: &str) -> Vec<Joint> {
    let mut joints = Vec::new();
    let (mut passed, mut is_quoted) = (0, false);
    let ends_in_want = !text.is_ascii() && WANTING_LATE.before(text).is_some();
    for (at, c) in text.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            '«' | '“' => is_quoted = true,
            '»' | '”' => is_quoted = false,
            _ => {}
        }
        if at < passed || is_quoted || !c.is_whitespace() {
            continue;
        }
        let (head, gap) = text.split_at(at);
        let rest = gap.trim_start();
        let (joined, another) = (JOINING.after(rest), JOINING_ANOTHER.after(rest));
        let next = another.or(joined).unwrap_or(rest);
        passed = text.len() - next.len();
        let is_new_line = gap[..gap.len() - rest.len()].contains('\n');
        let (has_mark, has_word) = (head.ends_with(MARKS), next.len() < rest.len());
        let is_set_off = has_mark || has_word || is_new_line;
        // In «яйца в покупки, а крем…» the list ends a clause.
        let ends_clause = TO_THE_LIST.after(next).is_some_and(|rest| JOINING.strip(rest).is_some());
        let opened = [STILL_NEEDING, RUNNING_ON]
            .iter()
            .find_map(|cues| cues.strip(next))
            .filter(|_| !ends_clause);
        // «Хлеб взяла масло ещё надо».
        let follows_purchase =
            ends_in_want && !has_word && GOODS_BOUGHT_AFTER.before(head).is_some();
        let is_timed = !is_set_off && opens_a_timed_errand(next) && head.contains(char::is_numeric);
        if head.ends_with(':') || !(is_set_off || opened.is_some() || follows_purchase || is_timed)
        {
            continue;
        }
        // After a mere comma, a question may be what someone is to be asked.
        let may_ask = has_word || is_new_line || !head.ends_with(',');
        let cue = is_set_off.then(|| cue(next, may_ask, is_new_line)).flatten();
        let is_hurried = || opened.is_some() || may_be_hurried(next);
        let is_to_another_list = || has_word && names_a_list(next) && names_a_list(head);
        let cue = match cue {
            None | Some(Cue::Sentence)
                if is_timed || (has_word && both_end_in_times(head, next)) =>
            {
                Some(Cue::Time)
            }
            None if is_hurried() || is_to_another_list() => Some(Cue::RunOn),
            cue => cue,
        };
        if let Some(cue) = cue {
            let says_another = another.is_some();
            joints.push(Joint {
                end: at,
                start: passed,
                cue,
                has_mark,
                has_full_stop: head.ends_with('.'),
                has_word,
                is_new_line,
                says_another,
            });
            // "Still need" is one joint.
            passed = opened.map_or(passed, |rest| text.len() - rest.len());
        }
        if joints.len() == MAX_JOINTS {
            break;
        }
    }
    joints
}

/// «В 19 проверить уроки».
fn opens_a_timed_errand(next: &str) -> bool {
    AT.after(next).and_then(|rest| rest.split_once(' ')).is_some_and(|(hour, rest)| {
        hour.starts_with(char::is_numeric) && !rest.is_ascii() && when::is_errand(rest)
    })
}

/// "…to ring the vet at 2pm and to collect Mia at 3pm".
fn both_end_in_times(head: &str, next: &str) -> bool {
    let ends_in_hour = |words: &str| {
        words.rsplit(' ').next().is_some_and(|last| last.starts_with(char::is_numeric))
            && AT.splits(words).last().is_some_and(|(_, hour)| when::time_of_day(hour).is_some())
    };
    let own = JOINING.splits(next).next().map_or(next, |(own, _)| own);
    (ends_in_hour(head) && ends_in_hour(own))
        || (TO.strip(own).is_some() && closing_time(own).and(closing_time(head)).is_some())
}

/// «В 12 напомни пообедать».
fn reminds_after_a_time(line: &str) -> bool {
    let opening =
        line.match_indices(' ').nth(MAX_WORDS_IN_OPENING).map_or(line, |(at, _)| &line[..at]);
    NOTIFY.splits(opening).next().is_some_and(|(time, _)| when::is_only_time(time))
}

/// "Todo…", "no milk left", «дрожжи нужны», "Tom has the dentist at 3".
fn may_be_hurried(next: &str) -> bool {
    let openings = [CALENDAR_NOUN, NEEDING, SURE_TASK_NOUN, TASK_NOUN, TIMER_NOUN, WANTING];
    openings.iter().any(|cues| cues.strip(next).is_some())
        || [WANTING_LATE, ADDING_LATE].iter().any(|cues| cues.before(next).is_some())
        || (next.contains(char::is_numeric)
            && [APPOINTMENT, COMING].iter().any(|cues| words::Words::of(next).contain(*cues)))
}

fn cue(next: &str, may_ask: bool, is_new_line: bool) -> Option<Cue> {
    let request = CAN_YOU.skip(PLEASE.skip(next));
    let openings = [
        (IMPERATIVE, Cue::Imperative),
        (REQUEST_OR_SUBJECT, Cue::RequestOrSubject),
        (REQUEST, Cue::Request),
        (ASKING_ADVICE, Cue::Question),
    ];
    if let Some((_, cue)) =
        openings.into_iter().find(|(phrases, _)| phrases.strip(request).is_some())
    {
        return Some(cue);
    }
    let line = next.lines().next()?;
    let opening =
        line.match_indices(' ').nth(MAX_WORDS_BEFORE_TIME).map_or(line, |(at, _)| &line[..at]);
    match () {
        () if reminds_after_a_time(line) => Some(Cue::Request),
        // An infinitive or an English verb may go on with a subject.
        () if grammar::orders_a_thing(line) => {
            let goes_on = line.starts_with(|c: char| c.is_ascii()) || when::is_errand(line);
            Some(if goes_on { Cue::RequestOrSubject } else { Cue::Imperative })
        }
        () if may_ask && is_question(line) => Some(Cue::Question),
        () if !is_new_line && ERRAND.strip(next).or(SENTENCE.strip(next)).is_some() => {
            Some(Cue::Sentence)
        }
        () if when::mentions_time(if is_new_line { line } else { opening }) => Some(Cue::Time),
        () => None,
    }
}

/// Whether the first sentence is a question, and more than a tag such as "will you?".
pub(super) fn is_question(text: &str) -> bool {
    let sentence = text.split_inclusive(['.', '!', '?']).next().unwrap_or_default();
    sentence.ends_with('?')
        && QUESTION
            .after(sentence)
            .is_some_and(|rest| PLEASE.skip(rest).contains(char::is_alphanumeric))
}
