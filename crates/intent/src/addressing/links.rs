//! What stands between an addressee and the subject.

use when::Moment;
use words::Words;

use crate::lexicon::*;

const INFINITIVE_ENDINGS: [&str; 6] = ["ть", "ти", "чь", "ться", "тись", "чься"];

/// What joins the name to the subject, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// "Remind Anna dentist"
    Nothing,
    /// "Remind Anna tomorrow dentist"
    Time,
    /// Punctuation, or the end of the message.
    Pause,
    About,
    That,
    /// Something to do.
    To,
}

pub(super) fn link(rest: &str, moment: Moment) -> Link {
    let (time, subject) = split_time(without_padding(rest), moment);
    let weak = if starts_with_pause(rest)
        || (!time.is_empty() && (time.ends_with([',', ':']) || starts_with_pause(subject)))
    {
        Link::Pause
    } else if time.is_empty() {
        Link::Nothing
    } else {
        Link::Time
    };
    connector(without_padding(rest)).or_else(|| connector(without_padding(subject))).unwrap_or(weak)
}

/// A hyphen with no space before it is no pause: "Anna-related".
pub(crate) fn starts_with_pause(text: &str) -> bool {
    let spaced = text.trim_start();
    spaced.is_empty()
        || spaced.starts_with([',', ':', ';', '.', '!', ')', '—', '–'])
        || text.starts_with(" -")
        || text.starts_with('\n')
}

/// Whether the words open as a subject does: "to call", "about the bins", «забрать».
pub(crate) fn opens_a_subject(text: &str) -> bool {
    matches!(connector(without_padding(text)), Some(Link::To | Link::About))
}

fn connector(text: &str) -> Option<Link> {
    let words = Words::of(text);
    let is_infinitive = words.each().find(|word| !NOT.is(word)).is_some_and(|word| {
        INFINITIVE_ENDINGS.iter().any(|ending| word.ends_with(ending)) && !word.ends_with("ость")
    });
    if words.start_with(DESTINATIONS) {
        return Some(Link::Nothing);
    }
    let links = [(TO, Link::To), (THAT, Link::That), (ABOUT, Link::About)];
    let found = links.into_iter().find(|(cues, _)| words.start_with(*cues));
    // «Напомни Диме купи хлеб» passes an order on.
    let is_order = !text.is_ascii() && words.start_with(BIDDING);
    found.map(|(_, link)| link).or((is_infinitive || is_order).then_some(Link::To))
}

/// The time that `text` starts with, which may be empty, and the rest.
pub(crate) fn split_time(text: &str, moment: Moment) -> (&str, &str) {
    const MAX_WORDS_IN_TIME: usize = 14;
    let gaps = text.match_indices(char::is_whitespace).map(|(at, _)| at).chain([text.len()]);
    let is_time = |time: &str| {
        let words = Words::of(time);
        words.each().last().is_some_and(|last| !Words::of(last).are(JOINTS))
            && !words.contain(ME)
            && (when::is_only_time(time) || when::read_time(time, moment).is_some())
    };
    // The «день» of «в 14 день рождения» is no part of the time.
    let parts_a_name = |at: usize| {
        text[..at].rfind(' ').is_some_and(|last| BIRTHDAY.strip(&text[last..]).is_some())
    };
    let end = gaps
        .take(MAX_WORDS_IN_TIME)
        .filter(|at| is_time(&text[..*at]) && !parts_a_name(*at))
        .last();
    text.split_at(end.unwrap_or(0))
}

/// Without the punctuation and courtesy that it starts with.
pub(crate) fn without_padding(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ",:;.!)-—–".contains(c));
    COURTESY.skip(text)
}
